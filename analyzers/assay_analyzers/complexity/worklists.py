"""Loops that stacks, queues and visited sets drive."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import ABSENT, Form
from assay_analyzers.complexity.growth import EXPONENTIAL, ONE, Growth, N, greatest
from assay_analyzers.complexity.ledger import Repeat, loop_reason
from assay_analyzers.complexity.motion import (
    Motion,
    Move,
    subject_of,
)
from assay_analyzers.complexity.paths import paths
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
        seen = states(walker, loop.body, others)
        if not seen and pile.kind != "heap" and _breeds(walker, loop, name, others):
            return Repeat(EXPONENTIAL, loop_reason(name, loop, "branching search"), drains=name)
        count, since = seen or (greatest(pile.size, N), since)
    count = count.over(ledger.loops_since(since))
    # A list that is merely filtered in each round is not the next level of a search.
    branches = any(
        bool(each.body.all("each")) for g in loop.all("gather") for each in g.all("each")
    )
    searches = refilled and (bool(motion.having(Move.PUSH)) or branches or _adds_lists(loop))
    kind = "amortised loop" if count.spread else "loop"
    return Repeat(count, loop_reason(name, loop, kind), drains=name * searches, visits=searches)


def _breeds(walker: "Walker", loop: Form, pile: str, others: Motion) -> bool:
    """Whether each member is replaced by several that extend it, and none is marked as seen."""
    body, dialect = loop.body, walker.dialect
    pushes = {
        call: call.arguments[not call.receiver :]
        for call in body.all("call")
        if subject_of(call).variable == pile
        if dialect.effect(call.text, len(call.arguments)) == "push"
    }
    members = [member for added in pushes.values() for member in added]
    if not members or not all(member.all("binary") for member in members):
        return False
    tests = [form.condition for form in (loop, *body.all("if"))]
    if others.having(Move.STORE) or any(
        test.names & others.having(Move.STEP, Move.PUSH)
        or any(call.text in walker.program.named for call in test.all("call"))
        for test in tests
    ):
        return False
    taken: set[str] = set()
    for target, value in body.assignments:
        is_field = value.base.variable in taken and value.at.kind == "number"
        if target.variable != pile and (pile in value.names or is_field):
            taken |= target.names
    choices = {
        name
        for each in body.all("each")
        if pile not in each.over.names
        if taken.isdisjoint(each.over.names) or dialect.gives(each.over.text, 1) == "range"
        for name in each.target.names
    }
    choices |= {name for inner in body.all("loop") for name in inner.start.target.names}
    unexplained = others.moves.keys() - taken - choices
    if not all(m.names.isdisjoint(unexplained) and _extends(m, taken) for m in members):
        return False
    return any(len(pushes.keys() & path.all("call")) > 1 for path in paths(loop)) or any(
        len(added) > 1 or not choices.isdisjoint(call.names) for call, added in pushes.items()
    )


def _extends(member: Form, taken: set[str]) -> bool:
    """Whether it adds to what was taken, and does not follow a link or divide a range."""
    operators = {form.text for form in member.all("binary") if form.names & taken}
    selects = any(field.kind == "index" and field.at.names for field in member.listed)
    return bool(operators) and operators <= {"+", "-"} and not selects and not member.all("member")


def _adds_lists(loop: Form) -> bool:
    return any(v.text == "+" and v.right.kind in ("list", "gather") for _, v in loop.assignments)


def _crosses(dialect: Dialect, inner: Form, successor: Form, loops: Sequence[Form]) -> bool:
    """Whether the next list has a member for each pair of an old one and a free choice."""
    pairs = [(inner, other) for other in inner.body.listed if other.kind == "each"]
    pairs += [(other, inner) for other in loops if inner in other.body.listed]
    return any(
        first.target.names.isdisjoint(second.over.names)
        and first.over.variable != second.over.variable
        and any(
            (form.kind == "yield" and successor.text == "[" and first is successor.body)
            or _adds_to(dialect, successor.variable, form)
            for form in second.body.listed
        )
        for first, second in pairs
    )


def _adds_to(dialect: Dialect, name: str, statement: Form) -> bool:
    call = statement.value if statement.kind == "assign" else statement
    pushes = call.kind == "call" and dialect.effect(call.text, len(call.arguments)) == "push"
    return pushes and subject_of(call).variable == name != ""


def doubled_lists(walker: "Walker", loop: Form) -> set[str]:
    """The lists that get at least two members in each round for each that they had."""
    doubled, dialect = set(), walker.dialect
    inners = loop.body.all("each")
    replaced = {t.variable: v for t, v in loop.body.assignments} if inners else {}
    added = {
        (call.receiver.variable, each)
        for call in (loop.body.all("call") if inners else ())
        if dialect.effect(call.text, len(call.arguments)) == "extend"
        for each in call.all("each")
    }
    for inner in inners:
        name = inner.over.base.variable
        pile = walker.named(name)
        if not pile or pile.value.kind != "list" or inner.over.kind == "index":
            continue
        value = replaced.get(name, ABSENT)
        extends = value.text == "+" and value.left.variable == name and inner in value.within
        extends |= (name, inner) in added
        extends = extends and inner.body.kind == "yield"
        extends |= any(_adds_to(dialect, name, form) for form in inner.body.listed)
        is_refilled = sum(_adds_to(dialect, value.variable, form) for form in inner.body.listed) > 1
        if extends or is_refilled or _crosses(dialect, inner, value, inners):
            doubled.add(name)
    return doubled
