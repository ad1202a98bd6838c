"""One pass over a file's marks, which tallies each function and class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from tree_sitter import Node

from assay_analyzers.captures import Match
from assay_analyzers.maintainability.halstead import Halstead, operators_of, unwrapped
from assay_analyzers.maintainability.marks import Mark, Roles, parts_of, text_of
from assay_languages.counting import Counting


@dataclass(eq=False)
class Scope:
    kind: Literal["file", "class", "function"]
    node: Node
    parent: "Scope | None" = None
    function_name: str = ""
    """That of the innermost function, which may be this scope."""
    header: Match = field(default_factory=dict)
    nesting: int = 0
    """The level at which its body starts."""
    decisions: int = 0
    cognitive: int = 0
    structures: int = 0
    """How many of the increments in `cognitive` grew with their nesting."""
    halstead: Halstead = field(default_factory=Halstead)
    calls: list[Match] = field(default_factory=list)

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


@dataclass(slots=True)
class _Place:
    """What holds for the code up to the byte `end`."""

    end: int
    scope: Scope
    nesting: int = 0
    counts_decisions: bool = True
    counts_operations: bool = True


_LINE_ROLES = frozenset({"line", "comment", "implied"})
_PLACE_ROLES = frozenset({"function", "class", "nest", "no_decisions", "no_operations"})


def scopes_in(root: Node, marks: Sequence[Mark], counting: Counting) -> list[Scope]:
    """The file first, and each before those inside it. A tally leaves out the inner scopes."""
    survey = _Survey(root, counting)
    places = [_Place(root.end_byte + 1, survey.scopes[0])]
    for node, roles in marks:
        if roles.keys() <= _LINE_ROLES:
            continue
        while places[-1].end <= node.start_byte:
            places.pop()
        if not _PLACE_ROLES.isdisjoint(roles):
            places.append(survey.enter(node, roles, places[-1]))
        survey.tally(node, roles, places[-1])
    for scope, operators in survey.conditions:
        scope.cognitive += len(list(groupby(operator for _, operator in sorted(operators))))
    return survey.scopes


_Operators = list[tuple[int, list[str]]]


class _Survey:
    def __init__(self, root: Node, counting: Counting) -> None:
        self.scopes = [Scope("file", root)]
        self.conditions: list[tuple[Scope, _Operators]] = []
        """The logical operators of each whole condition, with their offsets."""
        self._condition_of: dict[Node, _Operators] = {}
        self._owners: dict[str, Scope] = {}
        self._counting = counting

    def tally(self, node: Node, roles: Roles, place: _Place) -> None:
        scope = place.scope
        if place.counts_decisions:
            scope.decisions += ("decision" in roles) - ("exempt" in roles)
        if place.counts_operations and ("operation" in roles or "sign" in roles):
            scope.halstead.count(node, roles, scope.function_name, self._counting)
        if "structure" in roles:
            scope.cognitive += 1 + place.nesting
            scope.structures += 1
        elif "branch" in roles:
            scope.cognitive += 1
        elif "logical" in roles:
            self._join_condition(node, scope)
        elif "call" in roles:
            scope.calls.append(roles["call"])

    def enter(self, node: Node, roles: Roles, outer: _Place) -> _Place:
        scope, nesting = outer.scope, outer.nesting
        if header := roles.get("function"):
            nesting += bool(scope.function_name) and "implied" not in roles
            if "function.owner" in header:
                scope = self._owner(header["function.owner"][0])
            name = text_of(header["function.name"][0])
            scope = Scope("function", node, scope, name, header, nesting)
            self.scopes.append(scope)
        elif "class" in roles:
            scope = Scope("class", node, scope, scope.function_name)
            self.scopes.append(scope)
        elif "nest" in roles:
            nesting += 1
        return _Place(
            node.end_byte,
            scope,
            nesting,
            outer.counts_decisions and "no_decisions" not in roles,
            outer.counts_operations and "no_operations" not in roles,
        )

    def _owner(self, type_name: Node) -> Scope:
        """A class for the methods that are declared apart from their type."""
        name = text_of(type_name)
        if name not in self._owners:
            self._owners[name] = Scope("class", type_name, self.scopes[0])
            self.scopes.append(self._owners[name])
        return self._owners[name]

    def _join_condition(self, operation: Node, scope: Scope) -> None:
        operators = self._condition_of.get(operation)
        if operators is None:
            operators = []
            self.conditions.append((scope, operators))
        operands = parts_of(operation)
        operators.append((operands[0].end_byte, operators_of(operation)))
        for operand in operands:
            self._condition_of[unwrapped(operand, self._counting)] = operators
