"""Applies the table of library calls: their costs, their effects and their results."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.dialect import Routine
from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import ONE, Growth, greatest
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.motion import Move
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
    routine = walker.dialect.routine(name, len(given), subject.kind) or _UNLISTED
    if routine.subject and not receiver and len(given) > abs(routine.subject):
        subject = given[routine.subject]
    others = list(operands)
    if subject in others and not receiver:
        others.remove(subject)
    if routine.does == "push" and any(argument.text == "..." for argument in form.arguments):
        routine = replace(routine, does="extend", time="n")
    if routine.does == "pop" and subject.kind == "list" and not form.passed.names:
        is_last = any(argument.text == "-" for argument in form.arguments)
        routine = replace(routine, time="1") if is_last else routine
    call = Call(walker, form, subject, others)
    if routine.does == "push":
        _affect(call, routine.does)
    if routine.sized_by is not None and given[routine.sized_by :]:
        size = given[routine.sized_by].size
    elif routine.gives == "text" and others and others[-1].is_container:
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
