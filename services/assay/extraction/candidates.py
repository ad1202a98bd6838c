"""The pieces of a response that may be its answer, and what their prose says of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from assay.extraction import bare, markup
from assay.extraction.reader import Reader

WORD = re.compile(r"\w+")

_LEAD_IN_LENGTH = 300
_CORRECTION = re.compile(
    r"\b(?:correct|fix|final|updat|revis|mistake|sorry|apolog|oops|wait|actually)", re.IGNORECASE
)
_ASIDE = re.compile(
    r"\b(?:alternativ|if you|you (?:can|could|may|might)|another|additional|optional)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Candidate:
    code: str
    lead_in: str
    """The end of the prose before it."""
    closed: bool
    is_foreign: bool
    """Its fence names another language."""


def candidates_in(pieces: list[markup.Piece], reader: Reader) -> Iterator[Candidate]:
    prose = ""
    for piece in pieces:
        is_ours = piece.tag in reader.tags
        is_foreign = bool(piece.tag) and not is_ours
        looks_like_code = reader.opening_line.search(piece.text)
        is_all_code = piece.closed and not is_foreign if looks_like_code else is_ours
        spans = [range(len(piece.text))] if is_all_code else bare.stretches(piece.text, reader)
        position = 0
        for span in spans:
            code = bare.tidy(piece.text[span.start : span.stop])
            lead_in = (prose + piece.text[position : span.start])[-_LEAD_IN_LENGTH:]
            yield Candidate(code, lead_in, piece.closed, is_foreign)
            position, prose = span.stop, ""
        prose = piece.text[position:][-_LEAD_IN_LENGTH:] if piece.tag is None else ""


def choose(
    candidates: Sequence[Candidate],
    rank: Callable[[Candidate], tuple[bool, ...]],
    contents: Callable[[str], frozenset[str]],
) -> Candidate:
    """The last version among the best. `contents` names what a version should have most of."""
    if len(candidates) == 1:
        return candidates[0]
    ranks = [*map(rank, candidates)]
    best = max(ranks)
    chosen, *later = (c for c, ranked in zip(candidates, ranks, strict=True) if ranked == best)
    for candidate in later:
        if _replaces(candidate.lead_in, contents(candidate.code), contents(chosen.code)):
            chosen = candidate
    return chosen


def _replaces(lead_in: str, new: frozenset[str], old: frozenset[str]) -> bool:
    """Whether it is a new version, rather than an excerpt or an aside."""
    is_small = 2 * len(new) <= len(old)
    if _CORRECTION.search(lead_in):
        return not (is_small and new < old)
    return not is_small and not _ASIDE.search(lead_in)
