"""The functions of a program, and what each can reach."""

from collections import defaultdict
from functools import cached_property

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import LOOPS, Form, TooLargeError
from assay_analyzers.complexity.formulas import expanded, formula_of
from assay_analyzers.complexity.motion import Motion, motion_in, records, uses

_MOST_FUNCTIONS = 500
_MOST_NAMESAKES = 50
_MOST_INPUTS = 4
_MOST_READER_ASSIGNMENTS = 16


class Program:
    def __init__(self, root: Form, dialect: Dialect) -> None:
        self.root, self.dialect = root, dialect
        self.functions: list[Form] = []
        self.named: defaultdict[str, list[Form]] = defaultdict(list)
        self.owners: dict[Form, str] = {}
        self.inner: set[Form] = set()
        self.classes: set[str] = set()
        self.typed: dict[str, set[str]] = {}
        """The variables that are declared with each type."""
        self._data: set[str] = set()
        self._aliases: dict[str, str] = {}
        """The library's name for `read`, after `read = sys.stdin.readline`."""
        self._inputs: dict[Form, dict[str, int]] = {}
        self._parameters: dict[Form, list[tuple[str, Form]]] = {}
        self._partners: dict[Form, set[Form]] = {}
        self._callees: dict[Form, set[Form]] = {}
        self._reaches: dict[Form, set[Form]] = {}
        self._records: dict[Form, set[str]] = {}
        self._motions: dict[Form, Motion] = {}
        self._call_effects: dict[str, set[str]] = {}
        self._effects: dict[Form, set[str]] = {}
        self._survey(root, inner=False)
        namesakes = max(map(len, self.named.values()), default=0)
        if len(self.functions) > _MOST_FUNCTIONS or namesakes > _MOST_NAMESAKES:
            raise TooLargeError
        bodies = [root, *(function.body for function in self.functions)]
        for body in bodies if self._aliases else ():
            for call in body.all("call"):
                if not call.receiver and call.text not in self.named:
                    call.text = self._aliases.get(call.text, call.text)
        self._formulas = {
            function.text: formula
            for function in self.functions
            if (formula := formula_of(function, [name for name, _ in self.parameters(function)]))
        }
        self.buffers = {
            argument.variable
            for body in bodies
            for call in body.all("call")
            if dialect.effect(call.text, len(call.arguments)) in ("read", "buffer")
            for argument in call.arguments
        } - {""}
        """The arrays through which a reader passes the input."""

    def _survey(self, body: Form, inner: bool) -> None:
        if body.kind == "function":  # A lambda that gives a lambda.
            body = Form("group", items=[body])
        for target, value in body.assignments:
            self._data.add(target.variable)
            if value.kind == "function" and not value.text:
                value.text = target.variable
            elif target.kind == "name" and self.dialect.lists(value.variable):
                self._aliases[target.variable] = value.variable
        for declaration in body.all("declare"):
            if (spelling := declaration.declared.text) and (name := declaration.target.text):
                self.typed.setdefault(spelling, set()).add(name)
        for owner in body.all("class"):
            self.classes.add(owner.text)
            self.owners |= dict.fromkeys(owner.all("function"), owner.text)
        for function in body.all("function"):
            if function.text:
                self.functions.append(function)
                self.named[function.text].append(function)
            if inner:
                self.inner.add(function)
            self._survey(function.body, inner=True)

    def motion(self, form: Form) -> Motion:
        """In one round of a loop, one call of a function, or any other code."""
        if form not in self._motions:
            code = form.body if form.kind == "function" else form
            if form.kind in LOOPS:
                parts = [part for part in (form.condition, form.body, form.update) if part]
                code = Form("group", items=parts) if parts[1:] else form.body
            assigned = code.assignments
            if self._formulas:
                assigned = [(target, expanded(value, self._formulas)) for target, value in assigned]
            self._motions[form] = motion_in(self.dialect, code, assigned)
        return self._motions[form]

    def is_record(self, name: str, body: Form) -> bool:
        if body not in self._records:
            self._records[body] = records(self.dialect, body)
        return name in self._records[body]

    def inputs(self, body: Form) -> dict[str, int]:
        """The first variables that it reads or derives from what it read, and their uses."""
        if body not in self._inputs:
            found = self._inputs[body] = {}
            counts = uses(body)
            for target, value in body.assignments:
                is_input = "read" in self.effects(value) or not value.names.isdisjoint(found)
                if target.variable and is_input and len(found) < _MOST_INPUTS:
                    found[target.variable] = counts[target.variable]
        return self._inputs[body]

    def parameters(self, function: Form) -> list[tuple[str, Form]]:
        """Each name with its declaration, but for the method's own object."""
        if function not in self._parameters:
            self._parameters[function] = [
                (target.text, parameter)
                for parameter in function.parameters.listed
                for target in (parameter.target or parameter.value or parameter).listed
                if target.text not in self.dialect.selves
            ]
        return self._parameters[function]

    def overload(
        self, name: str, arity: int, owner: str = "", caller: Form | None = None
    ) -> Form | None:
        """The function or method that a call most likely means."""
        if name not in self.named:
            return None

        def fitness(function: Form) -> tuple[bool, ...]:
            is_owned = self.owners.get(function, "") == owner
            return is_owned, len(self.parameters(function)) == arity, function is not caller

        outer = [function for function in self.named[name] if function not in self.inner]
        return max(outer, key=fitness, default=None)

    def callee(self, call: Form, caller: Form) -> Form | None:
        """The other function that a call means, if it is not made on another object."""
        owner, namesakes = call.receiver, self.named.get(call.text)
        if not namesakes or call.text == caller.text:
            return None
        if owner and owner.text not in (*self.dialect.selves, *caller.receiver.names):
            return None
        return namesakes[0] if len(namesakes) == 1 and not self.stands_in(namesakes[0]) else None

    def partners(self, function: Form) -> set[Form]:
        """The other functions that it leads to, and that lead back to it."""
        if function not in self._partners:
            reached = self._reach(function)
            others = reached - {function} if function in reached else ()
            self._partners[function] = {f for f in others if function in self._reach(f)}
        return self._partners[function]

    def _reach(self, start: Form) -> set[Form]:
        if start not in self._reaches:
            reached, waiting = self._reaches.setdefault(start, set()), [start]
            while waiting:
                if (caller := waiting.pop()) not in self._callees:
                    callees = (self.callee(call, caller) for call in caller.body.all("call"))
                    self._callees[caller] = set(filter(None, callees))
                waiting += self._callees[caller] - reached
                reached |= self._callees[caller]
        return self._reaches[start]

    def effects(self, form: Form) -> set[str]:
        """`read`, `write`, `loop` and the like, for a form and all that it calls."""
        if form in self._effects:
            return self._effects[form]
        found = self._effects[form] = {"loop"} if form.any_of(*LOOPS) else set()
        for inner in form.all("function"):
            if inner is not form and (not inner.text or inner.text in self.dialect.starts):
                found |= self.effects(inner.body)
        if any(self.dialect.is_stream(loop.over.text) for loop in form.all("each")):
            found.add("read")
        for made in form.all("new"):
            for constructor in self.named.get(made.declared.text, ()):
                found |= self.effects(constructor.body)
        for call in form.all("call"):
            own = () if call.receiver else self.named.get(call.text, ())
            if not own or any(map(self.stands_in, own)):
                effect = self.dialect.effect(call.text, len(call.arguments))
                found.add("read" if effect == "scan" else effect)
            found |= self._effects_of_calling(call.text)
        return found

    def _effects_of_calling(self, name: str) -> set[str]:
        if name not in self._call_effects:
            found = self._call_effects[name] = set()
            for callee in self.named.get(name, ()):
                if self.reads_token(callee):
                    found.add("read")
                elif not self.stands_in(callee):
                    found |= self.effects(callee.body)
        return self._call_effects[name]

    def reads_token(self, function: Form) -> bool:
        """Whether it only refills a buffer or gathers characters, as a fast reader does."""
        body = function.body
        if self.parameters(function) or body.all("array"):
            return False
        is_number = self.dialect.read_type(function.declared.text)[0] == "number"
        if not all(
            is_number and self.dialect.gives(loop.over.text, 0) == "line"
            for loop in body.all("each")
        ):
            return False
        effects = self.effects(body)
        return (
            "read" in effects
            and "write" not in effects
            and any(form.value or function.results for form in body.all("return"))
            and bool(body.any_of("if", *LOOPS))
            and not any(loop.start and loop.condition for loop in body.all("loop"))
            and len(body.any_of("declare", "assign")) <= _MOST_READER_ASSIGNMENTS
        )

    def stands_in(self, function: Form) -> bool:
        """Whether it is the program's own version of a library's reader or writer."""
        effect = self.dialect.effect(function.text, len(self.parameters(function)))
        if effect == "read" and bool(function.body.any_of("array", "each")):
            return False
        return effect in ("read", "write") and effect in self.effects(function.body)

    def sets_up_reader(self, constructor: Form) -> bool:
        """Whether it does no more than prepare a class that stands in for the library's reader."""
        is_plain = self.effects(constructor.body).isdisjoint(("loop", "read", "write"))
        return is_plain and self.owners[constructor] in self._stand_in_classes

    @cached_property
    def _stand_in_classes(self) -> set[str]:
        return {owner for method, owner in self.owners.items() if self.stands_in(method)}

    def uncalled(self, besides: list[Form]) -> list[Form]:
        """The outer functions that no function mentions, other than themselves and `besides`."""
        outer = [function for function in self.functions if function not in self.inner]
        if len(outer) < 2:
            return outer
        mentioned = {
            form.text
            for function in self.functions
            if function not in besides
            for form in function.body.within
            if form.text in self.named and form.text != function.text
            if form.kind == "call" or (form.kind == "name" and form.text not in self._data)
        }
        return [function for function in outer if function.text not in mentioned] or outer
