"""Which calls of a function are recursive, and what they pass."""

from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import LOOPS, Form
from assay_analyzers.complexity.growth import EXPONENTIAL, ONE, Growth, N, greatest
from assay_analyzers.complexity.motion import (
    COMPARISONS,
    Move,
    divides,
    midpoints,
    motion_in,
    terms,
)
from assay_analyzers.complexity.program import Program

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

MANY = 100
_LOGICAL = ("^", "not", "!", "and", "or", "&&", "||")


def _own_names(program: Program, function: Form) -> set[str | None]:
    """What a method calls its own object and its class."""
    return {*program.dialect.selves, program.owners.get(function), *function["receiver"].names}


def recursive_calls(program: Program, function: Form) -> list[Form]:
    """Its calls of itself, and of the functions that lead back to it."""
    body, partners = function["body"], program.partners(function)

    if not partners and all(call.text != function.text for call in body.all("call")):
        return []
    peers = {name for loop in body.all("each") for name in loop["target"].names}
    peers |= program.typed.get(program.owners.get(function, ""), set())

    def calls_itself(call: Form) -> bool:
        owner = call["receiver"]
        if len(program.named.get(function.text, ())) > 1:
            # With nothing to stop it, it can only be calling a namesake.
            has_arity = len(call.arguments) == len(program.parameters(function))
            if not has_arity or not body.all("if", *LOOPS):
                return False
        is_method = function in program.owners or bool(function["receiver"])
        if not owner:
            return not (is_method and program.dialect.constructor)
        is_own = owner.text in _own_names(program, function)
        is_library = program.dialect.routine(call.text, len(call.arguments), "list")
        is_peer = owner.kind == "member" or owner.variable in peers
        return is_method and (is_own or (is_peer and not is_library))

    return [
        call
        for call in body.all("call")
        if (call.text == function.text != "" and calls_itself(call))
        or (partners and program.callee(call, function) in partners)
    ]


def fan_out_of(form: Form, calls: set[Form]) -> int:
    """The most recursive calls on one path."""
    if calls.isdisjoint(form.all("call")):
        return 0
    if form.kind == "if":
        branches = (fan_out_of(form[role], calls) for role in ("then", "otherwise"))
        return fan_out_of(form["condition"], calls) + max(branches)
    if form.kind in LOOPS:
        return MANY
    total = most = int(form in calls)
    for child in form.children:
        made = fan_out_of(child, calls)
        most = max(most, total + made)
        if child.kind == "if" and (child["then"].listed or [child])[-1].kind == "return":
            made = fan_out_of(child["condition"], calls) + fan_out_of(child["otherwise"], calls)
        total += made if child.kind != "return" else 0
    return most


class Shape:
    """What the recursive calls of one function pass for its parameters."""

    def __init__(self, walker: "Walker", function: Form, calls: list[Form]) -> None:
        self.walker, self.body, self.calls = walker, function["body"], calls
        self.names = [name for name, _ in walker.program.parameters(function)]
        self._own = _own_names(walker.program, function)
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
                parts = [*argument.arguments]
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

    def doubles(self) -> bool:
        """Whether its one changing parameter goes from `i` to the like of `2 * i + 1`."""
        if len(self.passed) != 1:
            return False
        ((name, arguments),) = self.passed.items()
        locals_ = {argument.variable for argument in arguments} - {""}
        copied = [value for target, value in self.body.assignments if target.variable in locals_]
        values = [self.resolved(v) for v in copied or arguments if v.variable != name]
        return bool(values) and all(
            any(t.text in ("*", "<<") and t.names == {name} for _, t in terms(v)) for v in values
        )

    def is_nested(self, name: str) -> bool:
        """Whether each call gets a member of this parameter in its place."""

        def is_member(form: Form) -> bool:
            if form.kind == "name" and form.text in self.drawn:
                source = self.drawn[form.text]
                is_view = source.kind == "call" and not source.arguments
                return (source["receiver"] if is_view else source).variable == name
            return self._selects(form) and form["receiver"].variable == name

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
            form = form.base
            owner = form["receiver"]
            return form.kind == "member" and owner.text not in self.walker.dialect.selves

        def is_on_part(call: Form) -> bool:
            owner = call["receiver"]
            is_peer = owner.kind == "name" and owner.text not in self._own
            return is_peer or any(map(is_part, [*call.arguments, owner]))

        return any(map(self.is_nested, self.passed)) or all(map(is_on_part, self.calls))

    def compresses(self) -> bool:
        """`parent[x] = find(parent[x])`"""
        return all(argument.kind == "index" for argument in self.arguments) and any(
            target.kind == "index" and value in self.calls
            for target, value in self.body.assignments
        )

    def follows_edges(self) -> bool:
        """Whether it goes to the neighbours of a parameter, as in `for v in graph[u]`."""
        loops = self.body.all("loop")
        starts = {t.variable: value for loop in loops for t, value in loop["start"].assignments}
        for name, forms in self.passed.items():
            for form in forms:
                member = self.resolved(form)
                source = self.drawn.get(member.base.variable)
                if self._selects(member) and self._selects(member["receiver"]):
                    source = source or member["receiver"]
                if member.kind == "index" and not source:
                    # `to[e]`, in a loop that starts at `e = first[u]`.
                    source = starts.get(member["at"].variable)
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
