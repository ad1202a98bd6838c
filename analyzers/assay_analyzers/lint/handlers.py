"""Finds the handlers that catch a failure and do nothing about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from assay_analyzers.lint.assertions import Assertions
from assay_analyzers.lint.parts import Part, any_between
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.vocabulary import Meaning, Pattern, Vocabulary


@dataclass(frozen=True)
class Handler:
    part: Part
    index: int
    stop: int
    """It guards the parts from `index` up to `stop`."""


class Handlers:
    def __init__(self, source: Source, assertions: Assertions, words: Vocabulary) -> None:
        self._source, self._words = source, words
        fixed = {found.part for found in assertions.all if found.flaw}
        responses = {found.part for found in assertions.all} | {
            call
            for call in source["statement"]
            if assertions.meanings.get(call) not in (Meaning.LOG, Meaning.SKIP)
            and "recovery" not in call.roles
        }
        self._responses = sorted(responses - fixed, key=lambda part: part.index)
        self.silent = [handler for handler in self._find() if self.is_silent(handler.part)]
        # Of the handlers of one block, the first that fits a failure takes it.
        self._of_assertions = self._first_catching(words.catches_assertions)
        self._of_everything = self._first_catching(words.catches_everything)

    def is_silent(self, block: Part) -> bool:
        """Whether it at most logs."""
        return not (
            self._source.has(block, "throw", "assignment", "effect", "result", "error")
            or any_between(self._responses, block.index, block.stop)
        )

    def swallowing(self, part: Part) -> Part | None:
        """The handler that hides a failed assertion at this place."""
        if not self._of_assertions:
            return None
        chain = self._source.chains.get(part)
        escapes = chain and self._words.escaping.search(chain.spelling)
        catching = self._of_everything if escapes else self._of_assertions
        for above in part.ancestors():
            if handler := catching.get(above):
                return handler if self.is_silent(handler) else None
        return None

    def _find(self) -> Iterator[Handler]:
        for part in self._source["handler"]:
            if guarded := part.field("guarded"):
                yield Handler(part, guarded.index, guarded.stop)
        deferred = (call.enclosing("lambda", "function") for call in self._source["recovery"])
        for function in dict.fromkeys(deferred):
            if function and (outer := function.enclosing("lambda", "function")):
                yield Handler(function, function.stop, outer.stop)

    def _first_catching(self, types: Pattern) -> dict[Part, Part]:
        source = self._source
        first: dict[Part, Part] = {}
        for handler in source["handler"]:
            caught = handler.fields.get("type", [])
            names = (source.text(name) for part in caught for name in source.inside(part, "name"))
            if "guarded" in handler.fields and (not caught or any(map(types.search, names))):
                first.setdefault(handler["guarded"], handler)
        return first
