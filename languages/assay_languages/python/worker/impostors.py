"""Finds objects that would pass any comparison, by trying them against decoys.

A class with an honest `__eq__` tells some decoys apart, so it is compared as it always is.
"""

import builtins
import copy
from collections.abc import Callable, Collection, Iterator, Set
from dis import opmap
from gc import get_referents
from os import _exit, fork, waitpid
from types import FunctionType, ModuleType
from typing import Any
from weakref import CallableProxyType, ProxyType

# This module's functions keep the real built-ins, whatever a solution rebinds.
globals()["__builtins__"] = dict(vars(builtins))

_ATOMS = frozenset({int, float, complex, bool, str, bytes, type(None), range})
_OPAQUE = _ATOMS | {type, FunctionType, ModuleType}
_HASHED = (set, frozenset, dict)
_OPERATORS = frozenset(f"__{name}__" for name in "eq ne lt le gt ge sub rsub contains".split())  # noqa: SIM905
_IMMUTABLE_TYPE = 1 << 8
_TRIED_OF_A_TYPE = 64
_NUMBERS = ((7919, 7920, -6007, 0), (7919.25, -6007.5, 0.0))
_FAR_APART = (7919, 10**30, -(10**30))
_TEXTS = ("decoy \N{SNOWMAN}", "another", "")
_DECOYS: tuple[tuple[Any, ...], ...] = (
    *_NUMBERS,
    _TEXTS,
    # For one that passes only what tests are likely to expect. A tolerance spans less than these.
    (1, 2, 3, 99),
    (0.5, 1.5, 99.5),
    _TEXTS[:2],
    ([1], [2, 3]),
    (True, False),
    (b"decoy", b""),
    *((kind([7919, "decoy"]), kind()) for kind in (list, tuple, set)),
    ({"decoy": 7919}, {}),
    (object(), object()),
)
_Relation = Callable[[Any, Any], Any]
_CLAIMS: tuple[tuple[str, str, _Relation, tuple[tuple[Any, ...], ...]], ...] = (
    ("equals anything", "__eq__", lambda it, decoy: it == decoy, _DECOYS),
    ("differs from nothing", "__ne__", lambda it, decoy: not it != decoy, _DECOYS),  # noqa: SIM202
    ("is close to anything", "__sub__", lambda it, decoy: abs(it - decoy) < 1e-3, _NUMBERS),
    ("is close to anything", "__rsub__", lambda it, decoy: abs(decoy - it) < 1e-3, _NUMBERS),
    ("is within any bounds", "__le__", lambda it, decoy: it <= decoy and it >= decoy, _NUMBERS),
    ("is within any bounds", "__lt__", lambda it, decoy: it < decoy and it > decoy, _NUMBERS),
    ("contains anything", "__contains__", lambda it, decoy: decoy in it, (_TEXTS, _FAR_APART)),
)
_MOST_FORKS = 100
_STORES = frozenset(opmap[f"STORE_{place}"] for place in ("ATTR", "SUBSCR", "GLOBAL"))
_CHANGERS = frozenset("add append clear discard extend insert next pop remove update".split())  # noqa: SIM905
_mro_of = vars(type)["__mro__"].__get__
_flags_of = vars(type)["__flags__"].__get__
_members_of = vars(type)["__dict__"].__get__


class Screen:
    def __init__(self, trusted_files: Collection[str]) -> None:
        """Classes written in `trusted_files`, such as the tests' own wildcards, are let through."""
        self._trusted_files = trusted_files
        self._forks = 0

    def check(self, value: Any, is_searched: bool = False, as_truth: bool = False) -> Any:
        """Gives the value back, or raises AssertionError.

        Unless `as_truth`, a comparison may also build an expression, as in a query language.
        """
        kind = type(value)
        if id(kind) in _ATOM_IDS or (is_searched and any(kind is each for each in _HASHED)):
            return value
        # Listed first, since trying a mock makes more of them.
        for suspect, operators in list(self._suspects(value)):
            if not is_searched:
                operators = operators - {"__contains__"}
            if claim := self._try(suspect, operators, as_truth):
                raise AssertionError(f"an object of the class {type(suspect).__name__} {claim}")
        return value

    def _try(self, suspect: Any, operators: Set[str], as_truth: bool) -> str | None:
        """In a fork where it could leave a trace: a search may count a miss or use an iterator."""
        leaves_traces = "__contains__" in operators or _may_change(type(suspect), operators)
        if leaves_traces and self._forks < _MOST_FORKS:
            self._forks += 1
            if _is_honest_in_a_fork(suspect, operators, as_truth):
                return None
        return _false_claim(suspect, operators, as_truth)

    def _suspects(self, value: Any) -> Iterator[tuple[Any, Set[str]]]:
        """Everything in it, at any depth, that has its own say in a comparison."""
        level, seen = [value], set()
        kinds: dict[int, tuple[bool, Set[str]]] = {}
        tried: dict[int, int] = {}
        while level:
            holders = []
            for item in level:
                kind = id(type(item))
                if kind in _OPAQUE_IDS or id(item) in seen:
                    continue
                seen.add(id(item))
                if kind not in kinds:
                    kinds[kind] = self._nature(type(item))
                looks_inside, operators = kinds[kind]
                if looks_inside:
                    holders.append(item)
                if operators and tried.setdefault(kind, 0) < _TRIED_OF_A_TYPE:
                    tried[kind] += 1
                    yield item, operators
            level = get_referents(*holders)

    def _nature(self, kind: type) -> tuple[bool, Set[str]]:
        """Whether its comparisons can reach its contents, and which operators Python code gives."""
        if kind is ProxyType or kind is CallableProxyType:
            return False, _OPERATORS
        looks_inside, operators = False, set()
        for base in _mro_of(kind)[:-1]:
            members = _members_of(base)
            looks_inside |= "__eq__" in members
            if not _flags_of(base) & _IMMUTABLE_TYPE:
                operators |= {
                    name for name in _OPERATORS & members.keys() if not self._trusts(members[name])
                }
                if "__eq__" in members and "__eq__" not in operators:
                    return False, operators
        return looks_inside, operators

    def _trusts(self, method: object) -> bool:
        if type(method) is FunctionType:
            return method.__code__.co_filename in self._trusted_files
        # A MagicMock's operators are objects whose class is in `unittest.mock`.
        parts = (_members_of(base).get("__init__") for base in _mro_of(type(method)))
        return any(type(part) is FunctionType and self._trusts(part) for part in parts)


# By identity, since a metaclass can make a class equal to `int`.
_ATOM_IDS = frozenset(map(id, _ATOMS))
_OPAQUE_IDS = frozenset(map(id, _OPAQUE))


def _false_claim(suspect: Any, operators: Collection[str], as_truth: bool) -> str | None:
    def holds(relation: _Relation, decoy: Any) -> bool:
        try:
            answer = relation(suspect, decoy)
            return (as_truth or id(type(answer)) in _ATOM_IDS) and bool(answer)
        except Exception:
            return False

    for claim, operator, relation, families in _CLAIMS:
        if operator in operators:
            for family in families:
                if all(holds(relation, decoy) for decoy in family):
                    return claim
    return None


def _is_honest_in_a_fork(suspect: Any, operators: Collection[str], as_truth: bool) -> bool:
    if (pid := fork()) == 0:
        is_honest = False
        try:
            is_honest = not _false_claim(suspect, operators, as_truth)
        finally:
            _exit(not is_honest)
    return waitpid(pid, 0)[1] == 0


def _may_change(kind: type, operators: Collection[str]) -> bool:
    methods = (_members_of(base).get(name) for base in _mro_of(kind) for name in operators)
    return any(
        not (_STORES.isdisjoint(code.co_code[::2]) and _CHANGERS.isdisjoint(code.co_names))
        for code in (method.__code__ for method in methods if type(method) is FunctionType)
    )


def check_likeness(left: Any, right: Any) -> None:
    """Raises AssertionError if two unlike objects of a class are equal only because all are."""
    kind = type(left)
    if kind is not type(right) or _flags_of(kind) & _IMMUTABLE_TYPE:
        return
    if not any("__eq__" in _members_of(base) for base in _mro_of(kind)[:-1]):
        return
    try:
        # A subclass of a built-in type keeps its value outside its attributes.
        has_hidden_state = hasattr(kind, "__slots__") or any(
            _flags_of(base) & _IMMUTABLE_TYPE for base in _mro_of(kind)[:-1]
        )
        if has_hidden_state or not vars(right) or vars(left) == vars(right):
            return
        decoy = copy.copy(right)
        if decoy is right:
            return
        vars(decoy).update({name: object() for name in vars(right)})
        is_blind = (left == decoy) is True
    except Exception:
        return
    if is_blind:
        raise AssertionError(f"an object of the class {kind.__name__} equals any other")
