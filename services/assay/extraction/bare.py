"""Finds code in text where no fence says where it begins and ends."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from assay.extraction.reader import Reader

_PROSE_LINE = re.compile(
    r"""^
    (?![\w.]++(?:\(|(?:,[ ]?\w++)*+(?::[ ]?\S++)?[ ]?=))  # It is no call or assignment,
    (?:[A-Z0-9*`<>\#=_\[-]|[^\x00-\x7f]|[a-z']++(?:[ ][a-z',]++){3})  # starts as text does
    .*+(?<![{(\[,;\\])(?<!\):)(?<!["']{3})  # and does not end as code does.
    $""",
    re.MULTILINE | re.VERBOSE,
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


def prose_lines(text: str, start: int, reader: Reader) -> Iterator[int]:
    """Where each unindented line begins that reads as prose and not as code."""
    lines = _PROSE_LINE.finditer(text, start)
    return (line.start() for line in lines if not reader.read(line[0]).parses)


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
    for end in islice(prose_lines(text, after, reader), _TRIES):
        if reader.read(tidy(text[start:end])).parses:
            return end
    return len(text)
