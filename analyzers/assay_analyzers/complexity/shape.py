"""What the recursive calls of a function pass."""

from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import EXPONENTIAL, ONE, Growth, N, greatest
from assay_analyzers.complexity.idioms import unites_by_weight
from assay_analyzers.complexity.motion import (
    COMPARISONS,
    Move,
    divides,
    midpoints,
    terms,
)
from assay_analyzers.complexity.self_calls import own_names

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_LOGICAL = ("^", "not", "!", "and", "or", "&&", "||")


class Shape:
    """What the recursive calls of one function pass for its parameters."""

    def __init__(self, walker: "Walker", function: Form, calls: list[Form]) -> None:
        self.walker, self.body, self.calls = walker, function.body, calls
        self.names = [name for name, _ in walker.program.parameters(function)]
        self._own = own_names(walker.program, function)
        self.motion = walker.program.motion(function)
        self.definitions = {target.variable: value for target, value in self.body.assignments}
        self.drawn = {n: loop.over for loop in self.body.all("each") for n in loop.target.names}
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
            shifts = (form for form in argument.all("binary") if form.text == "<<")
            if operator in ("|", "^", "&") and any(shift.right.names for shift in shifts):
                return EXPONENTIAL
            if (
                self.walker.dialect.gives(argument.text, 2, "number") == "least"
                and argument.arguments
            ):
                size = greatest(size, N if all(a.names for a in argument.arguments) else ONE)
            elif operator == "%":
                size = greatest(size, self.walker.peek(argument.right).size)
            elif not _toggles(argument):
                size = greatest(size, N)
        return size

    def halves(self) -> bool:
        middles = midpoints(self.body.assignments).keys()

        def is_half(argument: Form) -> bool:
            parts = [term for _, term in terms(argument)]
            if argument.kind == "slice":
                parts = [argument.start, argument.stop]
            elif argument.kind == "call":
                parts = [*argument.arguments]
            return argument.text == "%" or any(
                divides(part) or any(term.variable in middles for _, term in terms(part))
                for part in parts
            )

        def is_split(call: Form) -> bool:
            halved = [a for a in call.arguments if is_half(a) or is_half(self.resolved(a))]
            counts = any(a.text in ("+", "-") and a not in halved for a in call.arguments)
            return any(
                a.text != "%" or (a.right.variable in self.names and not counts) for a in halved
            )

        # An odd number that is made even is halved next.
        tests_parity = any(
            (form.text, form.right.text) in (("%", "2"), ("&", "1"))
            for branch in self.body.all("if")
            for form in branch.condition.all("binary")
        )
        return (any if tests_parity else all)(map(is_split, self.calls))

    def doubles(self) -> bool:
        """Whether its one changing parameter goes from `i` to the like of `2 * i + 1`."""
        if len(self.passed) != 1:
            return False
        ((name, arguments),) = self.passed.items()
        locals_ = {argument.variable for argument in arguments} - {""}
        copied = [value for target, value in self.body.assignments if target.variable in locals_]
        values = [self.resolved(v) for v in copied or arguments if v.variable != name]
        return bool(values) and all(
            any(t.text in ("*", "<<") and t.names == {name} for _, t in terms(v))
            for v in (value.left if value.text == "|" else value for value in values)
        )

    def is_nested(self, name: str) -> bool:
        """Whether each call gets a member of this parameter in its place."""

        def is_member(form: Form) -> bool:
            if form.kind == "name" and form.text in self.drawn:
                source = self.drawn[form.text]
                is_view = source.kind == "call" and not source.arguments
                return (source.receiver if is_view else source).variable == name
            return self._selects(form) and form.receiver.variable == name

        return all(is_member(self.resolved(form)) for form in self.passed[name])

    def _selects(self, form: Form) -> bool:
        """`a[i]` or `a.get(i)`"""
        dialect, arity = self.walker.dialect, len(form.arguments)
        is_getter = form.kind == "call" and dialect.gives(form.text, arity) == "element"
        return form.kind == "index" or (is_getter and not dialect.effect(form.text, arity))

    def descends(self) -> bool:
        """Whether each call is on a part of a linked structure or of nested containers."""

        def is_part(form: Form) -> bool:
            form = self.resolved(form)
            if form.kind == "name" and form.text in self.drawn:
                form = self.drawn[form.text]
            owner = form.base.receiver.text
            if form.kind == "call" and not form.arguments:  # An accessor.
                is_other = form.receiver.kind == "name" and owner not in self._own
                return is_other and not self.walker.dialect.lists(form.text)
            # A cell of the object's own table is a number that leads on, not a part of it.
            is_own = owner in (self._own if form.kind == "index" else self.walker.dialect.selves)
            return form.base.kind == "member" and not is_own

        def is_on_part(call: Form) -> bool:
            owner = call.receiver
            is_peer = owner.kind == "name" and owner.text not in self._own
            return is_peer or any(map(is_part, [*call.arguments, owner]))

        return any(map(self.is_nested, self.passed)) or all(map(is_on_part, self.calls))

    def compresses(self) -> bool:
        """`parent[x] = find(parent[x])`, or the same climb in a forest that is united by weight."""
        if not all(argument.kind == "index" for argument in self.arguments):
            return False
        tables = {argument.base.variable for argument in self.arguments}
        return unites_by_weight(self.walker.program, tables) or any(
            target.kind == "index" and value in self.calls
            for target, value in self.body.assignments
        )

    def follows_edges(self) -> bool:
        """Whether it goes to the neighbours of a parameter, as in `for v in graph[u]`."""
        loops, gives = self.body.all("loop"), self.walker.dialect.gives
        starts = {t.variable: value for loop in loops for t, value in loop.start.assignments}
        for name, forms in self.passed.items():
            for form in forms:
                member = self.resolved(form)
                source = self.drawn.get(member.base.variable)
                if self._selects(member) and self._selects(member.receiver):
                    source = source or member.receiver
                if member.kind == "index" and not source:
                    # `to[e]`, in a loop that starts at `e = first[u]`.
                    source = starts.get(member.at.variable)
                if source and source.kind in ("index", "call") and gives(source.text, 1) != "range":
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
        pieces = list(map(self.resolved, self.arguments))
        if len(self.passed) >= 2:
            # One call keeps the lower end and the other the upper, and a scan found the rest.
            scanned = self.motion.having(Move.STEP) - set(self.names)
            ends = [forms[0].variable for forms in self.passed.values() if len(forms) == 1]
            if len(ends) == len(self.passed) == 2 and scanned.issuperset(ends):
                return True
            return bool(pivots)
        if all(piece.kind == "gather" and piece.all("if") for piece in pieces):
            return bool(pieces)
        dealt = {argument.variable for argument in self.arguments} & self.motion.filled - {""}
        is_cut = bool(pivots) and all(piece.kind in ("slice", "gather") for piece in pieces)
        return len(dealt) == 2 or is_cut

    def marks(self) -> set[str]:
        """The tables that it tests and fills, and does not restore after a call."""
        tested = {name for branch in self.body.all("if") for name in branch.condition.names}
        place = {form: position for position, form in enumerate(self.body.within)}
        first, last = (
            min(map(place.__getitem__, self.calls)),
            max(map(place.__getitem__, self.calls)),
        )
        stores = [(t, v) for t, v in self.body.assignments if t.kind == "index"]
        early = {t.base.variable: v for t, v in stores if place[t] < first}
        restored = {
            name
            for t, v in stores
            if place[t] > last and (name := t.base.variable) in early
            if not self._is_later_colour(v, early[name])
        }
        tested |= {n for name in tested for n in self.definitions.get(name, Form("group")).names}
        filled = self.motion.having(Move.STORE, Move.PUSH) - self.motion.having(Move.POP)
        sized = {
            name
            for branch in self.body.all("if")
            for form in branch.condition.all("call")
            if len(form.arguments) + bool(form.receiver) == 1
            for name in form.names
        }
        return filled & tested - (restored - self.returned()) - sized

    def _is_later_colour(self, after: Form, before: Form) -> bool:
        """1 for a vertex that is entered, and 2 for one that is left."""
        if not {after.kind, before.kind} <= {"name", "number"}:
            return False
        return 0 < (self.walker.peek(before).exact or 0) < (self.walker.peek(after).exact or 0)

    def returned(self) -> set[str]:
        """The tables from which it answers."""
        values = [form.value for form in self.body.all("return")]
        values += [value.left for value in values if value.text in COMPARISONS]
        return {
            value.base.variable or value.receiver.variable
            for value in values
            if value.kind in ("index", "call")
        }


def _toggles(argument: Form) -> bool:
    """Whether it is one of a few values, such as `1 - turn` or a truth value."""
    if argument.text == "-":
        return argument.kind == "unary" or argument.left.kind == "number"
    return argument.kind in ("number", "literal") or argument.text in (*COMPARISONS, *_LOGICAL)
