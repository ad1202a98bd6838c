"""A lint rule is a value: what it finds, why that matters, and the check itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.parts import Part

Objection = tuple[Part | None, str]
"""A place, or None for the file as a whole, and what is wrong there."""
Check = Callable[[Answer], Iterable[Objection]]


@dataclass(frozen=True)
class Rule:
    id: str
    finds: str
    reason: str
    check: Check
    needs: str | None
    """The rule applies only to a language whose query has this capture."""


def rule(id: str, *, finds: str, reason: str, needs: str | None = None) -> Callable[[Check], Rule]:
    return lambda check: Rule(id, finds, reason, check, needs)
