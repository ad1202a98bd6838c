"""The pieces of a response that may be its answer, with the prose around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from assay.extraction import bare, markup
from assay.extraction.reader import Reader

WORD = re.compile(r"\w+")

_PROSE_LENGTH = 300
_END = markup.Piece("")


@dataclass(frozen=True)
class Candidate:
    code: str
    lead_in: str
    """The end of the prose before it."""
    sequel: str
    """The start of the prose after it."""
    closed: bool
    may_be_cut_off: bool
    """The response ends inside its fence, and no closing brace shows the code to be whole."""
    is_foreign: bool
    """Its fence names another language."""


def candidates_in(pieces: list[markup.Piece], reader: Reader) -> Iterator[Candidate]:
    prose = ""
    for piece, following in pairwise([*pieces, _END]):
        is_ours = piece.tag in reader.tags
        is_foreign = bool(piece.tag) and not is_ours
        looks_like_code = reader.opening_line.search(piece.text)
        is_all_code = piece.closed and not is_foreign if looks_like_code else is_ours
        spans = [range(len(piece.text))] if is_all_code else bare.stretches(piece.text, reader)
        position = 0
        for span in spans:
            code = bare.tidy(piece.text[span.start : span.stop])
            lead_in = (prose + piece.text[position : span.start])[-_PROSE_LENGTH:]
            rest = piece.text[span.stop : span.stop + _PROSE_LENGTH]
            sequel = rest or (following.text[:_PROSE_LENGTH] if following.tag is None else "")
            is_open = piece.tag is not None and not piece.closed and following is _END
            may_be_cut_off = is_open and not rest and not code.endswith("}\n")
            yield Candidate(code, lead_in, sequel, piece.closed, may_be_cut_off, is_foreign)
            position, prose = span.stop, ""
        prose = piece.text[position:][-_PROSE_LENGTH:] if piece.tag is None else ""
