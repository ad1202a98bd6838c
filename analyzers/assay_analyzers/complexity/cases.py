"""Recognises the loop that repeats a whole program for each of its test cases."""

from collections import Counter
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.motion import Motion, Move, uses

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker

_FORMATTING = ("text", "view", "same")


def is_over_cases(walker: "Walker", loop: Form, header: Form, motion: Motion) -> bool:
    """Its count is the first input and serves nothing else, and each round reads afresh."""
    if walker.reads != 1 or walker.ledger.depth or loop["body"].kind == "yield":
        return False
    effects = walker.program.effects(loop["body"])
    if "read" not in effects or effects.isdisjoint(("write", "loop")):
        return False
    counts = {
        name
        for name in header.names - loop["start"]["target"].names
        if (variable := walker.scope.find(name)) and variable.value.kind == "number"
    }
    if not counts and "read" not in walker.program.effects(header):
        return False
    outside, inside = uses(walker.calls.body) - uses(loop), uses(loop["body"])
    if any(outside[name] or inside[name] > (name in motion.strides) for name in counts):
        return False
    lasting = motion.having(*Move) - motion.having(Move.RESET) - header.names
    tested = {name for form in loop["body"].all("if", "loop") for name in form["condition"].names}
    if lasting & motion.having(Move.STEP, Move.PUSH, Move.POP) & tested:
        return False
    if "write" in effects:
        return not lasting & motion.having(Move.POP)
    # The answers are gathered, and only printed afterwards.
    printed = sum((uses(call) for call in _writes(walker, walker.calls.body)), Counter[str]())
    return lasting <= motion.filled and all(outside[name] <= printed[name] for name in lasting)


def _writes(walker: "Walker", body: Form) -> list[Form]:
    """The calls that print something as it is, or joined."""

    def only_formats(call: Form) -> bool:
        routine = walker.dialect.routine(call.text, len(call.arguments), "list")
        return bool(routine and (routine.does == "write" or routine.gives in _FORMATTING))

    return [
        call
        for call in body.all("call")
        if walker.dialect.effect(call.text, len(call.arguments)) == "write"
        and all(map(only_formats, call.all("call")))
    ]
