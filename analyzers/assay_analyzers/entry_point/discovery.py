"""Makes the function that a model named answer to the name that the checks call."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from assay_analyzers.entry_point.choice import Wanted, best_fits
from assay_analyzers.entry_point.dialect import NOTHING, Dialect
from assay_analyzers.entry_point.functions import Function, Functions
from assay_languages.language import Language
from assay_proto.v1.task_pb2 import Task

_MOST_FUNCTIONS = 200


@dataclass(frozen=True)
class Discovery:
    code: str
    """What to compile. No line has moved."""
    found: str | None = None
    problem: str | None = None
    """Why an answer that lacks the entry point was left as it is."""


class Discoverer:
    def __init__(self, language: Language, task: Task) -> None:
        self._language = language
        self._task = task
        self._dialect = Dialect.beside(language.GRAMMAR.queries)
        owner, _, self._name = task.entry_point.rpartition(".")
        self._owner = owner if self._dialect.method else ""
        self._is_method = bool(self._owner or not self._dialect.function)

    def discover(self, code: str) -> Discovery:
        if not self._task.free_name:
            return Discovery(code)
        source = code.encode()
        answer = self._read(source)
        if self._declaration_in(answer) or self._name in answer.names("alias"):
            return Discovery(code)
        if not answer.well_formed and self._name in code:
            return Discovery(code)
        if not answer.was_read or len(answer.all) > _MOST_FUNCTIONS:
            return self._give_up(code, "it is too large to search")
        # Such as a built-in or an import, which the new name would hide.
        if any(self._name in f.uses for f in answer.all if not f.aside):
            return self._give_up(code, "it uses that name for something else")
        match best_fits(self._candidates(answer), answer.all, self._wanted, self._dialect):
            case [function]:
                place = function.end if self._dialect.inline else len(source)
                joined = source[:place] + self._forwarder(function).encode() + source[place:]
                found = f"{self._owner}.{function.name}" if self._owner else function.name
                return Discovery(joined.decode(), found)
            case []:
                # What is wrong with broken code is the compiler's to say.
                fault = "no function fits its signature"
                return self._give_up(code, fault) if answer.well_formed else Discovery(code)
            case several:
                names = " or ".join(function.name[:40] for function in several[:4])
                return self._give_up(code, f"it could be {names}")

    def _give_up(self, code: str, cause: str) -> Discovery:
        return Discovery(code, problem=f"the answer has no {self._task.entry_point}, and {cause}")

    def _read(self, source: bytes) -> Functions:
        return Functions(self._language.GRAMMAR, source)

    def _candidates(self, functions: Functions) -> list[Function]:
        return [
            function
            for function in functions.all
            if bool(function.owner) == self._is_method and self._owner in ("", function.owner)
        ]

    def _declaration_in(self, functions: Functions) -> Function | None:
        return next((f for f in self._candidates(functions) if f.name == self._name), None)

    @cached_property
    def _wanted(self) -> Wanted:
        declarations = (self._declaration_in(self._read(text)) for text in self._models())
        declaration = next(filter(None, declarations), None)
        counts = set(self._argument_counts())
        if declaration and not counts:
            counts = {sum(not (each.optional or each.rest) for each in declaration.parameters)}
        return Wanted(self._name, counts, declaration)

    def _models(self) -> Iterator[bytes]:
        """Texts that may declare the entry point, the most complete first."""
        yield from (reference.encode() for reference in self._task.references)
        yield self._task.files.get(self._task.source_path, b"")
        yield from ((self._task.prompt + closing).encode() for closing in self._dialect.closings)

    def _argument_counts(self) -> Iterator[int]:
        task = self._task
        for case in task.calls.cases:
            with suppress(ValueError, TypeError, RecursionError):  # The driver reports these.
                yield len(json.loads(case.input))
        paths = (
            [task.test_path] if task.test_path else filter(self._language.is_test_path, task.files)
        )
        for text in (task.program.appended.encode(), *(task.files.get(p, b"") for p in paths)):
            if self._name.encode() in text:
                yield from self._read(text).argument_counts(self._name)

    def _forwarder(self, function: Function) -> str:
        dialect, parameters, arguments = self._dialect, [], []
        for number, parameter in enumerate(function.parameters):
            name = f"{function.name}_{number}"  # It cannot hide the function.
            form = dialect.rest_parameter if parameter.rest else dialect.parameter
            parameters.append(form.format(name=name, type=parameter.type))
            arguments.append(dialect.rest_argument.format(name=name) if parameter.rest else name)
        words = {k: function.words.get(k, "") for k in ("result", "static", "generics", "throws")}
        return (dialect.method if function.owner else dialect.function).format(
            name=self._name,
            found=function.name,
            owner=function.owner,
            parameters=", ".join(parameters),
            arguments=", ".join(arguments),
            give="" if dialect.kind_of(words["result"]) == NOTHING else "return",
            **words,
        )
