"""A lint rule is a value: what it finds, why that matters, and an example."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.parts import Part

Objection = tuple[Part | None, str]
"""A place, or None for the file as a whole, and what is wrong there."""
Check = Callable[[Answer], Iterable[Objection]]


@dataclass(frozen=True)
class Example:
    wrong: str
    right: str
    subject: str = "grades.py"
    """A key of `SUBJECTS`."""


@dataclass(frozen=True)
class Rule:
    id: str
    finds: str
    reason: str
    example: Example
    check: Check
    needs: str | None = None
    """The rule applies only to a language whose query has this capture."""


def rule(
    id: str, *, finds: str, reason: str, example: Example, needs: str | None = None
) -> Callable[[Check], Rule]:
    return lambda check: Rule(id, finds, reason, example, check, needs)


# What the rules' examples test.
SUBJECTS = {
    "grades.py": """
        def grade(score):
            if score < 0:
                raise ValueError("negative")
            return "pass" if score >= 50 else "fail"
        """,
    "Plain.java": """
        package school;

        class Plain {
            static void plain() {}
        }
        """,
}
