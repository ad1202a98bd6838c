"""Recognises the loop that repeats a whole program for each of its test cases."""

from collections import Counter
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import ABSENT, LOOPS, Form
from assay_analyzers.complexity.motion import Motion, Move, subject_of, uses
from assay_analyzers.complexity.values import KEYED

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_FORMATTING = ("text", "view", "same")


def is_over_cases(walker: "Walker", loop: Form, header: Form, motion: Motion) -> bool:
    """Its count is the first input and serves nothing else, and each round reads afresh."""
    if walker.reads != 1 or walker.ledger.depth:
        return False
    effects = walker.program.effects(loop.body)
    if loop.body.kind == "yield":
        if not any(loop in call.all("each") for call in _writes(walker, walker.calls.body, loop)):
            return False
        effects = effects | {"write"}
    if effects.isdisjoint(("write", "loop", "push")):
        return False
    cursors = set() if "read" in effects else _cursors(walker, loop, motion)
    if "read" not in effects and not cursors:
        return False
    counts = {
        name
        for name in header.names - loop.start.target.names
        if (variable := walker.scope.find(name)) and variable.value.kind == "number"
    }
    if not counts and "read" not in walker.program.effects(header) and not cursors & header.names:
        return False
    unpacked = (f.target for f in walker.calls.body.all("assign") if not f.value.items)
    if any(target.items[1:] and target.names & counts for target in unpacked):
        return False
    outside, inside = uses(walker.calls.body) - uses(loop), uses(loop.body)
    if any(outside[name] or inside[name] > (name in motion.strides) for name in counts):
        return False
    lasting = motion.having(*Move) - motion.having(Move.RESET) - header.names - cursors
    lasting = set(filter(walker.named, lasting))
    if _consults(walker, loop.body, lasting, motion):
        return False
    if "write" in effects:
        return not lasting & motion.having(Move.POP) and not _callees_pop(walker, loop)
    # The answers are gathered, and only printed afterwards.
    printed = sum((uses(call) for call in _writes(walker, walker.calls.body)), Counter[str]())
    return lasting <= motion.filled and all(outside[name] <= printed[name] for name in lasting)


def is_over_cases_to_the_end(walker: "Walker", loop: Form, motion: Motion) -> bool:
    """For a loop that the input ends: each round does work of its own, and leaves nothing."""
    lasting = motion.having(*Move) - motion.having(Move.RESET)
    return (
        not walker.reads
        and not walker.ledger.depth
        and {"loop", "write"} <= walker.program.effects(loop.body)
        and not any(map(walker.named, lasting))
    )


def _consults(walker: "Walker", body: Form, lasting: set[str], motion: Motion) -> bool:
    """Whether a round looks at what earlier ones built up, as a query does."""
    tests = (form.condition or form.over for form in body.any_of("if", *LOOPS))
    tested = {name for test in tests for name in test.names}
    if lasting & motion.having(Move.STEP, Move.PUSH, Move.POP) & tested:
        return True
    # An array may be filled anew for each case, and a counter may only number the cases.
    built = {name for name in lasting if walker.peek(Form("name", name)).kind in KEYED}
    built |= lasting & motion.having(Move.PUSH)
    built |= {name for name in lasting & motion.strides.keys() if motion.strides[name].text != "1"}
    changes = Counter(t.base.variable for t, v in body.assignments if t.at or v.kind == "binary")
    changes.update(
        subject_of(call).base.variable
        for call in body.all("call")
        if walker.dialect.effect(call.text, len(call.arguments)) in ("push", "extend")
    )
    return not built.isdisjoint(uses(body) - changes)


def _callees_pop(walker: "Walker", loop: Form) -> bool:
    """Whether a function that it calls takes what earlier rounds left in a container."""
    for name in {call.text for call in loop.body.all("call")}:
        for callee in walker.program.named.get(name, ()):
            motion = walker.program.motion(callee)
            piles = motion.having(Move.POP) - motion.having(Move.RESET)
            # A search empties its work list within one case.
            if not callee.body.all("each") and any(map(walker.named, piles)):
                return True
    return False


def _cursors(walker: "Walker", loop: Form, motion: Motion) -> set[str]:
    """The positions and iterators by which it takes more of an input that was read at once."""
    words = {
        name: count
        for name, count in walker.program.inputs(walker.calls.body).items()
        if name in loop.names and (variable := walker.named(name)) and variable.value.is_container
    }
    inside = uses(loop) if words else Counter[str]()
    # Before the loop, only the count is taken from them.
    if not words or any(count - inside[name] > 1 for name, count in words.items()):
        return set()
    positions = motion.having(Move.STEP) - motion.having(Move.RESET)
    found: set[str] = set()
    for form in loop.body.any_of("index", "call"):
        if form.kind == "index" and form.receiver.variable in words:
            found |= form.at.names & positions
        elif form.kind == "call" and walker.dialect.effect(form.text, 1) == "advance":
            found |= form.names & words.keys()
    return found


def _writes(walker: "Walker", body: Form, besides: Form = ABSENT) -> list[Form]:
    """The calls that print something as it is, or joined, whatever is done in `besides`."""

    def only_formats(call: Form) -> bool:
        routine = walker.dialect.routine(call.text, len(call.arguments), "list")
        return bool(routine and (routine.does == "write" or routine.gives in _FORMATTING))

    exempt = set(besides.compounds())
    return [
        call
        for call in body.all("call")
        if walker.dialect.effect(call.text, len(call.arguments)) == "write"
        and all(
            form in exempt or (form.kind == "call" and only_formats(form))
            for form in call.any_of("index", "slice", "call")
        )
    ]
