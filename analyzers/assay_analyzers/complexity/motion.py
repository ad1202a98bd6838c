"""How the variables of a loop or a recursion move, as far as the text shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import ABSENT, Form

DIVISIONS = ("/", "//", ">>", ">>>")
COMPARISONS = ("<", "<=", ">", ">=", "!=", "==")


class Move(IntEnum):
    STEP = auto()
    """`i += k`"""
    SHRINK = auto()
    """`n /= 2`, `b = a % b`, `x &= x - 1`, `hi = mid`"""
    DOUBLE = auto()
    FOLLOW = auto()
    """`node = node.next`, `i = parent[i]`"""
    RESET = auto()
    POP = auto()
    PUSH = auto()
    STORE = auto()
    """`seen[i] = true`"""


def terms(form: Form, sign: int = 1) -> list[tuple[int, Form]]:
    """The signed terms of a sum."""
    if form.kind == "binary" and form.text in ("+", "-"):
        return terms(form.left, sign) + terms(form.right, sign if form.text == "+" else -sign)
    return [(sign, form)] if form else []


def clauses(condition: Form, joints: tuple[str, ...] = ("and", "&&")) -> list[Form]:
    """The conditions that these operators join."""
    if condition.kind == "binary" and condition.text in joints:
        return clauses(condition.left, joints) + clauses(condition.right, joints)
    return [condition] if condition and condition.kind != "literal" else []


def divides(form: Form) -> bool:
    """Whether it is a fraction of something, give or take an offset or a conversion."""
    if form.kind == "call" and len(form.arguments) == 1:
        return divides(form.arguments[0])
    if form.kind != "binary":
        return False
    is_sum = form.text in ("+", "-")
    return form.text in DIVISIONS or (is_sum and (divides(form.left) or divides(form.right)))


def midpoints(assigned: Iterable[tuple[Form, Form]]) -> dict[str, frozenset[str]]:
    """The variables that are set to a fraction of others, with those others."""
    return {t.variable: value.names for t, value in assigned if t.variable and divides(value)}


def subject_of(call: Form) -> Form:
    """The container that a call changes: `q` in `q.pop()` and in `heappop(q)`."""
    return call.receiver or next(iter(call.arguments), ABSENT)


def is_spread(form: Form) -> bool:
    """`*items` or `items...`, which stands for all the members."""
    return form.kind == "spread"


def positions(loop: Form) -> set[str]:
    """The variables by which it may select from a container."""
    found = {name for index in loop.all("index") for name in index.at.names}
    return found | {name for call in loop.all("call") for name in call.passed.names}


def _clears_bit(value: Form) -> bool:
    return any(
        form.text == "&" and form.left.names & form.right.names for form in value.all("binary")
    )


def _move(name: str, value: Form, middles: dict[str, frozenset[str]]) -> Move:
    summands = [term.variable for _, term in terms(value)]
    if value.kind == "call" and value.receiver.variable in middles:
        summands = [value.receiver.variable]
    if any(name in middles.get(summand, ()) for summand in summands if summand != name):
        return Move.SHRINK
    if value.kind == "binary" and value.text == "%" and value.right.variable == name:
        return Move.SHRINK
    if name not in value.names:
        return Move.RESET
    if _clears_bit(value) or (value.kind == "gather" and divides(value.body.body.value)):
        return Move.SHRINK
    if value.text == "&" and name in (value.left.left.variable, value.right.left.variable):
        return Move.STEP  # `(part - 1) & whole` counts down through the subsets.
    if name in summands and value.kind == "binary":
        return Move.DOUBLE if summands.count(name) > 1 else Move.STEP
    if divides(value) or (value.text == "%" and value.left.variable == name):
        return Move.SHRINK if value.text != "%" or value.right.names else Move.RESET
    if any(term.kind == "binary" and term.text in ("*", "<<") for _, term in terms(value)):
        return Move.DOUBLE
    if value.kind == "slice" and value.receiver.variable == name:
        return Move.POP
    return Move.FOLLOW


@dataclass(slots=True)
class Motion:
    moves: defaultdict[str, set[Move]] = field(default_factory=lambda: defaultdict(set))
    strides: dict[str, Form] = field(default_factory=dict)
    filled: set[str] = field(default_factory=set)
    """The containers that are added to."""
    catch_ups: dict[tuple[str, str], Form] = field(default_factory=dict)
    """For `start = end + 1`, the block that holds it."""

    def having(self, *moves: Move) -> set[str]:
        return {name for name, made in self.moves.items() if name and not made.isdisjoint(moves)}


def _doubles_of(name: str, assigned: Sequence[tuple[Form, Form]]) -> set[str]:
    """The variables that are set to about twice this one, as the children in a heap are."""
    found: set[str] = set()
    for target, value in assigned:
        for _, term in terms(value):
            is_double = (
                term.text in ("*", "<<")
                and term.names == {name}
                and "number" in (term.left.kind, term.right.kind)
            )
            if target.variable and (is_double or term.variable in found):
                found.add(target.variable)
    return found


def _sums_last_two(name: str, value: Form, origins: dict[str, Form]) -> bool:
    """`a, b = b, a + b`, in one step or through a third variable."""
    value = origins.get(value.variable, value)
    if value.text != "+" or name not in (pair := {value.left.variable, value.right.variable}):
        return False
    return any(origins.get(other, ABSENT).variable == name for other in pair - {name, ""})


def motion_in(dialect: Dialect, form: Form, assigned: Sequence[tuple[Form, Form]]) -> Motion:
    motion = Motion()
    copies: list[tuple[str, str]] = []
    middles = midpoints(assigned)
    origins = {target.variable: value for target, value in assigned}
    remainders = {t.variable: v.right.variable for t, v in assigned if v.text == "%"}
    for target, value in assigned:
        if not (name := target.variable):
            motion.moves[target.base.variable].add(Move.STORE)
            continue
        move = _move(name, value, middles)
        if move in (Move.STEP, Move.RESET) and _sums_last_two(name, value, origins):
            move = Move.DOUBLE
        others = [term for _, term in terms(value) if term.variable != name]
        sources = [term.variable for term in others if term.kind != "number"]
        if move is Move.STEP and others:
            motion.strides[name] = others[0]
        if move is Move.RESET and value.variable and remainders.get(value.variable) == name:
            move = Move.SHRINK
        if move is Move.RESET and len(sources) == 1 and sources[0]:
            copies.append((name, sources[0]))
        else:
            motion.moves[name].add(move)
    # `j = i`, a scan with j, then `i = j`: together they only advance. So does `n = p.next; p = n`.
    pairs = set(copies)
    indices = {index.at.variable for index in form.all("index")} if copies else set()
    for name, source in copies:
        if name in indices and source in (doubles := _doubles_of(name, assigned)):
            for each in (name, *doubles):
                motion.moves[each].add(Move.DOUBLE)
            continue
        relayed = (source, name) in pairs or name in origins.get(source, ABSENT).names
        motion.moves[name].add(Move.FOLLOW if relayed else Move.RESET)
    for block in form.all("group") if copies else ():
        for statement in block.items:
            if statement.kind == "assign":
                pair = (
                    statement.target.variable,
                    (statement.value.left or statement.value).variable,
                )
                if pair in pairs:
                    motion.catch_ups[pair] = block
    for loop in form.all("each"):
        for name in loop.target.names:
            motion.moves[name].add(Move.RESET)
    for call in form.all("call"):
        effect = dialect.effect(call.text, len(call.arguments))
        if effect == "clear":
            motion.moves[subject_of(call).base.variable].add(Move.RESET)
        elif effect in ("pop", "push", "put", "extend"):
            is_passed = effect == "pop" or (effect == "push" and len(call.arguments) == 2)
            for changed in (subject_of(call), *call.arguments[:is_passed]):
                if effect != "pop":
                    motion.filled.add(changed.variable)
                motion.moves[changed.base.variable].add(Move.POP if effect == "pop" else Move.PUSH)
    return motion


def uses(form: Form) -> Counter[str]:
    """How often each variable is read."""
    found = Counter([name.text for name in form.within if name.kind == "name"])
    found.subtract(target.text for target, _ in form.assignments if target.kind == "name")
    found.subtract(u.value.variable for u in form.all("unary") if u.text == "&")
    return found


def records(dialect: Dialect, form: Form) -> set[str]:
    """The variables that are only unpacked or indexed by literals, and so have few members."""
    fixed = Counter(i.receiver.variable for i in form.all("index") if i.at.kind == "number")
    fixed.update(a.value.variable for a in form.all("assign") if a.target.items)
    read = uses(form) if fixed else fixed
    found = {name for name, count in fixed.items() if name and count == read[name]}
    # So has a line that is only split into one.
    split = Counter(
        name
        for whole in form.any_of("assign", "declare")
        if whole.target.variable in found or whole.target.items
        for call in whole.value.all("call")
        if dialect.gives(call.text, len(call.arguments)) == "words"
        and not whole.target.all("unary")
        for name in call.names
    )
    read = read or (uses(form) if split else split)
    return found | {line for line, count in split.items() if count == read[line]}
