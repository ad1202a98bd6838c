"""What each kind of library call gives back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.distances import span, strided
from assay_analyzers.complexity.form import ABSENT, Form
from assay_analyzers.complexity.growth import ONE, Growth, N, greatest, least
from assay_analyzers.complexity.operators import magnitude
from assay_analyzers.complexity.values import KEYED, Value, is_few, number, of_type, tuple_of

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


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


def line(walker: "Walker") -> Value:
    """The lines that a loop reads add up to the input."""
    if walker.unpacking:
        return Value("text", ONE)
    loops = walker.ledger.loops_since(0)
    return Value("text", N.over(loops), ragged=bool(loops), born=walker.ledger.depth)


def _stream(call: Call) -> Value:
    return Value("view", N, Value("text", ragged=True))


def _range(call: Call) -> Value:
    bounds = call.form.arguments
    start, stop, stride = [*([ABSENT] if len(bounds) < 2 else []), *bounds, ABSENT, ABSENT][:3]
    if stride.text == "-":
        start, stop = stop, start
    count = strided(call.walker, span(call.walker, start, stop), stride)
    largest = greatest(*(value.size for value in call.operands[:2]))
    return Value("view", count, number(largest), variety="direct")


def _copy(kind: str) -> Callable[[Call], Value]:
    def copy(call: Call) -> Value:
        source = call.subject
        if not source.is_container and source.kind != "unknown":
            return call.make(kind, ONE, call.mapped)
        member = source.member()
        size = ONE if kind in ("set", "map") and is_few(member) else source.size
        result = call.make(kind, size, number() if kind == "map" else member)
        result.key = member if kind in KEYED else None
        return result

    return copy


def _collected(call: Call) -> Value:
    """A container of the kind of its argument, or else a list."""
    return _copy(next((v.kind for v in call.others if v.kind in KEYED), "list"))(call)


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


def _keys(call: Call, element: Value) -> Value:
    is_table = call.subject.kind in (*KEYED, "unknown") and not call.form.arguments
    return Value("view", call.subject.size, element, variety="direct" if is_table else "")


def _flat(call: Call) -> Value:
    """The members of its members."""
    row = call.mapped or call.subject.member()
    size = call.subject.size
    if row.size.spread or row.ragged:
        return Value("view", greatest(size, row.size.over(frozenset())), row.item())
    return Value("view", size.times(row.size), row.item())


def _repeated(call: Call) -> Value:
    size = call.subject.size.times(call.operands[-1].size)
    call.walker.ledger.spend(size, call.reason)
    return call.make("text", size)


def _total(call: Call) -> Value:
    """A sum that starts from a list copies what it has so far for each list that it adds."""
    if not call.others or not call.others[-1].is_container:
        return number()
    size = greatest(call.subject.size, call.subject.footprint())
    call.walker.ledger.spend(size.times(call.subject.size), call.reason)
    return call.make("list", size, call.subject.item().element)


def _zipped(call: Call) -> Value:
    if not call.others:  # The rows of a table are its arguments, and its columns the result.
        row = call.subject.item()
        return Value("view", row.size, Value("list", call.subject.size, row.element))
    size = least(*(value.size for value in call.operands))
    return Value("view", size, tuple_of([value.member() for value in call.operands]))


def _runs(call: Call) -> Value:
    member = call.subject.member()
    return _view(call, tuple_of([member, Value("list", call.subject.size, member, ragged=True)]))


def _element(call: Call) -> Value:
    return call.walker.element_of(call.subject, next(iter(call.form.arguments), ABSENT))


def _words(call: Call) -> Value:
    # However few the words of a line, each can be long.
    is_record = call.walker.unpacking
    length = N.over(call.walker.ledger.loops_since(0)) if is_record else call.subject.size
    word = Value("text", length, ragged=True, is_input=is_record)
    return call.make("list", ONE if is_record and call.subject.ragged else call.subject.size, word)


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
    "collected": _collected,
    "text": _text,
    "words": _words,
    "part": _part,
    "sized": _sized,
    "table": _table,
    "range": _range,
    "choices": _choices,
    "product": _product,
    "view": _converted,
    "total": _total,
    "repeated": _repeated,
    "window": lambda call: replace(call.subject, variety="window"),
    "flat": _flat,
    "keys": lambda call: _keys(call, call.subject.member()),
    "values": lambda call: _view(call, call.subject.item()),
    "entries": lambda call: _keys(call, tuple_of([call.subject.member(), call.subject.item()])),
    "numbered": lambda call: _view(
        call, tuple_of([number(call.subject.size), call.subject.member()])
    ),
    "zipped": _zipped,
    "runs": _runs,
    "pairs": lambda call: _view(call, tuple_of([call.subject.member()] * 2)),
    **{kind: _copy(kind) for kind in ("list", "set", "map", "sorted")},
}
