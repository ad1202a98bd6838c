"""Takes the answer that a person would take."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assay.extraction import bare, markup
from assay.extraction.reader import Reader
from assay_languages.registry import language_named
from assay_proto.v1.result_pb2 import ResponseForm
from assay_proto.v1.task_pb2 import Task

_LEAD_IN_LENGTH = 300
_CORRECTION = re.compile(
    r"\b(?:correct|fix|final|updat|revis|mistake|sorry|apolog|oops|wait|actually)", re.IGNORECASE
)
_ASIDE = re.compile(
    r"\b(?:alternativ|if you|you (?:can|could|may|might)|another|additional|optional)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class _Candidate:
    code: str
    lead_in: str
    """The end of the prose before it."""
    closed: bool
    is_foreign: bool
    """Its fence names another language."""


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
    source = task.files.get(task.source_path, b"").decode(errors="replace")
    echo = "".join(source.split())
    candidates = [c for c in _candidates(pieces, reader) if "".join(c.code.split()) != echo]
    if len(candidates) > 1:
        return _choose(candidates, reader, reader.read(source).definitions).code, form
    return (candidates[0].code if candidates else None), form


def _candidates(pieces: list[markup.Piece], reader: Reader) -> Iterator[_Candidate]:
    names = (reader.language.NAME, *reader.language.ALIASES)
    prose = ""
    for piece in pieces:
        is_ours = piece.tag in names
        is_foreign = bool(piece.tag) and not is_ours
        looks_like_code = reader.opening_line.search(piece.text)
        is_all_code = piece.closed and not is_foreign if looks_like_code else is_ours
        spans = [range(len(piece.text))] if is_all_code else bare.stretches(piece.text, reader)
        position = 0
        for span in spans:
            code = bare.tidy(piece.text[span.start : span.stop])
            # A tag may be wrong, but it takes a test to outweigh it.
            if not is_foreign or reader.read(code).tests:
                lead_in = (prose + piece.text[position : span.start])[-_LEAD_IN_LENGTH:]
                yield _Candidate(code, lead_in, piece.closed, is_foreign)
            position, prose = span.stop, ""
        prose = piece.text[position:][-_LEAD_IN_LENGTH:] if piece.tag is None else ""


def _choose(candidates: list[_Candidate], reader: Reader, subject: frozenset[str]) -> _Candidate:
    def rank(candidate: _Candidate) -> tuple[bool, ...]:
        reading = reader.read(candidate.code)
        return (
            bool(reading.tests),
            bool(reading.definitions - subject),
            reading.has_header,
            not candidate.is_foreign,
            not subject.isdisjoint(_WORD.findall(candidate.code)),
            candidate.closed or reading.parses,
        )

    best_rank = max(map(rank, candidates))
    chosen, *later = (candidate for candidate in candidates if rank(candidate) == best_rank)
    for candidate in later:
        if _replaces(candidate, chosen, reader):
            chosen = candidate
    return chosen


def _replaces(later: _Candidate, earlier: _Candidate, reader: Reader) -> bool:
    """Whether it is a new version, rather than an excerpt or an aside."""
    new, old = reader.read(later.code).tests, reader.read(earlier.code).tests
    is_small = 2 * len(new) <= len(old)
    if _CORRECTION.search(later.lead_in):
        return not (is_small and new < old)
    return not is_small and not _ASIDE.search(later.lead_in)
