"""Takes the answer that a person would take."""

from assay.extraction import markup
from assay.extraction.candidates import WORD, Candidate, candidates_in
from assay.extraction.reader import Reader
from assay.extraction.solution import solution_in
from assay.extraction.versions import choose
from assay.text_files import text_in
from assay_languages.registry import language_named
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.result_pb2 import ResponseForm
from assay_proto.v1.task_pb2 import Task


def read(text: str, task: Task) -> tuple[str | None, ResponseForm]:
    reader = Reader(language_named(task.language))
    pieces, has_reasoning = markup.split(text, reader)
    with_code = any(piece.tag is not None for piece in pieces)
    form = ResponseForm(
        no_error=True,
        not_empty=bool(text.strip()),
        with_code=with_code,
        no_excess=with_code and len(pieces) == 1 and not has_reasoning,
    )
    return (_tests_in if asks_for_tests(task) else solution_in)(pieces, task, reader), form


def _tests_in(pieces: list[markup.Piece], task: Task, reader: Reader) -> str | None:
    source = text_in(task, task.source_path)
    echo = "".join(source.split())
    unported = "".join(text_in(task, task.test_path).split())
    candidates = [
        candidate
        for candidate in candidates_in(pieces, reader)
        # A tag may be wrong, but it takes a test to outweigh it.
        if (not candidate.is_foreign or reader.read(candidate.code).tests)
        and "".join(candidate.code.split()) != echo
    ]

    def rank(candidate: Candidate) -> tuple[bool, ...]:
        reading, subject = reader.read(candidate.code), reader.read(source).definitions
        return (
            bool(reading.tests),
            "".join(candidate.code.split()) != unported,
            bool(reading.definitions - subject),
            reading.has_header,
            not candidate.is_foreign,
            not subject.isdisjoint(WORD.findall(candidate.code)),
            candidate.closed or reading.parses,
        )

    if not candidates:
        return None
    return choose(
        candidates,
        reader,
        rank,
        contents=lambda code: reader.read(code).tests,
        given=lambda: reader.read(source).definitions,
    ).code
