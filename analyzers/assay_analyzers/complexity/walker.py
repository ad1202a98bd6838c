"""Walks a program with sizes in place of values, and charges what each step costs."""

from dataclasses import replace

from assay_analyzers.complexity.calls import Calls
from assay_analyzers.complexity.expressions import EXPRESSIONS
from assay_analyzers.complexity.form import Form, TooLargeError
from assay_analyzers.complexity.growth import ONE, N, greatest
from assay_analyzers.complexity.ledger import Ledger, Repeat
from assay_analyzers.complexity.library import insert
from assay_analyzers.complexity.motion import Motion, Move
from assay_analyzers.complexity.program import Program
from assay_analyzers.complexity.statements import STATEMENTS
from assay_analyzers.complexity.values import (
    KEYED,
    Scope,
    Value,
    Variable,
    joined,
    number,
    tuple_of,
)

_MOST_STEPS = 40_000
_HANDLERS = EXPRESSIONS | STATEMENTS


class Walker:
    def __init__(self, program: Program) -> None:
        self.program, self.dialect = program, program.dialect
        self.ledger = Ledger()
        self.calls = Calls(self)
        # Fields are known by name alone, whichever object has them.
        self.fields = Scope()
        self.globals = self.scope = Scope(None if self.dialect.assignment_declares else self.fields)
        self.reads = 0
        """How many times the input has been read."""
        self.unpacking = False
        """A line that is read now holds a fixed number of words."""
        self._steps = 0
        self.branches = 0
        """How many conditions enclose this step."""
        self.motions: list[Motion] = []
        self.gathered: list[Value] = []
        """The results of the comprehensions that are running."""
        self._seen: dict[Form, Value] = {}

    def motion(self, loop: Form) -> Motion:
        self._steps += len(loop.compounds()) // 2
        return self.program.motion(loop)

    def visit(self, form: Form) -> Value:
        self._steps += 1
        kind = form.kind
        if kind == "name" and (variable := self.scope.find(form.text)):
            return variable.value
        self._steps += (self.ledger.depth + len(self.calls.frames)) // 2
        if self._steps > _MOST_STEPS:
            raise TooLargeError
        value = _HANDLERS.get(kind, _group)(self, form) or number(ONE)
        if kind == "call":
            self._seen[form] = value
        return value

    def peek(self, form: Form) -> Value:
        """The value of an expression, at no charge."""
        if form.kind in ("name", "number"):
            return self.visit(form)
        if form.kind == "assign":
            return self.peek(form.target)
        if form.kind == "call" and form.text in self.program.named:
            return self._seen.get(form) or Value()
        reads = self.reads
        with self.ledger.unrecorded():
            value = self.visit(form)
        self.reads = reads
        return value

    def named(self, name: str) -> Variable | None:
        return self.scope.find(name) or self.fields.find(name)

    def variable(self, form: Form) -> Variable | None:
        if form.kind == "member":
            return self.fields.find(form.text)
        return self.scope.find(form.text) if form.kind == "name" else None

    def visit_record(self, form: Form, is_record: bool) -> Value:
        """If it is a record, a line that it reads has a fixed number of words."""
        before, self.unpacking = self.unpacking, self.unpacking or is_record
        value = self.visit(form)
        self.unpacking = before
        return value

    def draw(self, container: Value) -> Value:
        """The member that the innermost loop takes from a container."""
        return self.occurrence(container.member(), self.ledger.driver(self.ledger.depth))

    def element_of(self, container: Value, at: Form) -> Value:
        if (element := container.item()).kind == "number":
            return element
        depths = [v.set_at for name in at.names if (v := self.named(name))]
        driver = self.ledger.driver(max(depths, default=0) if at else self.ledger.depth)
        element = self.occurrence(element, driver)
        if element.is_container and not element.origin and container.element:
            element.born = min(element.born, container.born)
            return replace(element, origin=element)
        return element

    def occurrence(self, element: Value, driver: Repeat | None) -> Value:
        """Rows that share a total, as adjacency lists do, cost it once over the driving loop."""
        if element.kind == "tuple" and element.fields:
            return tuple_of([self.occurrence(field, driver) for field in element.fields])
        is_shared = element.ragged or element.size.spread or (driver and driver.visits)
        if driver and is_shared and element.kind != "number":
            return replace(
                element, size=element.size.over(frozenset({driver.serial})), origin=element
            )
        return element

    def store(self, target: Form, value: Value, declares: bool = False) -> None:
        if target.kind in ("tuple", "group", "list"):
            fields = value.fields if len(value.fields or ()) == len(target.items) else None
            for position, item in enumerate(target.items):
                if item.text == "*":
                    self.ledger.spend(value.size, f"copy, line {item.line}")
                self.store(item, fields[position] if fields else value.item(), declares)
        elif target.kind == "index":
            container, key = self.visit(target.receiver), self.visit(target.at)
            if container.kind in KEYED:
                insert(self, container, key, value)
            elif container.kind != "unknown":
                (container.origin or container).hold(value)
            if value.kind == "object" and value.born and target.receiver.kind == "member":
                self.ledger.occupy(self.ledger.rounds_since(0), f"new nodes, line {target.line}")
        elif target.kind == "unary":
            self.store(target.value, Value("list", N, value) if target.text == "*" else value)
        elif target.variable:
            self._bind(target, value, declares)

    def _bind(self, target: Form, value: Value, declares: bool) -> None:
        scope = self.fields if target.kind == "member" else self.scope
        is_local = declares or self.dialect.assignment_declares
        variable = scope.variables.get(target.text) if is_local else scope.find(target.text)
        moves = self.motions[-1].moves.get(target.text, set()) if self.motions else set()
        advances = bool(moves) and Move.RESET not in moves
        if variable is None:
            depth = self.ledger.depth - (advances and Move.FOLLOW in moves)
            scope.variables[target.text] = Variable(value, depth)
            return
        may_be_skipped = self.branches or self.ledger.depth > variable.set_at
        keeps_old = not declares and (may_be_skipped or target.kind == "member")
        variable.value = joined(variable.value, value) if keeps_old else value
        variable.set_at = min(variable.set_at, self.ledger.depth) if advances else self.ledger.depth

    def assume_used(self) -> None:
        """A method may find its object as earlier calls left it, with its containers full."""
        bodies = [function.body for function in self.program.functions]
        motion = self.program.motion(Form("group", items=bodies))
        for name in motion.having(Move.PUSH, Move.STORE, Move.STEP):
            field = self.fields.find(name)
            if field and field.value.kind == "number":
                field.value = number()
            elif field and (name in motion.filled or field.value.kind in KEYED):
                field.value.size = greatest(field.value.size, N)


def _group(walker: Walker, form: Form) -> Value | None:
    value = None
    for child in form.children:
        value = walker.visit(child)
    return value
