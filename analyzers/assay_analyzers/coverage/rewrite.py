"""Puts text around nodes of a source, and keeps track of its lines."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from tree_sitter import Node

from assay_languages.probes import Place, ProbeSyntax

_INDENT = re.compile(rb"[ \t\f]*")


@dataclass(frozen=True, order=True)
class _Insertion:
    offset: int
    nesting: tuple[int, ...]
    """Orders those at one offset: ends from the inside out, then starts from the outside in."""
    text: bytes


class Rewriter:
    def __init__(self, source: bytes, syntax: ProbeSyntax) -> None:
        self._source = source
        self._templates = syntax.templates
        self._insertions: list[_Insertion] = []
        self.parsed = source
        """The source as the grammar can read it. Offsets are the same in both."""
        for pattern, stand_in in syntax.respellings:
            self.parsed = re.sub(pattern, stand_in, self.parsed)
        self._line_starts = [0, *(end.end() for end in re.finditer(rb"\n", self.parsed))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def wrap(self, node: Node, place: Place, probe: int = 0, switch: int = 0) -> None:
        start, end = node.byte_range
        text = self._templates[place].replace("<probe>", str(probe))
        text = text.replace("<switch>", str(switch))
        if "<indent>" in text and (
            indent := _INDENT.match(self.parsed, self._line_starts[self.line_of(start) - 1])
        ):
            text = text.replace("<indent>", indent[0].decode())
        before, after = text.encode().split(b"<code>")
        self._insertions.append(_Insertion(start, (1, -end, place.value), before))
        self._insertions.append(_Insertion(end, (0, -start, -place.value), after))

    def text(self) -> bytes:
        pieces = []
        copied = 0
        for insertion in sorted(self._insertions):
            pieces += [self._source[copied : insertion.offset], insertion.text]
            copied = insertion.offset
        return b"".join([*pieces, self._source[copied:]])

    def moved(self, span: range) -> range:
        """Where bytes of the source lie in `text`, without what was put just before or after."""
        before = sum(len(each.text) for each in self._insertions if each.offset <= span.start)
        upto = sum(len(each.text) for each in self._insertions if each.offset < span.stop)
        return range(span.start + before, span.stop + upto)

    def line_origins(self) -> tuple[int, ...]:
        added = [
            self.line_of(insertion.offset)
            for insertion in self._insertions
            for _ in range(insertion.text.count(b"\n"))
        ]
        return tuple(sorted([*range(1, len(self._line_starts) + 1), *added])) if added else ()
