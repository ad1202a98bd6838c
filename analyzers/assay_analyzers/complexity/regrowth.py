"""Containers that the rounds of a loop make anew: out of the old one, or empty."""

from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import LOOPS, Form
from assay_analyzers.complexity.growth import greatest
from assay_analyzers.complexity.motion import Move, is_spread, terms
from assay_analyzers.complexity.values import Value

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def anticipate(walker: "Walker", target: Form, source: Form) -> None:
    """Gives the target the size that the last round finds, since that round copies it."""
    old = walker.variable(target)
    if not old or not old.value.is_container:
        return
    pieces = _pieces(walker, source)
    copies = sum(_is_all_of(target, piece) for piece in pieces)
    if not copies or len(pieces) < 2:
        return
    rounds = walker.ledger.rounds_since(max(old.set_at, old.value.born))
    is_tested = any(target.text in repeat.counters for repeat in walker.ledger.repeats)
    if copies > 1 and not is_tested and not walker.branches:
        rounds = rounds.exponential()
    elif source.kind == "binary" and len(pieces) == 2:
        return  # A plain update, which is charged as one.
    old.value.size = greatest(old.value.size, rounds)


def flushed(walker: "Walker", call: Form) -> Value | None:
    """The buffer that a call goes through, if it is emptied in the same block."""
    moves = walker.motions[-1].moves
    for operand in (call.receiver, *call.arguments):
        buffer = walker.variable(operand)
        if buffer and {Move.PUSH, Move.RESET} <= moves.get(operand.text, set()):
            for block in walker.calls.body.all("group"):
                is_emptied = any(_empties(walker, operand.text, form) for form in block.items)
                if is_emptied and any(_makes_once(form, call) for form in block.items):
                    return buffer.value
    return None


def _empties(walker: "Walker", name: str, statement: Form) -> bool:
    if statement.kind == "assign":
        return statement.target.variable == name and not statement.value.names
    is_clear = walker.dialect.effect(statement.text, len(statement.arguments)) == "clear"
    return is_clear and statement.names == {name}


def _makes_once(statement: Form, call: Form) -> bool:
    return call in statement.compounds() and not statement.any_of(*LOOPS)


def _pieces(walker: "Walker", source: Form) -> list[Form]:
    """What it joins: `a + b + c`, `[*a, b]`, `append(b, a...)` or a format and its values.

    A longer copy, `copyOf(a, n + 1)`, counts too.
    """
    if source.kind == "binary":
        return [term for sign, term in terms(source) if sign > 0]
    if source.kind == "template":
        return list(source.value.listed)
    members = source.items or source.arguments
    if any(map(is_spread, members)):
        return [member.value if is_spread(member) else Form("literal") for member in members]
    if walker.dialect.gives(source.text, len(members)) == "sized":
        return list(members) if members and members[-1].text == "+" and not walker.branches else []
    return list(members) if source.text in walker.dialect.formatters else []


def _is_all_of(target: Form, piece: Form) -> bool:
    if piece.kind == "slice" and not piece.start and not piece.stop:
        piece = piece.receiver
    return piece.variable == target.variable
