"""Applies the table of library calls: their costs, their effects and their results."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.dialect import Routine
from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import ONE, Growth, greatest, least
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.motion import Move, is_spread, terms
from assay_analyzers.complexity.regrowth import flushed
from assay_analyzers.complexity.results import RESULTS, Call, line
from assay_analyzers.complexity.values import (
    KEYED,
    Value,
    is_few,
    number,
    widest,
)

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_UNLISTED = Routine("", gives="unknown")
_COSTS: dict[str, Callable[[Growth], Growth]] = {
    "1": lambda size: ONE,
    "log": Growth.log,
    "n": lambda size: size,
    "nlogn": lambda size: size.times(size.log()),
}


def call_library(walker: "Walker", form: Form, receiver: Value | None, given: list[Value]) -> Value:
    """A call that is not in the table takes constant time."""
    functions = [value for value in given if value.function]
    operands = [value for value in given if not value.function]
    subject = receiver or next(iter(operands), None) or number(ONE)
    qualified = f"{form.receiver.text}.{form.text}"
    name = qualified if form.receiver.text and walker.dialect.lists(qualified) else form.text
    routine = _routine(walker, name, form, subject, given)
    if routine.subject and not receiver and len(given) > abs(routine.subject):
        subject = given[routine.subject]
    others = list(operands)
    if subject in others and not receiver:
        others.remove(subject)
    if routine.does == "push" and any(map(is_spread, form.arguments)):
        routine = replace(routine, does="extend", time="n")
    if routine.does == "pop" and routine.time == "n" and form.arguments:
        is_last = _is_at_end(walker, form, form.arguments[-1])
        routine = replace(routine, time="1") if is_last else routine
    if routine.gives == "text" and len(others) == 1 and others[0].kind == "unknown" and receiver:
        others = [replace(others[0], kind="list")]  # The pieces of `separator.join(pieces)`.
    call = Call(walker, form, subject, others)
    if routine.does == "push":
        _affect(call, routine.does)
    if routine.sized_by is not None and given[routine.sized_by :]:
        size = given[routine.sized_by].size
        # A comparison ends with the shorter of the two.
        size = least(subject.size, size) if routine.gives == "small" else size
    elif routine.gives == "text" and any(value.is_container for value in others):
        size = greatest(subject.size, *(value.footprint() for value in others))
    else:
        size = others[-1].size if routine.does == "extend" and others else subject.size
    time = _COSTS[routine.time](size)
    if routine.searches and others:
        pair = (subject, others[-1])
        searched, sought = pair if routine.searches == "subject" else pair[::-1]
        time = sought.size.times(searched.search_time())
    if routine.time != "1" and walker.motions and (buffer := flushed(walker, form)):
        time = time.over(time.spread | walker.ledger.loops_since(buffer.born))
        if buffer is subject and routine.gives == "same" and not routine.does:
            call.subject = replace(subject, size=subject.size.over(time.spread))
    if time.grows:
        walker.ledger.spend(time, call.reason)
    for function in functions:
        count = size if routine.gives in ("view", "flat") or routine.is_keyed else time
        with walker.ledger.repeating(Repeat(count, call.reason)):
            call.mapped = walker.calls.apply(function, [walker.draw(subject)] * 2)
    if routine.space != "1":
        walker.ledger.occupy(_COSTS[routine.space](size), call.reason)
    if routine.does != "push":
        _affect(call, routine.does)
    return RESULTS[routine.gives](call)


def _routine(
    walker: "Walker", name: str, form: Form, subject: Value, given: list[Value]
) -> Routine:
    arity = sum(argument.kind != "keyword" for argument in form.arguments)
    variety = subject.variety
    if subject.kind == "unknown" and given and given[0].kind == "number":
        variety = "indexed"
    if variety and (routine := walker.dialect.special(name, arity, variety)):
        # Either end of a linked list is at hand.
        is_end = variety == "linked" and any(
            not place.names or _is_at_end(walker, form, place) for place in form.arguments[:1]
        )
        return replace(routine, time="1") if is_end else routine
    return walker.dialect.routine(name, arity, subject.kind) or _UNLISTED


def _is_at_end(walker: "Walker", call: Form, place: Form) -> bool:
    """Whether a place is `-1`, or the length of the call's receiver less a literal."""
    if place.kind == "slice":
        return not place.stop
    return all(
        (not term.names and (sign < 0 or term.text == "-"))
        or (term.names == call.receiver.names and walker.dialect.gives(term.text, 0) == "size")
        for sign, term in terms(place)
    )


def insert(walker: "Walker", container: Value, key: Value | None, element: Value | None) -> None:
    """A set or a map has no more entries than there are keys, such as letters."""
    target = container.origin or container
    if key and container.kind in KEYED:
        target.key = widest([key, target.key or key])
    if not (key and container.kind in KEYED and is_few(key)):
        walker.ledger.grow(container)
    elif element and element.kind == container.kind and _descends(walker):
        walker.ledger.occupy(walker.ledger.rounds_since(0), "new nodes of a tree of maps")
    if element:
        target.hold(element)


def _descends(walker: "Walker") -> bool:
    return bool(walker.motions and walker.motions[-1].having(Move.FOLLOW))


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
    elif effect == "write":
        walker.ledger.spend(greatest(*(value.footprint() for value in call.operands)), call.reason)
    elif effect == "read":
        walker.reads += 1
    elif effect == "scan":
        for argument in call.form.arguments:
            if argument.text == "&":
                walker.reads += 1
                target = argument.value
                is_text = walker.peek(target).kind == "text"
                walker.store(target, line(walker) if is_text else number())


def read_field(walker: "Walker", form: Form, owner: Value) -> Value | None:
    """A field that the library defines, such as an array's length."""
    routine = walker.dialect.routine(f".{form.text}", 0, "any")
    return RESULTS[routine.gives](Call(walker, form, owner, [])) if routine else None
