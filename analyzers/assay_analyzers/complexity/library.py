"""Applies the table of library calls: their costs, their effects and their results."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.dialect import Routine
from assay_analyzers.complexity.form import ABSENT, Form
from assay_analyzers.complexity.growth import ONE, Growth, N, greatest, least
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.loops import span, strided
from assay_analyzers.complexity.operators import magnitude
from assay_analyzers.complexity.values import KEYED, Value, number, of_type, tuple_of, widest

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_UNLISTED = Routine("", gives="unknown")
_COSTS: dict[str, Callable[[Growth], Growth]] = {
    "1": lambda size: ONE,
    "log": Growth.log,
    "n": lambda size: size,
    "nlogn": lambda size: size.times(size.log()),
}


@dataclass(slots=True)
class Call:
    walker: "Walker"
    form: Form
    subject: Value
    others: list[Value]
    """The arguments besides the subject."""
    mapped: Value | None = None
    """What a function among the arguments returned."""

    @property
    def operands(self) -> list[Value]:
        return [self.subject, *self.others]

    @property
    def reason(self) -> str:
        return f"{self.form.text}, line {self.form.line}"

    def make(self, kind: str, size: Growth, element: Value | None = None) -> Value:
        return self.walker.ledger.make(Value(kind, size, element), self.reason)


def call_library(walker: "Walker", form: Form, receiver: Value | None, given: list[Value]) -> Value:
    """A call that is not in the table takes constant time."""
    functions = [value for value in given if value.function]
    operands = [value for value in given if not value.function]
    name = walker.program.library_name(form.text)
    subject = receiver or next(iter(operands), None) or number(ONE)
    routine = walker.dialect.routine(name, len(given), subject.kind) or _UNLISTED
    if routine.subject and not receiver and len(given) > abs(routine.subject):
        subject = given[routine.subject]
    others = list(operands)
    if subject in others and not receiver:
        others.remove(subject)
    if routine.does == "push" and any(argument.text == "..." for argument in form.arguments):
        routine = replace(routine, does="extend", time="n")
    call = Call(walker, form, subject, others)
    if routine.does == "push":
        _affect(call, routine.does)
    if routine.gives == "text" and others and others[-1].is_container:
        size = greatest(subject.size, others[-1].footprint())
    else:
        size = others[-1].size if routine.does == "extend" and others else subject.size
    time = _COSTS[routine.time](size)
    if time.grows:
        walker.ledger.spend(time, call.reason)
    for function in functions:
        with walker.ledger.repeating(
            Repeat(size if routine.gives == "view" else time, call.reason)
        ):
            call.mapped = walker.calls.apply(function, [walker.draw(subject)] * 2)
    if routine.space != "1":
        walker.ledger.occupy(_COSTS[routine.space](size), call.reason)
    if routine.does != "push":
        _affect(call, routine.does)
    return RESULTS[routine.gives](call)


def insert(walker: "Walker", container: Value, key: Value | None, element: Value | None) -> None:
    """A set or a map has no more entries than there are keys, such as letters."""
    target = container.origin or container
    if key and container.kind in KEYED:
        target.key = widest([key, target.key or key])
    if not (key and container.kind in KEYED and _is_few(key)):
        walker.ledger.grow(container)
    if element:
        target.hold(element)


def _is_few(key: Value) -> bool:
    if key.kind == "tuple" and key.fields:
        return all(map(_is_few, key.fields))
    return not key.size.grows and key.kind in ("number", "text")


def _affect(call: Call, effect: str) -> None:
    walker, subject, others = call.walker, call.subject, call.others
    if effect == "push" and others:
        if subject.kind == "object" and not subject.class_name:
            subject.kind, subject.size = "heap", ONE
            walker.ledger.hold(subject, call.reason)
        if subject.kind == "text":
            walker.ledger.grow(subject, others[-1].footprint())
        else:
            insert(walker, subject, others[-1], others[-1])
    elif effect == "put" and others:
        insert(walker, subject, others[0], others[-1] if others[1:] else call.mapped)
    elif effect == "extend" and others:
        walker.ledger.grow(subject, others[-1].size)
        subject.hold(others[-1].item())
    elif effect == "fill":
        if call.mapped:
            call.mapped.born = subject.born
            subject.hold(call.mapped)
        subject.born = walker.ledger.depth
    elif effect == "read":
        walker.reads += 1
    elif effect == "scan":
        for argument in call.form.arguments:
            if argument.text == "&":
                walker.reads += 1
                target = argument["value"]
                is_text = walker.peek(target).kind == "text"
                walker.store(target, line(walker) if is_text else number())


def line(walker: "Walker") -> Value:
    """The lines that a loop reads add up to the input."""
    if walker.unpacking:
        return Value("text", ONE)
    loops = walker.ledger.loops_since(0)
    return Value("text", N.over(loops), ragged=bool(loops), born=walker.ledger.depth)


def read_field(walker: "Walker", form: Form, owner: Value) -> Value | None:
    """A field that the library defines, such as an array's length."""
    routine = walker.dialect.routine(f".{form.text}", 0, "any")
    return RESULTS[routine.gives](Call(walker, form, owner, [])) if routine else None


def _stream(call: Call) -> Value:
    return Value("view", N, Value("text", ragged=True))


def _range(call: Call) -> Value:
    bounds = call.form.arguments
    start, stop, stride = [*([ABSENT] if len(bounds) < 2 else []), *bounds, ABSENT, ABSENT][:3]
    if stride.text == "-":
        start, stop = stop, start
    count = strided(call.walker, span(call.walker, start, stop), stride)
    largest = greatest(*(value.size for value in call.operands[:2]))
    return Value("view", count, number(largest))


def _copy(kind: str) -> Callable[[Call], Value]:
    def copy(call: Call) -> Value:
        source = call.subject
        if not source.is_container and source.kind != "unknown":
            return call.make(kind, ONE, call.mapped)
        member = source.member()
        size = ONE if kind in ("set", "map") and _is_few(member) else source.size
        result = call.make(kind, size, number() if kind == "map" else member)
        result.key = member if kind in KEYED else None
        return result

    return copy


def _table(call: Call) -> Value:
    """A map whose missing entries are made by its argument."""
    factory = next(iter(call.form.arguments), ABSENT)
    element = call.mapped or of_type(call.walker.dialect, factory.text, ONE)
    element.born = call.walker.ledger.depth
    return call.make("map", ONE, element if element.is_container else number())


def _text(call: Call) -> Value:
    if call.subject.kind in ("number", "unknown") and not call.others:
        return Value("text", call.subject.size.log(), born=call.walker.ledger.depth)
    return call.make("text", greatest(*(value.footprint() for value in call.operands)))


def _part(call: Call) -> Value:
    bounds = call.form.arguments[-len(call.others) :]
    size = span(call.walker, *bounds) if len(bounds) == 2 else call.subject.size
    if call.subject.size.spread:
        size = least(size, call.subject.size)
    call.walker.ledger.spend(size, call.reason)
    return call.make(call.subject.kind, size, call.subject.element)


def _sized(call: Call) -> Value:
    """`make(type, length)` and `copyOf(array, length)`."""
    first = next(iter(call.form.arguments), ABSENT)
    value = of_type(call.walker.dialect, first.text, ONE) if first.kind == "type" else Value("list")
    if value.element:
        value.element.born = call.walker.ledger.depth
    if value.kind != "map":
        lengths = call.form.arguments[1:2]
        value.size = call.walker.peek(lengths[0]).size if lengths else ONE
        value.kind = "list"
        call.walker.ledger.spend(value.size, call.reason)
    return call.walker.ledger.make(value, call.reason)


def _choices(call: Call) -> Value:
    """Tuples of a fixed length are polynomially many."""
    width = call.others[-1].exact if call.others else None
    size = call.subject.size
    call.walker.ledger.occupy(ONE if width else size, call.reason)
    count = Growth(size.beyond, size.power * width) if width else size.exponential()
    return Value("view", count, Value("tuple", ONE if width else size, call.subject.member()))


def _product(call: Call) -> Value:
    if any(argument.kind == "keyword" for argument in call.form.arguments):
        repeats = call.walker.peek(call.form.arguments[-1])
        call.others = [repeats]
        return _choices(call) if repeats.exact else Value("view", repeats.size.exponential())
    count = ONE
    for operand in call.operands:
        count = count.times(operand.size)
    return Value("view", count, tuple_of([operand.member() for operand in call.operands]))


def _view(call: Call, element: Value) -> Value:
    return Value("view", call.subject.size, element)


def _element(call: Call) -> Value:
    return call.walker.element_of(call.subject, next(iter(call.form.arguments), ABSENT))


def _words(call: Call) -> Value:
    # However few the words of a line, each can be long.
    is_record = call.walker.unpacking
    length = N.over(call.walker.ledger.loops_since(0)) if is_record else call.subject.size
    word = Value("text", length, ragged=True, is_input=is_record)
    return call.make("list", call.subject.size, word)


def _clone(call: Call) -> Value:
    clone = replace(call.subject, origin=None, is_input=False, is_copy=True)
    return call.walker.ledger.make(clone, call.reason)


def _converted(call: Call) -> Value:
    """`map(int, words)` gives numbers, whatever the words' length."""
    by_name = len(call.form.arguments) > 1 and not call.mapped
    return _view(call, call.mapped or (number() if by_name else call.subject.member()))


RESULTS: dict[str, Callable[[Call], Value]] = {
    "unknown": lambda call: Value(),
    "number": lambda call: number(),
    "small": lambda call: number(ONE),
    "size": lambda call: number(call.subject.size),
    "parsed": lambda call: number(call.subject.size if call.subject.kind == "number" else N),
    "least": lambda call: number(least(*(value.size for value in call.operands))),
    "greatest": lambda call: number(greatest(*(value.size for value in call.operands))),
    "power": lambda call: number(magnitude("**", call.subject, call.operands[-1])),
    "root": lambda call: number(call.subject.size.root()),
    "log": lambda call: number(call.subject.size.log()),
    "same": lambda call: call.subject,
    "element": _element,
    "line": lambda call: line(call.walker),
    "lines": lambda call: call.make("list", N, Value("text", ragged=True)),
    "stream": _stream,
    "letters": lambda call: Value("text", ONE),
    "few": lambda call: tuple_of(call.operands),
    "copy": _clone,
    "text": _text,
    "words": _words,
    "part": _part,
    "sized": _sized,
    "table": _table,
    "range": _range,
    "choices": _choices,
    "product": _product,
    "view": _converted,
    "keys": lambda call: _view(call, call.subject.member()),
    "values": lambda call: _view(call, call.subject.item()),
    "entries": lambda call: _view(call, tuple_of([call.subject.member(), call.subject.item()])),
    "numbered": lambda call: _view(
        call, tuple_of([number(call.subject.size), call.subject.member()])
    ),
    "zipped": lambda call: Value(
        "view",
        least(*(value.size for value in call.operands)),
        tuple_of([value.member() for value in call.operands]),
    ),
    "pairs": lambda call: _view(call, tuple_of([call.subject.member()] * 2)),
    **{kind: _copy(kind) for kind in ("list", "set", "map", "sorted")},
}
