"""Logical, source and comment lines, for any range of a file's rows."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from assay_analyzers.maintainability.marks import Mark
from assay_analyzers.parsed import Parsed
from assay_languages.counting import Lines

# A row with nothing else has no counterpart in a language of indented blocks.
_BRACES_AND_SPACE = b"{} \t\r\f"


class LineCounts:
    def __init__(self, parsed: Parsed, marks: Sequence[Mark]) -> None:
        self.rows = parsed.source.count(b"\n") + 1
        logical, source, comment = ([0] * self.rows for _ in range(3))
        from_text = parsed.language.COUNTING.lines
        for lines in from_text(parsed.code) if from_text else _marked(parsed.source, marks):
            logical[lines.row] += lines.logical
            source[lines.row] += lines.source
            comment[lines.row] += lines.comment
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


def _marked(source: bytes, marks: Sequence[Mark]) -> Iterator[Lines]:
    uncommented, offset = [], 0
    for node, roles in marks:
        if "line" in roles:
            yield Lines(node.start_point[0], logical=1)
        elif "comment" in roles:
            rows = source[node.start_byte : node.end_byte].split(b"\n")
            yield Lines(node.end_point[0], comment=sum(1 for row in rows if row.strip()))
            uncommented += [source[offset : node.start_byte], b"\n" * (len(rows) - 1)]
            offset = node.end_byte
    for row, text in enumerate(b"".join([*uncommented, source[offset:]]).split(b"\n")):
        if text.strip(_BRACES_AND_SPACE):
            yield Lines(row, source=1)
