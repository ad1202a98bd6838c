"""Follows calls into the program's own functions, with the sizes of their arguments."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form, TooLargeError
from assay_analyzers.complexity.growth import ONE, UNKNOWN, N
from assay_analyzers.complexity.ledger import Cost, costliest
from assay_analyzers.complexity.library import call_library, line
from assay_analyzers.complexity.recursion import recursion_of
from assay_analyzers.complexity.values import (
    Scope,
    Value,
    Variable,
    joined,
    number,
    of_type,
    tuple_of,
)

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_DEEPEST = 30


@dataclass(slots=True)
class Frame:
    function: Form
    result: Value | None = None
    base: int = 0
    """How many loops and recursions were running when its body began."""
    recursive_calls: list[Form] = field(default_factory=list)
    partial: Value = field(default_factory=Value)
    """What a recursive call is taken to return."""

    def give(self, value: Value) -> None:
        self.result = joined(self.result, value) if self.result else value


class Calls:
    def __init__(self, walker: "Walker") -> None:
        self._walker, self._program = walker, walker.program
        self.frames: list[Frame] = []
        self._extensible = {"object", "unknown"}
        """The kinds of value that can have methods of the program's."""
        if any(function["receiver"] for function in self._program.functions):
            self._extensible |= {"heap", "list"}
        self.costs: dict[Form, tuple[Cost, Cost]] = {}
        """The greatest time and space of each function, over its calls."""

    @property
    def body(self) -> Form:
        """The code that is running."""
        return self.frames[-1].function["body"] if self.frames else self._program.root

    def call(self, form: Form) -> Value:
        walker, owner = self._walker, form["receiver"]
        is_own = not owner or owner.text in (*walker.dialect.selves, *self._program.classes)
        is_module = owner.kind == "name" and not walker.variable(owner)
        receiver = None if is_own or is_module else walker.visit(owner)
        is_converter = form.text in walker.dialect.converters
        given = [walker.visit_record(argument, is_converter) for argument in form.arguments]
        if not owner and (variable := walker.scope.find(form.text)) and variable.value.function:
            function, scope = variable.value.function
            if function in self._program.inner or len(self._program.named[function.text]) < 2:
                return self.enter(function, scope, given)
        if is_own and form.text in self._program.classes:
            return self.construct(form.text, given)
        if is_own or (receiver and receiver.kind in self._extensible):
            caller = self._program.owners.get(self.frames[-1].function, "") if self.frames else ""
            class_name = receiver.class_name if receiver else owner.text or caller
            callee = self._program.overload(form.text, len(given), class_name)
            if callee and self._can_mean(form, callee, receiver):
                outer = Scope(walker.globals)
                for name in callee["receiver"].names:
                    outer.variables[name] = Variable(receiver or Value())
                return self.enter(callee, outer, given)
        if form["callee"]:
            return self.apply(walker.visit(form["callee"]), given)
        return call_library(walker, form, receiver, given)

    def _can_mean(self, call: Form, callee: Form, receiver: Value | None) -> bool:
        """A wrapper's call of the library method that it is named after is not recursion."""
        if call["receiver"] and self._program.stands_in(callee):
            self.costs[callee] = Cost(), Cost()
            return False
        if receiver is None:
            is_method = callee in self._program.owners
            return bool(call["receiver"]) or not (is_method and self._program.dialect.constructor)
        if receiver.class_name:
            return True
        is_running = any(frame.function is callee for frame in self.frames)
        return not is_running or any(f.recursive_calls for f in self.frames[-1:])

    def construct(self, name: str, given: list[Value]) -> Value:
        constructor = self._program.overload(
            self._program.dialect.constructor or name, len(given), name
        )
        is_running = any(frame.function is constructor for frame in self.frames)
        if constructor and self._program.owners.get(constructor) == name and not is_running:
            self.enter(constructor, self._walker.globals, given)
        return Value("object", class_name=name, born=self._walker.ledger.depth)

    def apply(self, function: Value, given: list[Value]) -> Value:
        return self.enter(*function.function, given) if function.function else Value()

    def enter(self, function: Form, outer: Scope, given: list[Value]) -> Value:
        """Parameters that are given nothing are inputs."""
        walker, ledger = self._walker, self._walker.ledger
        if running := next((frame for frame in self.frames if frame.function is function), None):
            if not running.recursive_calls:
                ledger.spend(UNKNOWN, f"mutual recursion of {function.text}, line {function.line}")
            return running.partial
        if self._program.reads_token(function):
            walker.reads += 1
            self.costs[function] = Cost(), Cost()
            is_number = walker.dialect.read_type(function["declared"].text)[0] in (
                "number",
                "small",
            )
            return number() if is_number else line(walker)
        if len(self.frames) > _DEEPEST:
            raise TooLargeError
        frame = Frame(function, recursive_calls=self._recursive_calls(function))
        caller, walker.scope = walker.scope, Scope(outer)
        for position, (name, parameter) in enumerate(self._program.parameters(function)):
            value = self._argument(parameter, given[position:])
            walker.scope.variables[name] = Variable(value, ledger.depth)
        self.frames.append(frame)
        with ledger.account() as account:
            if frame.recursive_calls:
                self._recur(frame)
            else:
                self._run(frame)
        self.frames.pop()
        walker.scope = caller
        time, space = self.costs.get(function, (Cost(), Cost()))
        self.costs[function] = (
            costliest(time, account.time),
            costliest(space, account.space(frame.result)),
        )
        return frame.result or Value()

    def _argument(self, parameter: Form, remaining: list[Value]) -> Value:
        if parameter.kind == "unary":
            if len(remaining) == 1 and remaining[0].kind == "list":
                return remaining[0]
            return tuple_of(remaining) if self.frames or remaining else Value("list")
        declared, default = parameter["declared"], parameter["value"]
        if remaining and not (remaining[0].kind == "unknown" and declared):
            return remaining[0]
        if not remaining and default and (self.frames or default.kind in ("map", "set", "call")):
            return self._walker.visit(default)
        return of_type(self._program.dialect, declared.text + parameter["suffix"].text)

    def _run(self, frame: Frame) -> None:
        walker, function = self._walker, frame.function
        frame.base = walker.ledger.depth
        motions, walker.motions = walker.motions, []
        for declaration in function["results"].listed:
            walker.visit(declaration)
        # What the caller unpacks is the line only if this does little but read it.
        unpacking = walker.unpacking
        walker.unpacking = unpacking and len(function["body"].listed) <= 2
        value = walker.visit(function["body"])
        walker.motions, walker.unpacking = motions, unpacking
        if not bool(function["body"].all("return")):
            frame.result = frame.result or value
        for declaration in function["results"].listed:
            for name in declaration["target"].listed:
                frame.give(walker.peek(name))

    def _recursive_calls(self, function: Form) -> list[Form]:
        arity = len(self._program.parameters(function))
        is_overloaded = len(self._program.named.get(function.text, ())) > 1
        is_method = function in self._program.owners or bool(function["receiver"])
        own = (
            *self._program.dialect.selves,
            self._program.owners.get(function),
            *function["receiver"].names,
        )

        def recurs(call: Form) -> bool:
            owner = call["receiver"]
            if is_overloaded and len(call.arguments) != arity:
                return False
            if not owner:
                return not (is_method and self._program.dialect.constructor)
            is_library = self._program.dialect.routine(call.text, len(call.arguments), "list")
            return is_method and (owner.text in own or (owner.kind == "member" and not is_library))

        calls = (c for c in function["body"].all("call") if c.text and c.text == function.text)
        return list(filter(recurs, calls))

    def _recur(self, frame: Frame) -> None:
        walker, ledger = self._walker, self._walker.ledger
        recursion = recursion_of(walker, frame.function, frame.recursive_calls)
        reason = recursion.calls.reason
        ledger.occupy(recursion.depth, f"depth of {reason}")
        ledger.occupy(recursion.kept, f"results of {reason}")
        with ledger.repeating(recursion.calls):
            for name, size in recursion.ranges.items():
                variable = walker.scope.variables[name]
                variable.set_at = ledger.depth
                if variable.value.kind in ("number", "unknown"):
                    variable.value = Value(variable.value.kind, size)
                elif not variable.value.size.grows:
                    variable.value = replace(variable.value, size=N)
            frame.partial = of_type(walker.dialect, frame.function["declared"].text)
            if frame.partial.element:
                frame.partial.size = N if recursion.calls.partitions else ONE
            self._run(frame)
        # What each call pushes and pops again is no longer than the recursion is deep.
        for name in recursion.stacks:
            if (stack := walker.named(name)) and stack.value.size.order > N.order:
                stack.value.size = N
