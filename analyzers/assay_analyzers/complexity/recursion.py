"""How many calls a recursive function makes, and how deep they go."""

from dataclasses import dataclass, field
from math import log2
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import LOOPS, Form
from assay_analyzers.complexity.growth import EXPONENTIAL, LOG, ONE, UNKNOWN, Growth, N, greatest
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.motion import Move, midpoints, terms
from assay_analyzers.complexity.self_calls import MANY, fan_out_of, recursive_calls
from assay_analyzers.complexity.shape import Shape
from assay_analyzers.complexity.worklists import states

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


@dataclass(slots=True)
class Recursion:
    calls: Repeat
    depth: Growth
    ranges: dict[str, Growth] = field(default_factory=dict)
    """How large each parameter that changes can be."""
    stacks: set[str] = field(default_factory=set)
    """The containers that it both pushes to and pops from."""
    nested: set[str] = field(default_factory=set)
    """The parameters that are containers of containers, of which each call gets one."""
    kept: Growth = ONE
    """The results that a decorator keeps."""


def recursion_of(walker: "Walker", function: Form, calls: list[Form]) -> Recursion:
    """The walker must be at the start of the function, with its parameters bound."""
    names = [name for name, _ in walker.program.parameters(function)]
    swaps = {call for call in calls if _only_swaps(call, names)}
    calls = [call for call in calls if call not in swaps]
    if not calls:
        return Recursion(Repeat(ONE, ""), ONE)
    shape = Shape(walker, function, calls)
    ranges = {name: shape.range_of(name) for name in shape.passed}
    partners = walker.program.partners(function)
    fan_out = max(
        fan_out_of(each.body, set(recursive_calls(walker.program, each)) - swaps)
        for each in (function, *partners)
    )
    stacks = shape.motion.having(Move.POP) & shape.motion.filled

    def found(kind: str, count: Growth, depth: Growth, visits: bool = False) -> Recursion:
        reason = f"{kind} of {function.text}, line {function.line}"
        return Recursion(Repeat(count, reason, visits=visits), depth, ranges, stacks)

    decorators = {form.text for form in function.decorators.within}
    decorated = not decorators.isdisjoint(walker.dialect.memoisers)
    marks = shape.marks()
    if partners and not shape.passed:
        if _consumes(walker, [function, *partners]):
            return found("recursive descent", N, N)
        return found("mutual recursion", UNKNOWN, UNKNOWN)
    if shape.doubles() and (fan_out <= 1 or (fan_out == 2 and _is_range_query(shape))):
        return found("doubling recursion", LOG, LOG)
    if shape.doubles() and fan_out == 2:
        return found("recursion over an implicit tree", N, LOG)
    if shape.halves():
        extent = greatest(*ranges.values())
        if fan_out <= 1 or decorated or marks & shape.returned():
            return found("halving recursion", extent.log(), extent.log())
        if _is_range_query(shape):
            return found("halving recursion", LOG, LOG)
        leaves = Growth(power=log2(fan_out)) if 2 < fan_out < MANY else N
        result = found("divide and conquer", leaves, LOG)
        result.calls.partitions = fan_out == 2
        return result
    if shape.descends():
        result = found("structural recursion", N, N, visits=True)
        result.nested = {name for name in shape.passed if shape.is_nested(name)}
        return result
    if fan_out == 1 and shape.compresses():
        return found("path compression", LOG, LOG)
    if shape.follows_edges() and not (
        shape.motion.having(Move.STORE, Move.PUSH) & _tested(shape) - marks
    ):
        result = found("traversal", N, N, visits=True)
        if marks and (seen := states(walker, shape.body, shape.motion)):
            result.calls.count = N.over(walker.ledger.loops_since(seen[1]))
        elif decorated:
            result.calls.count = N.over(walker.ledger.loops_since(0))
        return result
    if decorated or marks:
        count, since = ONE, 0
        for size in ranges.values():
            count = count.times(size)
        if not decorated and (seen := states(walker, shape.body, shape.motion)):
            since = seen[1]
            if all(walker.peek(Form("name", name)).kind != "map" for name in marks):
                # A table of a small fixed size still has a cell for each state.
                count = seen[0] if seen[0].grows and not count.beyond else count
        count = greatest(count, N)
        answers = decorated or bool(marks & shape.returned())
        total = count.over(walker.ledger.loops_since(since))
        result = (
            found("memoised recursion", total, N)
            if answers
            else found("traversal", total, count, True)
        )
        result.kept = count if decorated else ONE
        return result
    if fan_out <= 1 and _multiplies(shape):
        return found("multiplying recursion", EXPONENTIAL, N)
    if fan_out <= 1:
        return found("recursion", N, N)
    if fan_out == 2 and shape.splits_at_pivot():
        return found("recursion around a pivot", N, N)
    return found("branching recursion", EXPONENTIAL, N)


def _only_swaps(call: Form, parameters: list[str]) -> bool:
    """`f(b, a)`, which puts two arguments in order once."""
    passed = [argument.text if argument.kind == "name" else "" for argument in call.arguments]
    moved = sum(this != that for this, that in zip(passed, parameters, strict=False))
    return moved == 2 and sorted(passed) == sorted(parameters)


def _consumes(walker: "Walker", functions: list[Form]) -> bool:
    """Whether they share a position that only advances, or a pile that only shrinks."""
    bodies = Form("group", items=[function.body for function in functions])
    motion = walker.program.motion(bodies)
    retreating = {t.variable for t, v in bodies.assignments if any(s < 0 for s, _ in terms(v))}
    advancing = motion.having(Move.STEP) - motion.having(Move.RESET) - retreating
    return bool(advancing or motion.having(Move.POP) - motion.filled)


def _multiplies(shape: Shape) -> bool:
    """Whether it returns two or more items for each that the recursive call returned."""
    results = {target.variable for target, value in shape.body.assignments if value in shape.calls}
    is_kept = any(
        form.text == "+" and not results.isdisjoint((form.left.variable, form.right.variable))
        for form in shape.body.all("binary")
    )
    for loop in shape.body.all("each"):
        if loop.over in shape.calls or loop.over.variable in results:
            body, effect = loop.body, shape.walker.dialect.effect
            pushes = [c for c in body.all("call") if effect(c.text, len(c.arguments)) == "push"]
            added = len(pushes) + len(body.all("yield"))
            if added > 1 or (added and (is_kept or body.any_of(*LOOPS))):
                return True
    return False


def _tested(shape: Shape) -> set[str]:
    """The tables that decide whether a recursive call is made."""
    calls = set(shape.calls)
    return {
        name
        for branch in shape.body.all("if")
        if not calls.isdisjoint(branch.all("call"))
        for name in branch.condition.names
    }


def _is_range_query(shape: Shape) -> bool:
    """Whether fixed limits prune the halves, as in a segment tree, so that few are entered."""
    fixed = set(shape.names) - shape.passed.keys()
    moving = shape.passed.keys() | midpoints(shape.body.assignments).keys()
    return not any(shape.body.any_of(*LOOPS)) and any(
        {form.left.variable, form.right.variable} & fixed and form.names & moving
        for branch in shape.body.all("if")
        for form in branch.condition.all("binary")
        if form.text in ("<", "<=", ">", ">=")
    )
