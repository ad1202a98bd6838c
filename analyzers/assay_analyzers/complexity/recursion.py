"""How many calls a recursive function makes, and how deep they go."""

from dataclasses import dataclass, field
from math import log2
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import LOOPS, Form
from assay_analyzers.complexity.growth import EXPONENTIAL, LOG, ONE, Growth, N, greatest
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.motion import (
    COMPARISONS,
    Move,
    divides,
    midpoints,
    motion_in,
    terms,
)
from assay_analyzers.complexity.worklists import states

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_MANY = 100
_LOGICAL = ("^", "not", "!", "and", "or", "&&", "||")


@dataclass(slots=True)
class Recursion:
    calls: Repeat
    depth: Growth
    ranges: dict[str, Growth] = field(default_factory=dict)
    """How large each parameter that changes can be."""
    stacks: set[str] = field(default_factory=set)
    """The containers that it both pushes to and pops from."""
    kept: Growth = ONE
    """The results that a decorator keeps."""


def _fan_out(form: Form, calls: set[Form]) -> int:
    """The most recursive calls on one path."""
    if calls.isdisjoint(form.all("call")):
        return 0
    if form.kind == "if":
        branches = (_fan_out(form[role], calls) for role in ("then", "otherwise"))
        return _fan_out(form["condition"], calls) + max(branches)
    if form.kind in LOOPS:
        return _MANY
    total = most = int(form in calls)
    for child in form.children:
        made = _fan_out(child, calls)
        most = max(most, total + made)
        if child.kind == "if" and (child["then"].listed or [child])[-1].kind == "return":
            made = _fan_out(child["condition"], calls) + _fan_out(child["otherwise"], calls)
        total += made if child.kind != "return" else 0
    return most


class _Shape:
    """What the recursive calls of one function pass for its parameters."""

    def __init__(self, walker: "Walker", function: Form, calls: list[Form]) -> None:
        self.walker, self.body, self.calls = walker, function["body"], calls
        self.names = [name for name, _ in walker.program.parameters(function)]
        self.motion = motion_in(walker.dialect, self.body)
        self.definitions = {target.variable: value for target, value in self.body.assignments}
        self.drawn = {
            n: loop["over"] for loop in self.body.all("each") for n in loop["target"].names
        }
        self.passed: dict[str, list[Form]] = {}
        for call in calls:
            for name, argument in zip(self.names, call.arguments, strict=False):
                if argument.variable != name or argument.kind == "member":
                    self.passed.setdefault(name, []).append(argument)
        self.arguments = [argument for forms in self.passed.values() for argument in forms]

    def resolved(self, argument: Form) -> Form:
        return (
            self.definitions.get(argument.text, argument) if argument.kind == "name" else argument
        )

    def range_of(self, name: str) -> Growth:
        current = self.walker.named(name)
        size = current.value.size if current else N
        for argument in map(self.resolved, self.passed[name]):
            operator = argument.text if argument.kind in ("binary", "unary") else ""
            if operator in ("|", "^", "&") and any(f.text == "<<" for f in argument.within):
                return EXPONENTIAL
            if argument.kind == "call" and argument.text.lower() == "min":
                size = greatest(size, N if all(a.names for a in argument.arguments) else ONE)
            elif operator == "%":
                size = greatest(size, self.walker.peek(argument["right"]).size)
            elif not _toggles(argument):
                size = greatest(size, N)
        return size

    def halves(self) -> bool:
        middles = midpoints(self.body.assignments).keys()

        def is_half(argument: Form) -> bool:
            parts = [term for _, term in terms(argument)]
            if argument.kind == "slice":
                parts = [argument["start"], argument["stop"]]
            elif argument.kind == "call":
                parts = argument.arguments
            return argument.text == "%" or any(
                divides(part) or any(term.variable in middles for _, term in terms(part))
                for part in parts
            )

        def is_split(call: Form) -> bool:
            halved = [a for a in call.arguments if is_half(a) or is_half(self.resolved(a))]
            counts = any(a.text in ("+", "-") and a not in halved for a in call.arguments)
            return any(
                a.text != "%" or (a["right"].variable in self.names and not counts) for a in halved
            )

        # An odd number that is made even is halved next.
        tests_parity = any(
            (form.text, form["right"].text) in (("%", "2"), ("&", "1"))
            for branch in self.body.all("if")
            for form in branch["condition"].all("binary")
        )
        return (any if tests_parity else all)(map(is_split, self.calls))

    def descends(self) -> bool:
        """Whether each call is on a part of a linked structure or of nested containers."""

        def is_part(form: Form) -> bool:
            form = self.resolved(form)
            if form.kind == "name" and form.text in self.drawn:
                source = self.drawn[form.text]
                if source.variable in self.passed:
                    return form in self.passed[source.variable]
                form = source
            form = form.base
            owner = form["receiver"]
            return form.kind == "member" and owner.text not in self.walker.dialect.selves

        return all(any(map(is_part, [*call.arguments, call["receiver"]])) for call in self.calls)

    def compresses(self) -> bool:
        """`parent[x] = find(parent[x])`"""
        return all(argument.kind == "index" for argument in self.arguments) and any(
            target.kind == "index" and value in self.calls
            for target, value in self.body.assignments
        )

    def follows_edges(self) -> bool:
        """Whether it goes to the neighbours of a parameter, as in `for v in graph[u]`."""
        for name, forms in self.passed.items():
            for form in forms:
                source = self.drawn.get(self.resolved(form).base.variable)
                if source and source.kind in ("index", "call") and source.text != "range":
                    return name in source.names
        return False

    def splits_at_pivot(self) -> bool:
        """Whether two calls take the two sides of one point."""
        if len(self.calls) != 2:
            return False
        first, second = (
            {name for a in call.arguments for name in self.resolved(a).names | a.names}
            for call in self.calls
        )
        pivots = first & second & self.definitions.keys() - set(self.names)
        pieces = all(self.resolved(a).kind in ("slice", "gather") for a in self.arguments)
        return bool(pivots) and (pieces or len(self.passed) >= 2)

    def marks(self) -> set[str]:
        """The tables that it tests and fills, and does not restore after a call."""
        tested = {name for branch in self.body.all("if") for name in branch["condition"].names}
        place = {form: position for position, form in enumerate(self.body.within)}
        first, last = (
            min(map(place.__getitem__, self.calls)),
            max(map(place.__getitem__, self.calls)),
        )
        stores = [
            (t.base.variable, place[t]) for t, _ in self.body.assignments if t.kind == "index"
        ]
        early = {name for name, position in stores if position < first}
        restored = early & {name for name, position in stores if position > last}
        tested |= {n for name in tested for n in self.definitions.get(name, Form("group")).names}
        filled = self.motion.having(Move.STORE, Move.PUSH) - self.motion.having(Move.POP)
        sized = {
            name
            for branch in self.body.all("if")
            for form in branch["condition"].all("call")
            if len(form.arguments) + bool(form["receiver"]) == 1
            for name in form.names
        }
        return filled & tested - (restored - self.returned()) - sized

    def returned(self) -> set[str]:
        """The tables from which it answers."""
        values = [form["value"] for form in self.body.all("return")]
        values += [value["left"] for value in values if value.text in COMPARISONS]
        return {
            value.base.variable or value["receiver"].variable
            for value in values
            if value.kind in ("index", "call")
        }


def _toggles(argument: Form) -> bool:
    """Whether it is one of a few values, such as `1 - turn` or a truth value."""
    if argument.text == "-":
        return argument.kind == "unary" or argument["left"].kind == "number"
    return argument.kind in ("number", "literal") or argument.text in (*COMPARISONS, *_LOGICAL)


def recursion_of(walker: "Walker", function: Form, calls: list[Form]) -> Recursion:
    """The walker must be at the start of the function, with its parameters bound."""
    shape = _Shape(walker, function, calls)
    ranges = {name: shape.range_of(name) for name in shape.passed}
    fan_out = _fan_out(shape.body, set(calls))

    stacks = shape.motion.having(Move.POP) & shape.motion.filled

    def found(kind: str, count: Growth, depth: Growth, visits: bool = False) -> Recursion:
        reason = f"{kind} of {function.text}, line {function.line}"
        return Recursion(Repeat(count, reason, visits=visits), depth, ranges, stacks)

    decorators = {form.text for form in function["decorators"].within}
    decorated = not decorators.isdisjoint(walker.dialect.memoisers)
    marks = shape.marks()
    if shape.halves():
        extent = greatest(*ranges.values())
        if fan_out <= 1 or decorated or marks & shape.returned():
            return found("halving recursion", extent.log(), extent.log())
        if _is_range_query(shape):
            return found("halving recursion", LOG, LOG)
        leaves = Growth(power=log2(fan_out)) if 2 < fan_out < _MANY else N
        result = found("divide and conquer", leaves, LOG)
        result.calls.partitions = fan_out == 2
        return result
    if shape.descends():
        return found("structural recursion", N, N, visits=True)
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
                count = seen[0] if seen[0].grows else count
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
    if fan_out <= 1:
        return found("recursion", N, N)
    if fan_out == 2 and shape.splits_at_pivot():
        return found("recursion around a pivot", N, N)
    return found("branching recursion", EXPONENTIAL, N)


def _tested(shape: _Shape) -> set[str]:
    """The tables that decide whether a recursive call is made."""
    calls = set(shape.calls)
    return {
        name
        for branch in shape.body.all("if")
        if not calls.isdisjoint(branch.all("call"))
        for name in branch["condition"].names
    }


def _is_range_query(shape: _Shape) -> bool:
    """Whether fixed limits prune the halves, as in a segment tree, so that few are entered."""
    fixed = set(shape.names) - shape.passed.keys()
    moving = shape.passed.keys() | midpoints(shape.body.assignments).keys()
    return not any(shape.body.all(*LOOPS)) and any(
        {form["left"].variable, form["right"].variable} & fixed and form.names & moving
        for branch in shape.body.all("if")
        for form in branch["condition"].all("binary")
        if form.text in ("<", "<=", ">", ">=")
    )
