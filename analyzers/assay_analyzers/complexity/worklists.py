"""Loops that stacks, queues and visited sets drive."""

from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import ABSENT, Form
from assay_analyzers.complexity.growth import ONE, Growth, N, greatest
from assay_analyzers.complexity.ledger import Repeat, loop_reason
from assay_analyzers.complexity.motion import (
    Motion,
    Move,
    subject_of,
)
from assay_analyzers.complexity.values import Value

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def states(walker: "Walker", body: Form, motion: Motion) -> tuple[Growth, int] | None:
    """How many places a search can mark as seen, and the depth at which the marks were made."""
    tested = {name for branch in body.all("if") for name in branch.condition.names}
    marks = motion.having(Move.STORE, Move.PUSH) & tested
    found = []
    for form in body.any_of("index", "call"):
        holder = form.base if form.kind == "index" else form.receiver
        if holder.variable not in marks:
            continue
        if form.kind == "index":
            cells, level = ONE, form
            while level.kind == "index":
                level = level.receiver
                table = walker.peek(level)
                cells = cells.times(N if table.kind == "map" else table.size)
        else:
            cells = N
        found.append((cells.over(frozenset()), walker.peek(holder).born))
    return max(found, key=lambda entry: (entry[0].order, entry[1]), default=None)


def is_level(walker: "Walker", header: Form, motion: Motion) -> bool:
    """Whether it takes one level of a search, whose rounds the outer loop has counted."""
    queue = walker.ledger.repeats[-1].drains if walker.ledger.repeats else ""
    return bool(queue) and (queue in motion.having(Move.POP) or queue in header.names)


def draining(walker: "Walker", loop: Form, name: str, motion: Motion) -> Repeat:
    """Nothing is taken from a stack or a queue that was not put in."""
    ledger, variable = walker.ledger, walker.named(name)
    pile = variable.value if variable else Value()
    count, since = greatest(pile.size, ledger.rounds_since(pile.born)), pile.born
    refilled = not motion.moves[name].isdisjoint((Move.PUSH, Move.FOLLOW, Move.RESET))
    if refilled:
        others = Motion()
        others.moves.update({key: made for key, made in motion.moves.items() if key != name})
        count, since = states(walker, loop.body, others) or (greatest(pile.size, N), since)
    count = count.over(ledger.loops_since(since))
    # A list that is merely filtered in each round is not the next level of a search.
    branches = any(
        bool(each.body.all("each")) for g in loop.all("gather") for each in g.all("each")
    )
    searches = refilled and (bool(motion.having(Move.PUSH)) or branches or _adds_lists(loop))
    kind = "amortised loop" if count.spread else "loop"
    return Repeat(count, loop_reason(name, loop, kind), drains=name * searches, visits=searches)


def _adds_lists(loop: Form) -> bool:
    return any(v.text == "+" and v.right.kind in ("list", "gather") for _, v in loop.assignments)


def doubled_lists(walker: "Walker", loop: Form) -> set[str]:
    """The lists that get at least two members in each round for each that they had."""
    doubled = set()
    inners = loop.body.all("each")
    replaced = {t.variable: v for t, v in loop.body.assignments} if inners else {}
    added = {
        (call.receiver.variable, each)
        for call in (loop.body.all("call") if inners else ())
        if walker.dialect.effect(call.text, len(call.arguments)) == "extend"
        for each in call.all("each")
    }
    for inner in inners:
        name = inner.over.base.variable
        pile = walker.named(name)
        if not pile or pile.value.kind != "list" or inner.over.kind == "index":
            continue
        value = replaced.get(name, ABSENT)
        always = [form for form in inner.body.listed if form.kind == "call"]
        receivers = [subject_of(call).variable for call in always]
        extends = value.text == "+" and value.left.variable == name and inner in value.within
        extends |= (name, inner) in added
        is_refilled = bool(value.variable) and receivers.count(value.variable) > 1
        if (extends and inner.body.kind == "yield") or is_refilled:
            doubled.add(name)
    return doubled
