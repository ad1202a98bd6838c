"""Logical, source and comment lines, for any range of a file's rows."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from assay_analyzers.maintainability.marks import Mark
from assay_analyzers.parsed import Parsed
from assay_languages.counting import Lines

# A row with nothing else has no counterpart in a language of indented blocks.
_BRACES_AND_SPACE = b"{} \t\r\f"

_Counts = tuple[list[int], list[int], list[int]]
"""The logical, source and comment lines of each row."""


class LineCounts:
    def __init__(self, parsed: Parsed, marks: Sequence[Mark]) -> None:
        self.rows = parsed.source.count(b"\n") + 1
        from_text = parsed.language.COUNTING.lines
        logical, source, comment = (
            _by_row(from_text(parsed.code), self.rows)
            if from_text
            else _marked(parsed.source, marks, self.rows)
        )
        self._sums = [[0, *accumulate(counts)] for counts in (logical, source, comment)]
        # For each row, the first of the comments that stand directly above it.
        self._tops = [0]
        for row in range(self.rows):
            is_comment = comment[row] and not source[row] and not logical[row]
            self._tops.append(self._tops[row] if is_comment else row + 1)

    def between(self, first: int, last: int) -> Lines:
        """Both rows included, with the comments directly above the first."""
        top = self._tops[first]
        return Lines(top, *(sums[last + 1] - sums[top] for sums in self._sums))


def _by_row(pieces: Iterable[Lines], rows: int) -> _Counts:
    logical, source, comment = [0] * rows, [0] * rows, [0] * rows
    for lines in pieces:
        logical[lines.row] += lines.logical
        source[lines.row] += lines.source
        comment[lines.row] += lines.comment
    return logical, source, comment


def _marked(source: bytes, marks: Sequence[Mark], rows: int) -> _Counts:
    logical, comment = [0] * rows, [0] * rows
    uncommented, offset = [], 0
    for node, roles in marks:
        if "line" in roles:
            logical[node.start_point[0]] += 1
        elif "comment" in roles:
            spanned = source[node.start_byte : node.end_byte].split(b"\n")
            comment[node.end_point[0]] += sum(1 for row in spanned if row.strip())
            uncommented += [source[offset : node.start_byte], b"\n" * (len(spanned) - 1)]
            offset = node.end_byte
    code = b"".join([*uncommented, source[offset:]]).translate(None, _BRACES_AND_SPACE)
    return logical, [1 if row else 0 for row in code.split(b"\n")], comment
