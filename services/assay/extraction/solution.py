"""Tells a solution from the examples, tests and echoes around it."""

import re
from functools import cached_property

from assay.extraction import bare
from assay.extraction.candidates import WORD, Candidate, candidates_in
from assay.extraction.markup import Piece
from assay.extraction.prompt import open_prompt
from assay.extraction.reader import Reader
from assay.extraction.versions import choose
from assay.text_files import text_in
from assay_proto.v1.task_pb2 import Task

# What a model adds when it repeats a stub.
_FILLER = re.compile(r"^\s*+(?:pass|\.\.\.|\}|(?:#|//).*+)[ \t]*+$", re.MULTILINE)
_CALL = re.compile(r"\w\(")


def solution_in(pieces: list[Piece], task: Task, reader: Reader) -> str | None:
    wanted = _Wanted(task, reader)
    candidates = [
        candidate
        for candidate in candidates_in(pieces, reader)
        # A tag may be wrong, but it takes the solution itself to outweigh it.
        if not candidate.is_foreign
        or (reader.read(candidate.code).parses and wanted.is_defined_in(candidate.code))
    ]
    unmarked = [piece for piece in pieces if not piece.tag]
    chosen = None
    if candidates:
        chosen = choose(candidates, reader, wanted.rank, wanted.contents, lambda: wanted.words).code
    if prompt := wanted.prompt:
        if chosen and wanted.is_defined_in(chosen) and not wanted.is_echo(chosen):
            return prompt.with_member(chosen) or chosen
        bodies = (piece for piece in pieces if piece.tag in reader.tags or not piece.tag)
        if whole := next(filter(None, map(prompt.with_body, bodies)), None):
            return whole
    # A script may have no line that is surely code.
    scripts = (bare.tidy(piece.text) for piece in unmarked if _CALL.search(piece.text))
    return chosen or next((code for code in scripts if reader.read(code).parses), None)


class _Wanted:
    """What the task shows of the solution that it asks for."""

    def __init__(self, task: Task, reader: Reader) -> None:
        self._task = task
        self._reader = reader
        self._stub = text_in(task, task.source_path)
        self.prompt = open_prompt(task.prompt, reader)

    def rank(self, candidate: Candidate) -> tuple[bool, ...]:
        reading = self._reader.read(candidate.code)
        is_program = self._task.HasField("streams")
        return (
            is_program and reading.starts and not self.is_echo(candidate.code),
            self.is_defined_in(candidate.code),
            not self.is_echo(candidate.code),
            not candidate.is_foreign,
            is_program or bool(reading.definitions - reading.tests),
            is_program and reading.reads_input,
            candidate.closed or reading.parses,
            reading.parses,
            not reading.tests or bool(self._names),
            not is_program or bool(_CALL.search(candidate.code)),
            # An import alone may be the mark of an example that uses the solution.
            reading.has_header and self._reader.read(self._stub).has_header,
        )

    def contents(self, code: str) -> frozenset[str]:
        """What it defines, leaving out the helpers where the task shows which they are."""
        reading = self._reader.read(code)
        if self._task.HasField("streams") and reading.starts and reading.reads_input:
            return (reading.definitions & self.words) | {"main"}
        return reading.definitions & self.words if self.is_defined_in(code) else reading.definitions

    def is_defined_in(self, code: str) -> bool:
        reading = self._reader.read(code)
        return not self._names.isdisjoint(reading.definitions)

    def is_echo(self, code: str) -> bool:
        essence = _essence(code)
        return any(essence in given for given in self._given)

    @cached_property
    def words(self) -> frozenset[str]:
        """All that it may ask for by name, or supply."""
        task = self._task
        shown = f"{task.prompt} {task.prelude} {self._stub} {task.source_path} {task.entry_point}"
        return self._names.union(WORD.findall(shown), self._used_by_checks)

    @cached_property
    def _given(self) -> tuple[str, str]:
        return _essence(self._stub), _essence(self._task.prompt)

    @cached_property
    def _names(self) -> frozenset[str]:
        """The solution defines one of them."""
        task, read = self._task, self._reader.read
        if task.entry_point:
            return frozenset([task.entry_point.rpartition(".")[2]])
        if self.prompt:
            return frozenset([self.prompt.name])
        if task.HasField("streams"):
            return frozenset(["main"]) & read(next(iter(task.references), "")).definitions
        if defined := read(self._stub).definitions:
            return defined
        return self._used_by_checks

    @cached_property
    def _used_by_checks(self) -> frozenset[str]:
        task, read = self._task, self._reader.read
        is_test = self._reader.language.is_test_path
        checks = task.program.appended + "".join(
            text_in(task, path)
            for path in sorted(task.files)
            if path == task.test_path or (not task.test_path and is_test(path))
        )
        return frozenset(WORD.findall(checks)) - read(checks).definitions - {"main"}


def _essence(code: str) -> str:
    return "".join(_FILLER.sub("", "\n".join(filter(str.strip, code.split("\n")))).split())
