"""How many rounds a loop makes."""

from collections.abc import Set
from typing import TYPE_CHECKING

from assay_analyzers.complexity import idioms
from assay_analyzers.complexity.cases import is_over_cases, is_over_cases_to_the_end
from assay_analyzers.complexity.distances import span, strided
from assay_analyzers.complexity.form import ABSENT, LOOPS, Form
from assay_analyzers.complexity.growth import (
    EXPONENTIAL,
    LOG,
    ONE,
    UNKNOWN,
    Growth,
    N,
    greatest,
    least,
)
from assay_analyzers.complexity.ledger import Repeat, loop_reason
from assay_analyzers.complexity.motion import (
    COMPARISONS,
    Motion,
    Move,
    clauses,
    positions,
    subject_of,
    terms,
)
from assay_analyzers.complexity.paths import always_changes, backs_up, creeps
from assay_analyzers.complexity.values import Value
from assay_analyzers.complexity.worklists import draining, is_level, states

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def each_repeat(walker: "Walker", loop: Form, over: Value, motion: Motion) -> Repeat:
    source, exits = loop.over, _exits(loop.body)
    stride = source.arguments[2] if len(source.arguments) == 3 else ABSENT
    bound = source
    if source.arguments[1:] and walker.dialect.gives(source.text, 2) == "range":
        bound = source.arguments[0 if stride.text == "-" else 1]
    known = (form for form in bound.within if form.kind == "member" or walker.variable(form))
    name = next(known, ABSENT).text
    kind = "harmonic loop" if over.size.spread and over.size.logs else "loop"
    repeat = Repeat(over.size, loop_reason(name, loop, kind), stride.variable)
    if is_level(walker, source, motion) or is_over_cases(walker, loop, source, motion):
        repeat.count = ONE
    elif walker.dialect.is_stream(source.text):
        repeat.count = ONE if is_over_cases_to_the_end(walker, loop, motion) else N
        walker.reads += 1
    elif source.variable in motion.having(Move.PUSH):
        repeat.count, repeat.visits = greatest(over.size, N), True
    elif any(idioms.passes_root(test, loop.target) for test in exits):
        return _up_to_root(over.size, loop)
    for test in exits:
        if test.text in (">", ">=") and (
            multiples := _multiples(walker, loop, test, loop.target.names)
        ):
            return multiples if multiples.count.power <= over.size.power else repeat
    return repeat


def _multiples(walker: "Walker", loop: Form, test: Form, names: Set[str]) -> Repeat | None:
    """The bound that `i * j <= n` sets, inside a loop over `i`."""
    if not (factor := idioms.factor_beside(test.left, names)):
        return None
    limit = walker.peek(test.right).size
    if (count := strided(walker, limit, factor)) == limit:
        return None
    # A sieve that stops at the least prime factor reaches each number once.
    is_member = loop.over.variable or test.left.all("index")
    if is_member and any(e is not test and factor.variable in e.names for e in _exits(loop.body)):
        return Repeat(limit.over(count.spread), loop_reason("", loop, "amortised loop"))
    return Repeat(count, loop_reason("", loop, "harmonic loop"))


def while_repeat(walker: "Walker", loop: Form, motion: Motion) -> Repeat:
    header = Form("group", items=[loop.start, loop.condition])
    if is_level(walker, header, motion) or is_over_cases(walker, loop, header, motion):
        return Repeat(ONE, "")
    exits = _exits(loop.body)
    if any(idioms.permutes(walker.program, test) for test in (loop.condition, *exits)):
        return Repeat(EXPONENTIAL, loop_reason("permutations", loop))
    if idioms.skips_equal_quotients(loop, loop.condition.names):
        return _up_to_root(N, loop)
    driver = walker.ledger.driver(walker.ledger.depth)
    if driver and _covers_new_ground(walker, loop):
        return Repeat(N.over(frozenset({driver.serial})), loop_reason("", loop, "amortised loop"))
    for conditions in (clauses(loop.condition), exits):
        found = [r for clause in conditions if (r := _limit(walker, loop, clause, motion))]
        if found:
            best = least(*(repeat.count for repeat in found))
            if best.power == 1 and (position := backs_up(walker.dialect, loop, motion)):
                return Repeat(N.times(N), loop_reason(position, loop, "loop that backs up"))
            return next(repeat for repeat in found if repeat.count == best)
    if cursors := _cursors(loop, motion):
        return _amortised(walker, N, cursors, loop)
    if popped := _piles(walker, motion):
        return draining(walker, loop, min(popped), motion)
    if halved := [name for name, moves in motion.moves.items() if moves == {Move.SHRINK}]:
        if creeps(loop, motion, set(halved)):
            return _creeping(N, min(halved), loop, motion)
        return Repeat(LOG, loop_reason(min(halved), loop, "logarithmic loop"))
    if idioms.divides_cell(loop):
        return Repeat(LOG, loop_reason("", loop, "logarithmic loop"))
    if "read" in walker.program.effects(loop):
        if is_over_cases_to_the_end(walker, loop, motion):
            return Repeat(ONE, "")
        return Repeat(N, loop_reason("the input", loop))
    if loop.condition.all("call") or loop.condition.names & motion.having(Move.STORE):
        return Repeat(N, loop_reason("", loop))
    flags = {target.variable for target, value in loop.assignments if value.kind == "literal"}
    is_flagged = any(flags & test.names for test in (loop.condition, *exits))
    if loop.body.any_of(*LOOPS) and (is_flagged or (exits and states(walker, loop.body, motion))):
        return Repeat(N, loop_reason("", loop, "passes until nothing changes, taken as n"))
    return Repeat(UNKNOWN, f"loop with no evident bound, line {loop.line}")


def _covers_new_ground(walker: "Walker", loop: Form) -> bool:
    """Whether no two rounds of the loop around it take it over the same members."""
    body = walker.calls.body
    return idioms.extends_match(walker.dialect, body, loop) or any(
        (variable := walker.named(name))
        and variable.value.kind in ("set", "map")
        and idioms.walks_run(body, loop, name)
        for name in loop.condition.names
    )


def _up_to_root(limit: Growth, loop: Form) -> Repeat:
    return Repeat(limit.root(), loop_reason("", loop, "square-root loop"))


def _creeping(extent: Growth, name: str, loop: Form, motion: Motion) -> Repeat:
    """The rounds that do not halve set the bound."""
    tests = (branch.condition for branch in loop.body.all("if"))
    if any(idioms.is_square(test) and test.names & motion.having(Move.STEP) for test in tests):
        return _up_to_root(extent, loop)
    return Repeat(extent, loop_reason(name, loop, "loop that does not always halve"))


def _exits(body: Form) -> list[Form]:
    return [
        clause
        for branch in body.all("if")
        if branch.any_of("break", "return")
        for clause in clauses(branch.condition, ("and", "&&", "or", "||"))
    ]


def _cursors(loop: Form, motion: Motion) -> set[str]:
    """The variables that advance through a container."""
    return motion.having(Move.STEP) & positions(loop) - motion.having(Move.RESET)


def _piles(walker: "Walker", motion: Motion) -> set[str]:
    """The containers that it takes from. In `items.pop(i)` the text does not show which that is."""
    popped = motion.having(Move.POP)
    return {name for name in popped if not (v := walker.named(name)) or v.value.kind != "number"}


def _amortised(walker: "Walker", count: Growth, names: Set[str], loop: Form) -> Repeat:
    """A loop that resumes where it stopped costs `count` in all, until its variables are reset."""
    depths = {name: v.set_at for name in sorted(names) if (v := walker.named(name))}
    name = max(depths, key=depths.__getitem__, default="")
    spread = walker.ledger.loops_since(depths[name]) if name else frozenset()
    if not spread or not count.power:
        return Repeat(count, loop_reason(name, loop))
    return Repeat(count.over(spread | count.spread), loop_reason(name, loop, "amortised loop"))


def _limit(walker: "Walker", loop: Form, clause: Form, motion: Motion) -> Repeat | None:
    """The bound that one condition sets."""
    names = clause.names
    piles = names & _piles(walker, motion)
    piles |= {
        name
        for name in names & motion.having(Move.RESET, Move.FOLLOW)
        if (variable := walker.named(name)) and variable.value.kind in ("list", "set")
    }
    if piles:
        return draining(walker, loop, min(piles), motion)
    if clause.kind == "call" and clause.receiver.kind == "name" and not clause.arguments:
        iterator = walker.peek(clause.receiver)
        if iterator.kind == "view":
            return _amortised(walker, iterator.size, names, loop)
    compares = clause.kind == "binary" and clause.text in COMPARISONS
    sides = [clause.left, clause.right] if compares else [clause]
    extent = greatest(*(walker.peek(side).size for side in sides))
    indices = {name for index in clause.all("index") for name in index.at.names}
    shrunk, doubled = names & motion.having(Move.SHRINK), names & motion.having(Move.DOUBLE)
    if shrunk & doubled:
        return None
    stepped = names & motion.having(Move.STEP) - shrunk - doubled
    for side, other in zip(sides, reversed(sides), strict=True):
        if idioms.has_exponent(walker.dialect, side, stepped) and not (shrunk or doubled):
            count = walker.peek(other).size.log()
            return Repeat(count, loop_reason(min(stepped), loop, "logarithmic loop"))
        if other.text in ("/", "//") and other.right.variable == side.variable in stepped:
            return _up_to_root(walker.peek(other.left).size, loop)
        if idioms.is_square(side) and side.names & stepped:
            return _up_to_root(walker.peek(other).size, loop)
    if clause.text in ("<", "<=") and (multiples := _multiples(walker, loop, clause, stepped)):
        return multiples
    if scaled := (shrunk | doubled) - indices:
        if not (stepped and clause.text in ("<", "<=") and scaled <= clause.right.names):
            extent = greatest(extent, *(v.value.size for s in scaled if (v := walker.named(s))))
            if creeps(loop, motion, scaled):
                return _creeping(extent, min(scaled), loop, motion)
            count = extent.log().over(_shrinking_loops(walker, scaled))
            return Repeat(count, loop_reason(min(scaled), loop, "logarithmic loop"))
        return _amortised(walker, extent, stepped, loop)
    if stepped:
        return _counted(walker, loop, sides, stepped, motion)
    if followed := names & motion.having(Move.FOLLOW):
        if indices & followed and idioms.compresses(walker.program, walker.calls.body, clause):
            return Repeat(LOG, loop_reason("", loop, "path compression"))
        driver = walker.ledger.driver(walker.ledger.depth)
        # The chains of edges that leave the vertices of a graph are n in all.
        around = walker.motions[-1].having(Move.STEP) if walker.motions else set()
        if driver and (
            idioms.falls_back(walker.calls.body, loop, around)
            or (driver.visits and loop.start.all("index"))
        ):
            reason = loop_reason(min(followed), loop, "amortised loop")
            return Repeat(N.over(frozenset({driver.serial})), reason)
        if marks := names & motion.having(Move.STORE, Move.PUSH):
            since = min((v.value.born for mark in marks if (v := walker.named(mark))), default=0)
            return Repeat(N.over(walker.ledger.loops_since(since)), loop_reason(min(marks), loop))
        grown = motion.having(Move.STEP) & loop.body.names
        if all(_is_arithmetic(loop, name) for name in followed) and not grown:
            return None
        return _amortised(walker, N, followed, loop)
    if pushed := names & motion.having(Move.PUSH):
        return _amortised(walker, greatest(extent, N), pushed, loop)
    return None


def _shrinking_loops(walker: "Walker", names: Set[str]) -> frozenset[int]:
    """The loop around this one, if it too does nothing but divide the same number."""
    around = walker.motions[-1].moves if walker.motions else {}
    variable = walker.named(min(names))
    if len(names) > 1 or not variable or around.get(min(names)) != {Move.SHRINK}:
        return frozenset()
    return walker.ledger.loops_since(max(variable.set_at, walker.ledger.depth - 1))


def _is_arithmetic(loop: Form, name: str) -> bool:
    return any(t.variable == name and v.kind in ("if", "binary") for t, v in loop.assignments)


def _counted(
    walker: "Walker", loop: Form, sides: list[Form], stepped: Set[str], motion: Motion
) -> Repeat:
    starts = {target.variable: value for target, value in loop.start.assignments}
    # A sum of a counter outruns the counter.
    sums = {name for name in stepped if motion.strides.get(name, ABSENT).variable in stepped}
    name = min(sums or stepped, key=lambda candidate: (candidate not in starts, candidate))
    mover = next(side for side in sides if name in side.names)
    limit = next((side for side in sides if side is not mover), ABSENT)
    stride = motion.strides.get(name, ABSENT)
    if mover.kind == "assign":
        mover = mover.target
    if not any(term.variable == name for _, term in terms(mover)):
        # The counter only selects what is tested, as in `a[i] < x`.
        tables = [walker.peek(index.receiver).size for index in mover.all("index")]
        tables += [walker.peek(subject_of(call)).size for call in mover.all("call")]
        count = greatest(*tables) if tables else N
    elif name in starts and mover.variable:
        ends = (starts[name], limit)
        falls = any(sign < 0 for _, v in loop.update.assignments for sign, _ in terms(v))
        count = span(walker, *(ends[::-1] if falls else ends))
    else:
        count = greatest(walker.peek(mover).size, walker.peek(limit).size)
    if stride.variable in motion.having(Move.STEP):
        # 1 + 2 + ... + k passes n when k is its square root.
        if _sums_counter(loop, name, stride.variable, motion):
            return _up_to_root(count, loop)
    elif stride.variable and (harmonic := strided(walker, count, stride)) != count:
        return Repeat(harmonic, loop_reason("", loop, "harmonic loop"))
    if name in starts and Move.FOLLOW not in motion.moves[name] and not _resumes(walker, name):
        bound = next((form.text for form in limit.within[::-1] if form.variable), name)
        return Repeat(count, loop_reason(bound, loop), stride.variable)
    # In `while total > k: total -= a[left]; left += 1`, it is `left` that sets the bound.
    cursors = _cursors(loop, motion)
    repeat = _amortised(walker, count, stepped, loop)
    if cursors - stepped and stride.kind != "number":
        repeat = _amortised(walker, N, cursors - stepped, loop)
    repeat.stride = stride.variable
    return repeat


def _sums_counter(loop: Form, total: str, counter: str, motion: Motion) -> bool:
    """Whether every round steps a counter by a fixed amount, and adds it to the total."""
    return (
        motion.moves[counter] == {Move.STEP}
        and motion.strides.get(counter, ABSENT).names.isdisjoint(motion.moves)
        and all(value.kind != "index" for _, value in loop.assignments)
        and always_changes(loop, {total, counter})
    )


def _resumes(walker: "Walker", name: str) -> bool:
    variable = walker.named(name)
    return variable is not None and variable.set_at < walker.ledger.depth
