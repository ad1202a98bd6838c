"""Tells a call that is its own expected value from a test that a call can be repeated."""

import re
from functools import cached_property

from assay_analyzers.lint.parts import Part, count_between
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Behaviour, Subject

_EXPECTED = re.compile(r"expect|want", re.IGNORECASE)
_ON_PURPOSE = re.compile(
    r"determinis|idempot|cach|memoi|repeat|twice|again(?!st)|(?<!in)consisten|(?<!un)stable"
    r"|reproduc|seed|pure(?!ly)|side.?effect|same.?(result|output|value|input|answer)",
    re.IGNORECASE,
)


class Repeats:
    def __init__(self, source: Source, subject: Subject) -> None:
        self._source, self._subject = source, subject

    def is_meant(self, part: Part) -> bool:
        """Whether the test around it says, anywhere, that repeating is its point."""
        return part.owner in self._meaning_it

    def is_own_oracle(self, left: Part, right: Part) -> bool:
        """As in `expected = f(1)`, compared at once with `f(1)`."""
        source = self._source
        first, second = sorted(map(source.value_of, (left, right)), key=lambda part: part.index)
        name = source.name(first) if "call" in first.roles else ""
        variables = (part for part in map(source.bare, (left, right)) if "name" in part.roles)
        return (
            name in self._subject.functions
            and not self._may_remember(first)
            and source.has(first, "argument")
            and first.stop <= second.index
            and first.owner is second.owner
            and source.code(first) == source.code(second)
            and any(_EXPECTED.search(source.text(variable)) for variable in variables)
            and not self.is_meant(first)
            and self._is_nothing_between(first, second)
        )

    def _may_remember(self, call: Part) -> bool:
        """Whether it could leave something behind for the next call to find."""
        source, subject = self._source, self._subject
        name, receiver = source.name(call), call.field("receiver")
        is_on_object = receiver and ("name" not in receiver.roles or source.bindings_of(receiver))
        has_state = bool(is_on_object or subject.variables)
        return name in subject.cached or (has_state and Behaviour.ACTS in subject.functions[name])

    def _is_nothing_between(self, first: Part, second: Part) -> bool:
        """The assertion or declaration that holds the second call begins before it."""
        around = [part for part in second.ancestors() if part.index >= first.stop]
        return all(
            count_between(self._source[role], first.stop, second.index)
            == sum(role in part.roles for part in around if role in ("call", "binding"))
            for role in ("call", "binding", "fork", "lambda")
        )

    @cached_property
    def _meaning_it(self) -> set[Part]:
        source = self._source
        return {part for part in source.functions if _ON_PURPOSE.search(source.text(part))}
