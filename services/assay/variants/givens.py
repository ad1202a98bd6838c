"""What a task settles before a model writes anything."""

from collections.abc import Iterator
from typing import NamedTuple

from assay.extraction.prompt import reads_as_code
from assay.extraction.reader import Reader
from assay.text_files import text_in
from assay_analyzers.entry_point.dialect import Dialect
from assay_analyzers.parsed import parse
from assay_analyzers.readability.calls import asked_names
from assay_analyzers.readability.outline import Outline, outline_of
from assay_languages.language import Language
from assay_languages.tasks import answer_path, asks_for_tests, has_checks
from assay_proto.v1.task_pb2 import Task


class Givens(NamedTuple):
    prompt_is_code: bool
    functions: int
    """How many an answer cannot do without."""
    entry_function: str
    """Empty unless the checks call one function, which could then have any name."""
    names_are_fixed: bool
    """The checks call names that cannot be freed, such as those of a class's methods."""


def givens_of(task: Task, language: Language) -> Givens:
    is_code = reads_as_code(task.prompt, Reader(language))
    name = task.entry_point.rpartition(".")[2]
    needed, is_class = 0, False
    if outline := next(_outlines(task, language, is_code), None):
        fixed, _ = asked_names(outline, task)
        needed = sum(function.name in fixed for function in outline.functions)
        is_class = any(scope.kind == "type" and scope.name == name for scope in outline.scopes)
    if asks_for_tests(task) or task.HasField("streams") or not has_checks(task, language):
        return Givens(is_code, max(needed, 1), "", names_are_fixed=False)
    entry = "" if is_class else name
    return Givens(is_code, max(needed, 1), entry, names_are_fixed=not entry)


def _outlines(task: Task, language: Language, prompt_is_code: bool) -> Iterator[Outline]:
    """Of the texts that show the answer's shape, those that a model sees first."""
    closings = Dialect.beside(language.GRAMMAR.queries).closings if prompt_is_code else ()
    stub = text_in(task, answer_path(task))
    for text in (*(task.prompt + closing for closing in closings), stub, *task.references):
        if (parsed := parse(language, text)) and (found := outline_of(parsed)) and found.functions:
            yield found
