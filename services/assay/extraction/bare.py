"""Finds code in text where no fence says where it begins and ends."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from assay.extraction.reader import Reader

# An unindented line that starts as a sentence or markup does, and does not end as code does.
_PROSE_LINE = re.compile(
    r"^(?:[A-Z0-9*`<>#=_\[-]|[^\x00-\x7f]|[a-z']++(?: [a-z',]++){3}).*+(?<![{(,;])(?<!\):)$",
    re.MULTILINE,
)
_LINE_START = re.compile(r"^(?= ?\S)", re.MULTILINE)
_TRIES = 12


def stretches(text: str, reader: Reader) -> Iterator[range]:
    """Each stretch of code. Only prose is cut away: code with a syntax error keeps it."""
    position = 0
    while opening := reader.opening_line.search(text, position):
        start = _start(text, position, opening.start(), reader)
        position = _end(text, start, opening.end(), reader)
        yield range(start, position)


def tidy(code: str) -> str:
    """Code without the indentation of the text around it."""
    code = code.strip("\n")
    if code.startswith((" ", "\t")):
        code = textwrap.dedent(code)
    return code.strip() + "\n"


def _start(text: str, earliest: int, opening: int, reader: Reader) -> int:
    """Takes in the comments and statements that come before the first telling line."""
    starts = [line.start() for line in _LINE_START.finditer(text, earliest, opening)]
    for start in [*starts[:_TRIES], *starts[_TRIES:][-_TRIES:]]:
        if reader.read(text[start:opening]).parses:
            return start
    return opening


def _end(text: str, start: int, after: int, reader: Reader) -> int:
    lines = _PROSE_LINE.finditer(text, after)
    prose = (line for line in lines if not reader.read(line[0]).parses)
    for line in islice(prose, _TRIES):
        if reader.read(tidy(text[start : line.start()])).parses:
            return line.start()
    return len(text)
