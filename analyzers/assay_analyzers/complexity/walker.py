"""Walks a program once with sizes in place of values, and charges what each step costs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from assay_analyzers.complexity.calls import Calls
from assay_analyzers.complexity.form import ABSENT, Form, TooLargeError
from assay_analyzers.complexity.growth import ONE, N, greatest, least
from assay_analyzers.complexity.ledger import Ledger, Repeat
from assay_analyzers.complexity.library import insert, read_field
from assay_analyzers.complexity.loops import each_repeat, span, while_repeat
from assay_analyzers.complexity.motion import Motion, Move, motion_in
from assay_analyzers.complexity.operators import literal, operate
from assay_analyzers.complexity.program import Program
from assay_analyzers.complexity.values import (
    KEYED,
    Scope,
    Value,
    Variable,
    joined,
    number,
    of_type,
    tuple_of,
    widest,
)

_MOST_STEPS = 40_000


class Walker:
    def __init__(self, program: Program) -> None:
        self.program, self.dialect = program, program.dialect
        self.ledger = Ledger()
        self.calls = Calls(self)
        # Fields are known by name alone, whichever object has them.
        self._fields = Scope()
        self.globals = self.scope = Scope(
            None if self.dialect.assignment_declares else self._fields
        )
        self.reads = 0
        """How many times the input has been read."""
        self.unpacking = False
        """A line that is read now holds a fixed number of words."""
        self._steps = self._branches = 0
        self.motions: list[Motion] = []
        self._gathered: list[Value] = []
        self._seen: dict[Form, Value] = {}

    def visit(self, form: Form) -> Value:
        self._steps += 1 + (self.ledger.depth + len(self.calls.frames)) // 3
        if self._steps > _MOST_STEPS:
            raise TooLargeError
        handler: Callable[[Form], Value | None] = getattr(self, f"_{form.kind}", self._group)
        value = self._seen[form] = handler(form) or number(ONE)
        return value

    def peek(self, form: Form) -> Value:
        """The value of an expression, at no charge."""
        if form.kind in ("name", "number"):
            return self.visit(form)
        if form.kind == "assign":
            return self.peek(form["target"])
        if form.kind == "call" and form.text in self.program.named:
            return self._seen.get(form) or Value()
        reads = self.reads
        with self.ledger.unrecorded():
            value = self.visit(form)
        self.reads = reads
        return value

    def named(self, name: str) -> Variable | None:
        return self.scope.find(name) or self._fields.find(name)

    def variable(self, form: Form) -> Variable | None:
        if form.kind == "member":
            return self._fields.find(form.text)
        return self.scope.find(form.text) if form.kind == "name" else None

    @contextmanager
    def reading_few(self, few: bool) -> Iterator[None]:
        before, self.unpacking = self.unpacking, self.unpacking or few
        yield
        self.unpacking = before

    def draw(self, container: Value) -> Value:
        """The member that the innermost loop takes from a container."""
        return self._occurrence(container.member(), self.ledger.driver(self.ledger.depth))

    def element_of(self, container: Value, at: Form) -> Value:
        depths = [v.set_at for name in at.names if (v := self.named(name))]
        driver = self.ledger.driver(max(depths, default=0) if at else self.ledger.depth)
        element = self._occurrence(container.item(), driver)
        if element.is_container and not element.origin and container.element:
            element.born = min(element.born, container.born)
            return replace(element, origin=element)
        return element

    def _occurrence(self, element: Value, driver: Repeat | None) -> Value:
        if element.fields:
            return tuple_of([self._occurrence(field, driver) for field in element.fields])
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
                self.store(item, fields[position] if fields else value.item(), declares)
        elif target.kind == "index":
            container, key = self.visit(target["receiver"]), self.visit(target["at"])
            if container.kind in KEYED:
                insert(self, container, key, value)
            elif container.kind != "unknown":
                (container.origin or container).hold(value)
            if value.kind == "object" and value.born and target["receiver"].kind == "member":
                self.ledger.occupy(self.ledger.rounds_since(0), f"new nodes, line {target.line}")
        elif target.variable:
            self._bind(target, value, declares)

    def _bind(self, target: Form, value: Value, declares: bool) -> None:
        scope = self._fields if target.kind == "member" else self.scope
        is_local = declares or self.dialect.assignment_declares
        variable = scope.variables.get(target.text) if is_local else scope.find(target.text)
        moves = self.motions[-1].moves.get(target.text, set()) if self.motions else set()
        advances = bool(moves) and Move.RESET not in moves
        if variable is None:
            depth = self.ledger.depth - (advances and Move.FOLLOW in moves)
            scope.variables[target.text] = Variable(value, depth)
            return
        may_be_skipped = self._branches or self.ledger.depth > variable.set_at
        keeps_old = not declares and (may_be_skipped or target.kind == "member")
        variable.value = joined(variable.value, value) if keeps_old else value
        variable.set_at = min(variable.set_at, self.ledger.depth) if advances else self.ledger.depth

    def _group(self, form: Form) -> Value | None:
        values = [self.visit(child) for child in form.children]
        return values[-1] if values else None

    def _name(self, form: Form) -> Value:
        variable = self.scope.find(form.text)
        if variable:
            return variable.value
        if function := self.program.overload(form.text, 0):
            return Value("function", ONE, function=(function, self.globals))
        return read_field(self, form, Value()) or Value()

    def _member(self, form: Form) -> Value:
        owner = self.visit(form["receiver"])
        if owner.kind != "object" and (field := read_field(self, form, owner)):
            return field
        if variable := self._fields.find(form.text):
            return variable.value
        driver = self.ledger.driver(self.ledger.depth)
        # The children of all the nodes of a tree are as many as the nodes.
        is_shared = driver and driver.visits and form["receiver"].text not in self.dialect.selves
        return Value(size=N.over(frozenset({driver.serial}))) if driver and is_shared else Value()

    def _number(self, form: Form) -> Value:
        return literal(form.text)

    def _text(self, form: Form) -> Value:
        return Value("text", ONE, born=self.ledger.depth)

    def _tuple(self, form: Form) -> Value:
        return tuple_of([self.visit(item) for item in form.items])

    def _list(self, form: Form) -> Value:
        values = [self.visit(item) for item in form.items]
        value = Value(form.kind, ONE, widest(values), fields=values or None)
        return self.ledger.make(value, f"{form.kind}, line {form.line}")

    _set = _map = _list

    def _gather(self, form: Form) -> Value:
        kind = {"[": "list", "{": "set"}.get(form.text, "view")
        result = Value(kind, ONE, born=self.ledger.depth)
        if kind != "view":
            self.ledger.make(result, f"comprehension, line {form.line}")
        self._gathered.append(result)
        outer, self.scope = self.scope, Scope(self.scope)
        self.visit(form["body"])
        self.scope = outer
        return self._gathered.pop()

    def _yield(self, form: Form) -> None:
        value = self.visit(form["value"])
        if self._gathered:
            result = self._gathered[-1]
            if form["value"].kind == "keyword":
                result.kind = "map"
                insert(self, result, self.peek(form["value"]["key"]), value)
            else:
                insert(self, result, value, value)
        elif self.calls.frames:
            self.calls.frames[-1].give(Value("view", self.ledger.rounds_since(0), value))

    def _keyword(self, form: Form) -> Value:
        self.visit(form["key"])
        return self.visit(form["value"])

    def _new(self, form: Form) -> Value:
        given = [self.visit(argument) for argument in form.arguments]
        if form["shape"]:
            array = self.visit(form["shape"])
            array.element = given[0].element or array.element
            return array
        spelling = form["declared"].text
        if (name := spelling.partition("<")[0]) in self.program.classes:
            return self.calls.construct(name, given)
        value = of_type(self.dialect, spelling, ONE)
        if not value.is_container:
            for task in (*given, *map(self._function, form["body"].all("function"))):
                self.calls.apply(task, [])
            return Value("object", born=self.ledger.depth)
        if value.element:
            value.element.born = self.ledger.depth
        if form["arguments"].kind == "list":
            value.element = given[0].element or value.element
        elif source := next((v for v in given if v.is_container), None):
            value.size, value.element = source.size, source.element
            cost = source.size.times(source.size.log() if value.kind == "sorted" else ONE)
            self.ledger.spend(cost, f"copy, line {form.line}")
        return self.ledger.make(value, f"{value.kind}, line {form.line}")

    def _array(self, form: Form) -> Value:
        value = of_type(self.dialect, form["declared"].text, ONE)
        if form["shape"]:
            value = self.peek(form["shape"])
        if form["length"].kind == "list":
            return self.visit(form["length"])
        for length in reversed(form["length"].listed):
            value.born = self.ledger.depth
            value = Value("list", self.visit(length).size, value)
        self.ledger.spend(value.footprint(), f"array, line {form.line}")
        return self.ledger.make(value, f"array, line {form.line}")

    def _index(self, form: Form) -> Value:
        with self.reading_few(form["at"].kind == "number"):
            container, key = self.visit(form["receiver"]), self.visit(form["at"])
        if container.kind == "sorted":
            self.ledger.spend(container.size.log(), f"look-up, line {form.line}")
        if container.kind == "map" and container.element and container.element.is_container:
            insert(self, container, key, None)
        return self.element_of(container, form["at"])

    def _slice(self, form: Form) -> Value:
        whole = self.visit(form["receiver"])
        start, stop = form["start"], form["stop"]
        size = whole.size
        if stop and stop.text != "-":
            size = least(size, span(self, start, stop))
        elif start.kind == "unary" and start.text == "-":
            size = least(size, self.peek(start).size)
        part = Value(
            whole.kind if whole.is_container else "list", size, whole.element, born=whole.born
        )
        if self.dialect.slices_copy:
            self.ledger.spend(size, f"slice, line {form.line}")
            part.is_copy = True
            self.ledger.make(part, f"slice, line {form.line}")
        return part

    def _unary(self, form: Form) -> Value:
        value = self.visit(form["value"])
        return number(ONE) if form.text in ("not", "!") else value

    def _binary(self, form: Form) -> Value:
        return operate(self.ledger, form, self.visit(form["left"]), self.visit(form["right"]))

    def _call(self, form: Form) -> Value:
        return self.calls.call(form)

    def _declare(self, form: Form) -> Value | None:
        if form["value"]:
            return self._assign(form)
        for target in form["target"].listed:
            if form["shape"]:
                value = self.visit(form["shape"])
            else:
                value = of_type(self.dialect, form["declared"].text, ONE)
                value.size = ONE if value.kind != "unknown" else N
                self.ledger.make(value, f"{target.text}, line {form.line}")
            self.store(target, value, declares=True)
        return None

    def _assign(self, form: Form) -> Value:
        target, source = form["target"], form["value"]
        if source.kind == "binary" and source["left"] is target:
            return self._update(target, source)
        if target.variable in self.program.buffers and source.kind == "array":
            return Value("list", ONE)
        is_record = target.kind == "name" and self.program.is_record(target.text, self.calls.body)
        with self.reading_few(is_record or len(target.items) > 1):
            value = self.visit(source)
        if source.kind == "slice" and source["receiver"].variable == target.variable != "":
            return value
        if value.kind == "unknown" and form["declared"]:
            value = replace(of_type(self.dialect, form["declared"].text), size=value.size)
        if len(target.items) > 1 and source.kind == "index" and not value.fields:
            value = (
                tuple_of([value, *(number(ONE) for _ in target.items[1:])])
                if self.dialect.ranges_give_index
                else value
            )
        self.store(target, value, declares=form.kind == "declare")
        return value

    def _update(self, target: Form, source: Form) -> Value:
        """`x += y` and the like, whose effect adds up over the rounds of a loop."""
        old, amount = self.visit(target), self.visit(source["right"])
        if source.text in ("+", "|") and old.is_container:
            self.ledger.grow(old, amount.footprint() if old.kind == "text" else amount.size)
            copies = old.kind == "text" and not self.dialect.appends_text_in_place
            cost = old.size if copies else amount.footprint()
            self.ledger.spend(cost, f"concatenation, line {source.line}")
            self.ledger.hold(old, f"{target.base.text}, line {source.line}")
            if old.kind != "text":
                old.hold(amount.item())
            return old
        value = operate(self.ledger, source, old, amount)
        if value.kind == "number" and source.text in ("+", "-", "*", "<<"):
            variable = self.variable(target)
            rounds = self.ledger.rounds_since(variable.set_at if variable else 0)
            if source.text in ("*", "<<"):
                rounds = N if self.ledger.depth else ONE
            value = number(greatest(old.size, least(greatest(rounds, value.size), N), amount.size))
        self.store(target, value)
        return value

    def _outer(self, form: Form) -> None:
        for name in form.names:
            variable = self.scope.find(name) or Variable(number(ONE))
            self.scope.variables[name] = variable
            self.globals.variables.setdefault(name, variable)

    def _if(self, form: Form) -> Value:
        self.visit(form["condition"])
        self._branches += 1
        value = joined(self._branch(form["then"]), self._branch(form["otherwise"]))
        self._branches -= 1
        return value

    def _branch(self, form: Form) -> Value:
        """A branch that ends by leaving loops is taken once, however many rounds they have."""
        last = (form.listed or [form])[-1].kind
        if not self.motions or last not in ("return", "break"):
            return self.visit(form)
        since = self.calls.frames[-1].base if self.calls.frames else 0
        left = self.ledger.loops_since(since if last == "return" else self.ledger.depth - 1)
        with self.ledger.repeating(Repeat(ONE.over(left), "")):
            return self.visit(form)

    def _return(self, form: Form) -> None:
        if form["value"] and self.calls.frames:
            self.calls.frames[-1].give(self.visit(form["value"]))

    def _function(self, form: Form) -> Value:
        value = Value("function", ONE, function=(form, self.scope))
        if form.text and form not in self.program.owners:
            self.scope.variables[form.text] = Variable(value)
        return value

    def _class(self, form: Form) -> None:
        outer = self.scope
        self.scope = self._fields if outer is self.globals else outer
        self.visit(form["body"])
        self.scope = outer

    def _each(self, form: Form) -> None:
        over = self.visit(form["over"])
        if over.is_copy and not form["over"].variable:
            self.ledger.release(over)
        motion = self.program.motion(form)
        with self._rounds(each_repeat(self, form, over, motion), motion):
            target, member = form["target"], self.draw(over)
            if self.dialect.ranges_give_index:
                index = member if over.kind in KEYED else number(over.size)
                item = self._occurrence(over.item(), self.ledger.driver(self.ledger.depth))
                member = tuple_of([index, item]) if target.items else index
            if member.kind == "unknown" and form["declared"]:
                member = replace(of_type(self.dialect, form["declared"].text), size=member.size)
            for name in target.names:
                self.scope.variables.pop(name, ABSENT)
            self.store(target, member, declares=True)
            self.visit(form["body"])

    def _loop(self, form: Form) -> None:
        self.visit(form["start"])
        motion = self.program.motion(form)
        repeat = while_repeat(self, form, motion)
        with self._rounds(repeat, motion):
            for name in motion.having(Move.STEP, Move.DOUBLE):
                if (variable := self.named(name)) and variable.value.kind == "number":
                    reach = N if Move.DOUBLE in motion.moves[name] else repeat.count
                    variable.value = number(greatest(variable.value.size, reach.over(frozenset())))
            for name in (
                motion_in(self.dialect, form["update"]).having(Move.STEP) & form["start"].names
            ):
                if variable := self.named(name):
                    variable.set_at = self.ledger.depth
            for role in ("condition", "body", "update"):
                self.visit(form[role])

    @contextmanager
    def _rounds(self, repeat: Repeat, motion: Motion) -> Iterator[None]:
        self.motions.append(motion)
        with self.ledger.repeating(repeat):
            # What the body resets, even at its end, starts anew in each round.
            for name in motion.having(Move.RESET):
                if variable := self.named(name):
                    variable.set_at = self.ledger.depth
            # A later round meets what the earlier ones added.
            for name in motion.filled:
                if (v := self.named(name)) and v.value.kind in ("list", "heap", "sorted"):
                    if v.set_at < self.ledger.depth:
                        self.ledger.grow(v.value)
            yield
        self.motions.pop()
