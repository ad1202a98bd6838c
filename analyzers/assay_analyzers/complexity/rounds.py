"""Walks the body of a loop as its later rounds find the variables."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import N, greatest
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.loops import each_repeat, while_repeat
from assay_analyzers.complexity.motion import Motion, Move
from assay_analyzers.complexity.values import (
    KEYED,
    is_few,
    number,
    of_type,
    tuple_of,
)
from assay_analyzers.complexity.worklists import doubled_lists

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_PILES = ("list", "heap", "sorted", "text")


def visit_each(walker: "Walker", form: Form) -> None:
    over = walker.visit(form.over)
    if over.is_copy and not form.over.variable:
        walker.ledger.release(over)
    motion = walker.motion(form)
    repeat = each_repeat(walker, form, over, motion)
    for name in doubled_lists(walker, form):
        if pile := walker.named(name):
            pile.value.size = greatest(pile.value.size, repeat.count.exponential())
    with _rounds(walker, repeat, motion):
        target, member = form.target, walker.draw(over)
        if walker.dialect.ranges_give_index:
            index = member if over.kind in KEYED else number(over.size)
            item = walker.occurrence(over.item(), walker.ledger.driver(walker.ledger.depth))
            member = tuple_of([index, item]) if target.items else index
        if member.kind == "unknown" and form.declared:
            member = replace(of_type(walker.dialect, form.declared.text), size=member.size)
        for name in target.names:
            walker.scope.variables.pop(name, None)
        walker.store(target, member, declares=True)
        _visit_body(walker, form, motion)


def visit_loop(walker: "Walker", form: Form) -> None:
    walker.visit(form.start)
    motion = walker.motion(form)
    repeat = while_repeat(walker, form, motion)
    repeat.counters = form.condition.names & motion.having(Move.STEP)
    with _rounds(walker, repeat, motion):
        for name in motion.having(Move.STEP, Move.DOUBLE):
            if (variable := walker.named(name)) and variable.value.kind == "number":
                reach = N if Move.DOUBLE in motion.moves[name] else repeat.count
                variable.value = number(greatest(variable.value.size, reach.over(frozenset())))
        counters = {target.variable for target, _ in form.update.assignments}
        for name in counters & motion.having(Move.STEP) & form.start.names:
            if variable := walker.named(name):
                variable.set_at = walker.ledger.depth
        walker.visit(form.condition)
        _visit_body(walker, form, motion)
        walker.visit(form.update)


def _visit_body(walker: "Walker", loop: Form, motion: Motion) -> None:
    """Twice, if a round enlarges what an inner loop or a search of the next one goes through."""
    limits = {name for inner in loop.body.all("each") for name in inner.over.names}
    for inner in loop.body.all("loop"):
        limits |= inner.condition.names - walker.motion(inner).moves.keys()
    for test in loop.body.all("binary"):
        searched = walker.variable(test.right) if test.text in ("in", "not in") else None
        if searched and searched.value.kind not in KEYED:
            limits.add(test.right.variable)
    for call in loop.body.any_of("call", "new"):
        for operand in (call.receiver, *call.arguments[:1]):
            if operand.variable in motion.moves and _scans(walker, call, operand.variable):
                limits.add(operand.variable)
    small = [
        variable
        for name in limits & motion.moves.keys() - {""}
        if (variable := walker.named(name)) and not variable.value.size.grows
    ]
    walker.visit(loop.body)
    if not walker.ledger.repeats[-1].count.grows:
        return
    # However they are refilled, the keys of a table are as many as the numbers in the input.
    tables = [v.value for v in small if v.value.kind in KEYED and not is_few(v.value.member())]
    enlarged = [v for v in small if v.value.kind not in KEYED and v.value.size.grows]
    for table in tables:
        table.size = N
    if tables or enlarged:
        walker.visit(loop.body)
    for table in tables:
        table.size = N


def _scans(walker: "Walker", call: Form, name: str) -> bool:
    """Whether it goes through the whole of a table."""
    table = walker.named(name)
    if not table or table.value.kind not in KEYED:
        return False
    if call.kind == "new":
        return True
    routine = walker.dialect.routine(call.text, len(call.arguments), table.value.kind)
    if not routine or routine.does:
        return False
    return routine.time in ("n", "nlogn") or routine.gives == "values"


@contextmanager
def _rounds(walker: "Walker", repeat: Repeat, motion: Motion) -> Iterator[None]:
    walker.motions.append(motion)
    with walker.ledger.repeating(repeat):
        # What the body resets, even at its end, starts anew in each round.
        for name in motion.having(Move.RESET):
            if variable := walker.named(name):
                variable.set_at = walker.ledger.depth
        # A later round meets what the earlier ones added.
        for name in motion.filled:
            pile = walker.named(name)
            if pile and pile.value.kind in _PILES and pile.set_at < walker.ledger.depth:
                walker.ledger.grow(pile.value)
        yield
    walker.motions.pop()
