"""A prompt that is code and ends inside a function, which an answer may merely continue."""

import re
import textwrap
from dataclasses import dataclass

from assay.extraction.bare import prose_lines
from assay.extraction.markup import Piece
from assay.extraction.reader import Reader

_CLOSERS = ("", "}\n", "}\n}\n")
_RETURN = re.compile(r"\b(?:return|yield)\b")
_OUTER_STATEMENT = re.compile(r"^\w.*", re.MULTILINE)
_OUTER_RETURN = re.compile(r"^return\b", re.MULTILINE)


@dataclass(frozen=True)
class OpenPrompt:
    reader: Reader
    text: str
    name: str
    """Of the function in which it ends."""
    start: int
    """Of the line that names that function."""

    def with_body(self, piece: Piece) -> str | None:
        """The whole file, if the piece is the rest of the function."""
        body = piece.text.strip("\n").rstrip() + "\n"
        flush = textwrap.dedent(body)
        reading = self.reader.read(flush)
        if self.name in reading.definitions or not _RETURN.search(body):
            return None
        # Indented code that does nothing but define things is a file in an indented fence.
        opens = self.reader.opening_line.match
        outer = [flush, *_OUTER_STATEMENT.findall(flush)]
        is_inside = body[0] in " \t" and (flush[0] in " \t" or not all(map(opens, outer)))
        if reading.definitions and not is_inside and not _OUTER_RETURN.search(flush):
            return None
        whole = f"{self.text.rstrip()}\n{self._indented(body, flush)}"
        # A fenced body with a syntax error is still the answer. Unfenced, it may be prose.
        return _closed(whole, self.reader) or (whole if piece.closed else None)

    def with_member(self, code: str) -> str | None:
        """The whole file, if the code is the method without the class that the prompt began."""
        indent = _indent_of(self.text[self.start :])
        if not indent or self.reader.read(code).has_header:
            return None
        start = self.reader.definition_lines(code).get(self.name)
        if start is None or _indent_of(code[start:]):
            return None
        return _closed(self.text[: self.start] + textwrap.indent(code, indent), self.reader)

    def _indented(self, body: str, flush: str) -> str:
        last = self.text.rstrip().rpartition("\n")[2]
        indent = _indent_of(last) + ("    " if last.endswith(":") else "")
        first, *rest = filter(str.strip, body.split("\n"))
        if flush[0] in " \t":
            return body
        depths = [len(_indent_of(line)) for line in rest]
        # Trimming a reply takes the indentation off its first line alone.
        if (
            first == first.lstrip()
            and rest
            and min(depths) >= len(indent)
            and (depths[0] > len(indent)) == first.endswith(":")
        ):
            return indent + body
        return textwrap.indent(flush, indent)


def open_prompt(text: str, reader: Reader) -> OpenPrompt | None:
    if not reader.opening_line.search(text) or not (whole := _closed(f"{text}\n", reader)):
        return None
    if not (lines := reader.definition_lines(whole)):
        return None
    name = max(lines, key=lines.__getitem__)
    return OpenPrompt(reader, text, name, lines[name])


def _closed(code: str, reader: Reader) -> str | None:
    """With the braces that it takes to parse."""
    return next((code + end for end in _CLOSERS if reader.read(code + end).parses), None)


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def reads_as_code(prompt: str, reader: Reader) -> bool:
    return bool(prompt.strip()) and bool(
        reader.opening_line.match(prompt.lstrip())
        or reader.read(prompt).parses
        or open_prompt(prompt, reader)
    )


def reads_as_prose(prompt: str, reader: Reader) -> bool:
    """It begins with a sentence, so that no code could continue it."""
    first_line = prompt.lstrip().partition("\n")[0]
    return 0 in prose_lines(first_line, 0, reader) and not reads_as_code(prompt, reader)
