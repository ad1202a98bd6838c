"""How many rounds a loop makes."""

from collections.abc import Set
from typing import TYPE_CHECKING

from assay_analyzers.complexity.cases import is_over_cases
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
    subject_of,
    terms,
)
from assay_analyzers.complexity.values import Value
from assay_analyzers.complexity.worklists import draining, is_level

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def span(walker: "Walker", start: Form, stop: Form) -> Growth:
    """The distance between two numbers. Equal terms cancel, so from `i` to `i + 3` is constant."""
    for end, other in ((stop, start), (start, stop)):
        for _, term in terms(end):
            if term.kind == "call" and term.text.lower() in ("min", "max") and term.arguments[1:]:
                narrows = (term.text.lower() == "min") == (end is stop)
                spans = [
                    span(walker, *((other, limit) if end is stop else (limit, other)))
                    for limit in term.arguments
                ]
                return least(*spans) if narrows else greatest(*spans)
    remaining: dict[str, tuple[int, Form]] = {}
    for sign, term in terms(stop) + terms(start, -1):
        spelling = term.spelling
        remaining[spelling] = (remaining.get(spelling, (0, term))[0] + sign, term)
    left = [term for weight, term in remaining.values() if weight and term.kind != "number"]
    if len(left) == 2 and walker.motions:
        # Pieces of which each starts where the last one stopped add up to the whole.
        block = walker.motions[-1].catch_ups.get((left[1].variable, left[0].variable))
        if block and stop in block.within and (driver := walker.ledger.driver(walker.ledger.depth)):
            return N.over(frozenset({driver.serial}))
    if len(left) == 1 and left[0].variable:
        # A block of a loop that advances by blocks.
        for repeat in walker.ledger.repeats:
            if repeat.stride == left[0].variable:
                return repeat.count.over(frozenset({repeat.serial}))
    sizes = [(weight, walker.peek(term).size) for weight, term in remaining.values() if weight]
    # From `i * i` up to `n` is no further than `n`.
    added = greatest(*(size for weight, size in sizes if weight > 0))
    whole = greatest(*(size for _, size in sizes))
    return added if added.power >= 1 and added.order < whole.order else whole


def strided(walker: "Walker", distance: Growth, stride: Form) -> Growth:
    """The rounds that cover a distance. n/1 + n/2 + n/3 + ... is n log n."""
    variable = walker.variable(stride)
    driver = walker.ledger.driver(variable.set_at) if variable else None
    driver = next((r for r in walker.ledger.repeats if stride.variable in r.counters), driver)
    if driver and distance.power and walker.peek(stride).size.power:
        return distance.times(LOG).over(frozenset({driver.serial}))
    return distance


def each_repeat(walker: "Walker", loop: Form, over: Value, motion: Motion) -> Repeat:
    source = loop["over"]
    name = next((form.text for form in source.within if form.variable), "")
    stride = source.arguments[2].variable if len(source.arguments) == 3 else ""
    repeat = Repeat(over.size, loop_reason(name, loop), stride)
    if is_level(walker, source, motion) or is_over_cases(walker, loop, source, motion):
        repeat.count = ONE
    elif source.variable in motion.having(Move.PUSH):
        repeat.count, repeat.visits = greatest(over.size, N), True
    elif any(_passes_root(test, loop["target"]) for test in _exits(loop["body"])):
        return Repeat(over.size.root(), loop_reason("", loop, "square-root loop"))
    return repeat


def while_repeat(walker: "Walker", loop: Form, motion: Motion) -> Repeat:
    header = Form("group", items=[loop["start"], loop["condition"]])
    if is_level(walker, header, motion) or is_over_cases(walker, loop, header, motion):
        return Repeat(ONE, "")
    exits = _exits(loop["body"])
    if any(_permutes(walker, test) for test in (loop["condition"], *exits)):
        return Repeat(EXPONENTIAL, loop_reason("permutations", loop))
    for conditions in (clauses(loop["condition"]), exits):
        found = [r for clause in conditions if (r := _limit(walker, loop, clause, motion))]
        if found:
            best = least(*(repeat.count for repeat in found))
            return next(repeat for repeat in found if repeat.count == best)
    if cursors := _cursors(loop, motion):
        return _amortised(walker, N, cursors, loop)
    if popped := motion.having(Move.POP):
        return draining(walker, loop, min(popped), motion)
    if halved := [name for name, moves in motion.moves.items() if moves == {Move.SHRINK}]:
        return Repeat(LOG, loop_reason(min(halved), loop, "logarithmic loop"))
    if "read" in walker.program.effects(loop):
        return Repeat(N, loop_reason("the input", loop))
    if loop["condition"].all("call") or loop["condition"].names & motion.having(Move.STORE):
        return Repeat(N, loop_reason("", loop))
    flags = {target.variable for target, value in loop.assignments if value.kind == "literal"}
    tested = [loop["condition"], *exits]
    if loop["body"].all(*LOOPS) and any(flags & test.names for test in tested):
        return Repeat(N, loop_reason("", loop, "passes until nothing changes, taken as n"))
    return Repeat(UNKNOWN, f"loop with no evident bound, line {loop.line}")


def _permutes(walker: "Walker", test: Form) -> bool:
    """Whether it calls for the next order of a list, by scans that compare and move its members."""
    call = test["value"] if test.kind == "unary" else test
    function = walker.program.overload(call.text, 1) if len(call.arguments) == 1 else None
    if not function or len(function["body"].all(*LOOPS)) < 2:
        return False
    body, given = function["body"], {name for name, _ in walker.program.parameters(function)}
    return any(t.kind == "index" and t.base.variable in given for t, _ in body.assignments) and any(
        {form["left"].base.variable, form["right"].base.variable} == given
        for form in body.all("binary")
        if form.text in COMPARISONS
    )


def _exits(body: Form) -> list[Form]:
    return [
        clause
        for branch in body.all("if")
        if branch.all("break", "return")
        for clause in clauses(branch["condition"])
    ]


def _cursors(loop: Form, motion: Motion) -> set[str]:
    """The variables that advance through a container."""
    indices = {name for index in loop.all("index") for name in index["at"].names}
    indices |= {name for call in loop.all("call") for name in call["arguments"].names}
    return motion.having(Move.STEP) & indices - motion.having(Move.RESET)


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
    piles = names & motion.having(Move.POP)
    piles |= {
        name
        for name in names & motion.having(Move.RESET, Move.FOLLOW)
        if (variable := walker.named(name)) and variable.value.kind in ("list", "set")
    }
    if piles:
        return draining(walker, loop, min(piles), motion)
    compares = clause.kind == "binary" and clause.text in COMPARISONS
    sides = [clause["left"], clause["right"]] if compares else [clause]
    extent = greatest(*(walker.peek(side).size for side in sides))
    indices = {name for index in clause.all("index") for name in index["at"].names}
    shrunk, doubled = names & motion.having(Move.SHRINK), names & motion.having(Move.DOUBLE)
    if shrunk & doubled:
        return None
    stepped = names & motion.having(Move.STEP) - shrunk - doubled
    for side, other in zip(sides, reversed(sides), strict=True):
        if _has_exponent(walker, side, stepped) and not (shrunk or doubled):
            count = walker.peek(other).size.log()
            return Repeat(count, loop_reason(min(stepped), loop, "logarithmic loop"))
        if _is_square(side) and side.names & stepped:
            return Repeat(walker.peek(other).size.root(), loop_reason("", loop, "square-root loop"))
    if scaled := (shrunk | doubled) - indices:
        if not (stepped and clause.text in ("<", "<=") and scaled <= clause["right"].names):
            extent = greatest(extent, *(v.value.size for s in scaled if (v := walker.named(s))))
            return Repeat(extent.log(), loop_reason(min(scaled), loop, "logarithmic loop"))
        return _amortised(walker, extent, stepped, loop)
    if stepped:
        return _counted(walker, loop, sides, stepped, motion)
    if followed := names & motion.having(Move.FOLLOW):
        if indices & followed and _compresses(walker.calls.body, clause):
            return Repeat(LOG, loop_reason("", loop, "path compression"))
        driver = walker.ledger.driver(walker.ledger.depth)
        # The chains of edges that leave the vertices of a graph are n in all.
        if driver and (_falls_back(walker, loop) or (driver.visits and loop["start"].all("index"))):
            reason = loop_reason(min(followed), loop, "amortised loop")
            return Repeat(N.over(frozenset({driver.serial})), reason)
        if marks := names & motion.having(Move.STORE, Move.PUSH):
            since = min((v.value.born for mark in marks if (v := walker.named(mark))), default=0)
            return Repeat(N.over(walker.ledger.loops_since(since)), loop_reason(min(marks), loop))
        grown = motion.having(Move.STEP) & loop["body"].names
        if all(_is_arithmetic(loop, name) for name in followed) and not grown:
            return None
        return _amortised(walker, N, followed, loop)
    if pushed := names & motion.having(Move.PUSH):
        return _amortised(walker, greatest(extent, N), pushed, loop)
    return None


def _compresses(body: Form, clause: Form) -> bool:
    """Whether it climbs `while parent[x] != x`, in a function that also shortens the path."""
    tables = {index.base.variable for index in clause.all("index")}
    return bool(clause["left"].names & clause["right"].names) and any(
        target.kind == "index" and target.base.variable in tables for target, _ in body.assignments
    )


def _falls_back(walker: "Walker", loop: Form) -> bool:
    """`k = table[k - 1]`, where the loop around it adds one to k and stores it in the table."""
    stored = {(t.base.variable, v.variable) for t, v in walker.calls.body.assignments}
    stepped = walker.motions[-1].having(Move.STEP) if walker.motions else set()
    return any(
        v.kind == "index" and t.variable in stepped and (v.base.variable, t.variable) in stored
        for t, v in loop.assignments
    )


def _is_arithmetic(loop: Form, name: str) -> bool:
    return any(t.variable == name and v.kind in ("if", "binary") for t, v in loop.assignments)


def _has_exponent(walker: "Walker", form: Form, names: Set[str]) -> bool:
    exponents = [power["right"] for power in form.all("binary") if power.text in ("<<", "**")]
    for call in form.all("call"):
        if walker.dialect.gives(call.text, len(call.arguments)) == "power":
            exponents.append(call.arguments[-1])
    return any(exponent.names & names for exponent in exponents)


def _passes_root(test: Form, counter: Form) -> bool:
    """`i * i > n`"""
    square = test["left"]
    return test.text in (">", ">=") and square.names == counter.names and _is_square(square)


def _is_square(form: Form) -> bool:
    return any(
        (power.text == "*" and power["left"].names & power["right"].names)
        or (power.text == "**" and power["right"].text == "2")
        for power in form.all("binary")
    )


def _counted(
    walker: "Walker", loop: Form, sides: list[Form], stepped: Set[str], motion: Motion
) -> Repeat:
    starts = {target.variable: value for target, value in loop["start"].assignments}
    name = min(stepped, key=lambda candidate: (candidate not in starts, candidate))
    mover = next(side for side in sides if name in side.names)
    limit = next((side for side in sides if side is not mover), ABSENT)
    stride = motion.strides.get(name, ABSENT)
    if mover.variable == name and limit["right"].variable == name and limit.text in ("/", "//"):
        return Repeat(
            walker.peek(limit["left"]).size.root(), loop_reason("", loop, "square-root loop")
        )
    if mover.kind == "assign":
        mover = mover["target"]
    if not any(term.variable == name for _, term in terms(mover)):
        # The counter only selects what is tested, as in `a[i] < x`.
        tables = [walker.peek(index["receiver"]).size for index in mover.all("index")]
        tables += [walker.peek(subject_of(call)).size for call in mover.all("call")]
        count = greatest(*tables) if tables else N
    elif name in starts and mover.variable:
        ends = (starts[name], limit)
        falls = any(sign < 0 for _, v in loop["update"].assignments for sign, _ in terms(v))
        count = span(walker, *(ends[::-1] if falls else ends))
    else:
        count = greatest(walker.peek(mover).size, walker.peek(limit).size)
    if stride.variable in motion.having(Move.STEP):
        # 1 + 2 + ... + k passes n when k is its square root.
        if all(value.kind != "index" for _, value in loop.assignments):
            return Repeat(count.root(), loop_reason("", loop, "square-root loop"))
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


def _resumes(walker: "Walker", name: str) -> bool:
    variable = walker.named(name)
    return variable is not None and variable.set_at < walker.ledger.depth
