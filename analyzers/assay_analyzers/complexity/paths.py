"""The ways through one round of a loop, and what follows when they differ."""

from collections.abc import Set
from typing import NamedTuple

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import ABSENT, JUMPS, LOOPS, Form
from assay_analyzers.complexity.motion import Motion, Move, motion_in, positions, terms

_MOST_PATHS = 32
# Each variable is followed through every assignment on every way.
_MOST_ASSIGNMENTS = 40
_Statements = tuple[Form, ...]


class _Shift(NamedTuple):
    direction: int
    is_far: bool
    """It is by more than a literal."""


def paths(loop: Form) -> list[Form]:
    """The statements on each way that leads to another round. Empty, if they are too many."""
    through, cut_short = _ways(loop.body, [()])
    ways = through + cut_short
    if len(ways) > _MOST_PATHS:
        return []
    return [Form("group", items=[*way, *loop.update.listed]) for way in ways]


def _ways(form: Form, before: list[_Statements]) -> tuple[list[_Statements], list[_Statements]]:
    """Those that reach its end, and those that go straight to the next round."""
    if len(before) > _MOST_PATHS:
        return before, []
    if form.kind in JUMPS:
        return [], before if form.kind == "continue" else []
    if form.kind == "if":
        taken, other = _ways(form.then, before), _ways(form.otherwise, before)
        return taken[0] + other[0], taken[1] + other[1]
    if form.kind == "group":
        cut_short = []
        for statement in form.items:
            before, skipped = _ways(statement, before)
            cut_short += skipped
        return before, cut_short
    after = [(*way, form) for way in before] if form else before
    # An inner loop with no counter of its own may not be entered.
    return (before + after if form.kind == "loop" and not form.start else after), []


def always_changes(loop: Form, names: Set[str]) -> bool:
    return all(names <= {target.variable for target, _ in path.assignments} for path in paths(loop))


def creeps(loop: Form, motion: Motion, scaled: Set[str]) -> bool:
    """Whether some rounds only take a step, in a loop whose other rounds halve or double."""
    branches = loop.body.any_of("if", "loop")
    if not branches or not (stepped := motion.having(Move.STEP)):
        return False
    watched = scaled | loop.condition.names
    if any(  # A few steps make a number divisible by a literal.
        test.text in ("%", "&") and test.left.variable in watched and test.right.kind == "number"
        for branch in branches
        for test in branch.condition.all("binary")
    ):
        return False
    stepped &= watched | {name for branch in branches for name in branch.condition.names}
    for path in paths(loop) if stepped else ():
        changes = [(t.variable, _shift(t.variable, v)) for t, v in path.assignments]
        leaps = any(name in watched and (not by or by.is_far) for name, by in changes)
        if not leaps and any(name in stepped and by for name, by in changes):
            return True
    return False


def backs_up(dialect: Dialect, loop: Form, motion: Motion) -> str:
    """A position that some rounds advance and others set back, so that it covers ground again."""
    if not loop.body.all("if") or len(loop.body.assignments) > _MOST_ASSIGNMENTS:
        return ""
    changed = [target.variable for target, _ in loop.body.assignments]
    counters = [target.variable for target, _ in loop.update.assignments]
    if not set(counters) <= set(changed):
        return ""
    movers = {name for name in motion.having(Move.STEP) if (changed + counters).count(name) > 1}
    if not movers or not (movers := movers & (places := positions(loop))):
        return ""
    ways = paths(loop)
    shifts = {name: [_net(name, path, ways) for path in ways] for name in motion.having(Move.STEP)}
    steady = [
        made
        for name, made in shifts.items()
        if name in places or name in loop.condition.names
        if None not in made and len({shift.direction for shift in made if shift} - {0}) <= 1
    ]
    # No more than n rounds can move a steady position, or take from a container.
    is_limited = [
        any(made[number] != _Shift(0, False) for made in steady) or _consumes(dialect, loop, path)
        for number, path in enumerate(ways)
    ]
    for name in sorted(movers):
        moves = [(s, limited) for s, limited in zip(shifts[name], is_limited, strict=True) if s]
        free = {shift.direction for shift, limited in moves if not limited and not shift.is_far}
        if any(
            shift.direction and -shift.direction in free and (shift.is_far or not limited)
            for shift, limited in moves
        ):
            return name
    return ""


def _consumes(dialect: Dialect, loop: Form, path: Form) -> bool:
    motion = motion_in(dialect, path, path.assignments)
    measured = {name for call in loop.condition.all("call") for name in call.names}
    return bool(
        motion.having(Move.POP) or measured & motion.having(*Move) - motion.having(Move.STORE)
    )


def _shift(name: str, value: Form) -> _Shift | None:
    """For `i = i + 1` and the like."""
    others = [(sign, term) for sign, term in terms(value) if term.variable != name]
    if not name or not others or len(others) != len(terms(value)) - 1:
        return None
    far = [sign for sign, term in others if term.kind != "number"]
    return _Shift(far[0], True) if far else _Shift(others[0][0], False)


def _net(name: str, path: Form, ways: list[Form]) -> _Shift | None:
    """How one way moves a variable, if that can be told."""
    values = [value for target, value in path.assignments if target.variable == name]
    shifts = [_shift(name, value) for value in values]
    if None in shifts:
        return _Shift(-1, True) if _restarts(name, values[-1], path, ways) else None
    known = [shift for shift in shifts if shift]
    directions = {shift.direction for shift in known}
    is_far = any(shift.is_far for shift in known)
    if len(directions) <= 1:
        return _Shift(min(directions, default=0), is_far)
    if path.any_of(*LOOPS):
        return None
    if is_far:
        far = {shift.direction for shift in known if shift.is_far}
        return _Shift(min(far), True) if len(far) == 1 else None
    total = sum(s * int(t.text) for v in values for s, t in terms(v) if t.text.isdecimal())
    return _Shift((total > 0) - (total < 0), False)


def _restarts(name: str, value: Form, path: Form, ways: list[Form]) -> bool:
    """`j = 0`, unless another position leaps by j; or `j = start`, which moves only then."""
    if not value.names:
        added = (term for _, v in path.assignments for sign, term in terms(v)[1:] if sign > 0)
        return all(term.variable != name for term in added)
    source = next((term for _, term in terms(value) if term.kind != "number"), ABSENT).variable
    setters = [{target.variable: new for target, new in way.assignments} for way in ways]
    if any(t.variable == source and not _shift(source, v) for t, v in path.assignments):
        return False
    steps = [made for made in setters if _shift(source, made.get(source, ABSENT))]
    is_scanner = any(t.variable == source for f in path.any_of(*LOOPS) for t, _ in f.assignments)
    if is_scanner or not steps:
        return False
    return all(name in made and not _shift(name, made[name]) for made in steps)
