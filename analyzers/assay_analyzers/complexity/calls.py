"""Follows calls into the program's own functions, with the sizes of their arguments."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form, TooLargeError
from assay_analyzers.complexity.growth import ONE, UNKNOWN, N
from assay_analyzers.complexity.ledger import Cost, costliest
from assay_analyzers.complexity.library import call_library
from assay_analyzers.complexity.recursion import recursion_of
from assay_analyzers.complexity.results import line
from assay_analyzers.complexity.self_calls import recursive_calls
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
        if any(function.receiver for function in self._program.functions):
            self._extensible |= {"heap", "list"}
        self.costs: dict[Form, tuple[Cost, Cost]] = {}
        """The greatest time and space of each function, over its calls."""

    @property
    def body(self) -> Form:
        """The code that is running."""
        return self.frames[-1].function.body if self.frames else self._program.root

    @property
    def _class_name(self) -> str:
        return self._program.owners.get(self.frames[-1].function, "") if self.frames else ""

    def call(self, form: Form) -> Value:
        walker, owner = self._walker, form.receiver
        if walker.dialect.effect(form.text, len(form.arguments)) == "buffer":
            return Value()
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
            class_name = receiver.class_name if receiver else owner.text or self._class_name
            frame = self.frames[-1] if self.frames else None
            caller = frame.function if frame and form not in frame.recursive_calls else None
            callee = self._program.overload(form.text, len(given), class_name, caller)
            if frame and not caller:
                callee = frame.function if form.text == frame.function.text else callee
            if callee and self._can_mean(form, callee, receiver):
                outer = Scope(walker.globals)
                for name in callee.receiver.names:
                    outer.variables[name] = Variable(receiver or Value())
                return self.enter(callee, outer, given)
        if form.callee:
            return self.apply(walker.visit(form.callee), given)
        return call_library(walker, form, receiver, given)

    def _can_mean(self, call: Form, callee: Form, receiver: Value | None) -> bool:
        """A wrapper's call of the library method that it is named after is not recursion."""
        if call.receiver and self._program.stands_in(callee):
            self.costs[callee] = Cost(), Cost()
            return False
        if receiver is None:
            is_method = callee in self._program.owners
            return bool(call.receiver) or not (is_method and self._program.dialect.constructor)
        if receiver.class_name:
            return True
        is_sibling = self._program.owners.get(callee) == self._class_name
        if is_sibling and call.receiver.kind == "name" and self._program.dialect.lists(call.text):
            return False
        is_running = any(frame.function is callee for frame in self.frames)
        return not is_running or any(f.recursive_calls for f in self.frames[-1:])

    def construct(self, name: str, given: list[Value]) -> Value:
        constructor = self._program.overload(
            self._program.dialect.constructor or name, len(given), name
        )
        is_running = any(frame.function is constructor for frame in self.frames)
        if constructor and self._program.owners.get(constructor) == name and not is_running:
            is_free = self._program.sets_up_reader(constructor)
            with self._walker.ledger.unrecorded() if is_free else nullcontext():
                self.enter(constructor, self._walker.globals, given)
        return Value("object", class_name=name, born=self._walker.ledger.depth)

    def apply(self, function: Value, given: list[Value]) -> Value:
        return self.enter(*function.function, given) if function.function else Value()

    def enter(self, function: Form, outer: Scope, given: list[Value]) -> Value:
        """Parameters that are given nothing are inputs."""
        walker, ledger = self._walker, self._walker.ledger
        if running := next((frame for frame in self.frames if frame.function is function), None):
            if not running.recursive_calls:
                ledger.spend(
                    UNKNOWN, f"indirect recursion of {function.text}, line {function.line}"
                )
            return running.partial
        if self._program.reads_token(function):
            walker.reads += 1
            self.costs[function] = Cost(), Cost()
            named = function.results.listed
            kind, _ = walker.dialect.read_type((named[0] if named else function).declared.text)
            return number() if kind in ("number", "small") else line(walker)
        if len(self.frames) > _DEEPEST:
            raise TooLargeError
        # The first function of a cycle counts the calls of them all.
        partners = self._program.partners(function)
        is_counted = any(frame.function in partners for frame in self.frames)
        frame = Frame(function, recursive_calls=recursive_calls(self._program, function))
        caller, walker.scope = walker.scope, Scope(outer)
        for position, (name, parameter) in enumerate(self._program.parameters(function)):
            value = self._argument(parameter, given[position:])
            walker.scope.variables[name] = Variable(value, ledger.depth)
        self.frames.append(frame)
        with ledger.account() as account:
            if frame.recursive_calls and not is_counted:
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
        declared, default = parameter.declared, parameter.value
        if remaining and not (remaining[0].kind == "unknown" and declared):
            return remaining[0]
        if not remaining and default and (self.frames or default.kind in ("map", "set", "call")):
            return self._walker.visit(default)
        return of_type(self._program.dialect, declared.text + parameter.suffix.text)

    def _run(self, frame: Frame) -> None:
        walker, function = self._walker, frame.function
        frame.base = walker.ledger.depth
        motions, walker.motions = walker.motions, []
        for declaration in function.results.listed:
            walker.visit(declaration)
        # What the caller unpacks is the line only if this does little but read it.
        unpacking = walker.unpacking
        walker.unpacking = unpacking and len(function.body.listed) <= 2
        value = walker.visit(function.body)
        walker.motions, walker.unpacking = motions, unpacking
        if not function.body.all("return"):
            frame.result = frame.result or value
        for declaration in function.results.listed:
            for name in declaration.target.listed:
                frame.give(walker.peek(name))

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
                if name in recursion.nested:
                    share = N.over(frozenset({recursion.calls.serial}))
                    variable.value = replace(variable.value, size=share)
                elif variable.value.kind in ("number", "unknown"):
                    variable.value = Value(variable.value.kind, size)
                elif not variable.value.size.grows:
                    variable.value = replace(variable.value, size=N)
            frame.partial = of_type(walker.dialect, frame.function.declared.text)
            if frame.partial.element:
                frame.partial.size = N if recursion.calls.partitions else ONE
            self._run(frame)
        # What each call pushes and pops again is no longer than the recursion is deep.
        for name in recursion.stacks:
            if (stack := walker.named(name)) and stack.value.size.order > N.order:
                stack.value.size = N
