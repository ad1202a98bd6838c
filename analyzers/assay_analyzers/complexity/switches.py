"""Lowers a switch to branches, of which one is taken."""

from collections.abc import Sequence

from assay_analyzers.complexity.form import ABSENT, JUMPS, Form

_LONGEST_CHAIN = 16


def as_branches(switch: Form, catches_break: bool) -> Form:
    # The default is tried last, wherever it is written.
    arms = sorted(switch.clauses.listed, key=_is_default)
    before, exclusive = [*switch.start.listed], []
    for arm in arms:
        statements = _statements(arm.then)
        ends = bool(statements) and statements[-1].kind in JUMPS
        if ends and catches_break and statements[-1].kind == "break":
            statements.pop()
        arm.then = Form("group", "", arm.line, items=statements)
        # A labelled arm runs on into the next, so it excludes none.
        if not arm.text or ends or arm is switch.clauses.listed[-1]:
            exclusive.append(arm)
        elif statements:
            before.append(arm)
    if exclusive and switch.value:
        exclusive[0].condition = Form("group", items=[switch.value, *exclusive[0].condition.listed])
    chain = _chain(exclusive) or switch.value
    return Form("group", items=[*before, chain]) if before else chain


def _is_default(arm: Form) -> bool:
    return not arm.condition.listed


def _statements(body: Form) -> list[Form]:
    found = [*body.listed] if body.kind == "group" or not body else [body]
    return found[:-1] + _statements(found[-1]) if found and found[-1].kind == "group" else found


def _chain(arms: Sequence[Form]) -> Form:
    if len(arms) > _LONGEST_CHAIN:  # Halved, so that a long switch is not nested too deeply.
        half = len(arms) // 2
        parts = {"then": _chain(arms[:half]), "otherwise": _chain(arms[half:])}
        return Form("if", "", arms[0].line, parts)
    chain = ABSENT
    for arm in reversed(arms):
        if not chain and _is_default(arm):
            chain = arm.then
        else:
            arm.text, arm.otherwise, chain = "", chain, arm
    return chain
