"""A file's text, and places in it as an editor counts them."""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from assay_languages.limits import MAX_RESPONSE_BYTES
from assay_languages.workspace import text_of

# str.splitlines, and so pygls, would also break at a form feed or U+2028.
_LINE_BREAK = re.compile(r"\r\n?|\n")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_WORD = re.compile(r"\w+")
_BOM = "\ufeff"


@dataclass(frozen=True)
class Text:
    """Lines and columns that are given to it count code points from 1, as the service's do."""

    string: str

    @classmethod
    def on_disk(cls, path: Path) -> Self:
        """Empty if it cannot be read. No file that is checked is longer than this reads."""
        # A compiler can be made to name any path, and reading a pipe would never end.
        if not os.path.isfile(path):
            return cls("")
        try:
            with path.open("rb") as file:
                return cls(text_of(file.read(MAX_RESPONSE_BYTES)))
        except OSError:
            return cls("")

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.string)

    @cached_property
    def data(self) -> bytes:
        """A lone CR ends a line in an editor, but not in every parser."""
        return _LONE_RETURN.sub("\n", self.string).encode(errors="replace")

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def reads_as(self, other: "Text") -> bool:
        """Editors drop a BOM, and may change line endings or add a last one."""
        ours, theirs = ("\n".join(each.lines).strip(_BOM).rstrip("\n") for each in (self, other))
        return ours == theirs

    def range_of(self, line: int, column: int, codec: PositionCodec) -> Range:
        """The word there, or else the rest of the line. Column 0 means the line's code."""
        row = min(max(line, 1), len(self.lines)) - 1
        code = self.lines[row]
        if column:
            start = min(column - 1 + (row == 0 and code.startswith(_BOM)), len(code))
        else:
            start = len(code) - len(code.lstrip())
        word = _WORD.match(code, start) if column else None
        end = word.end() if word else max(start, len(code.rstrip()))
        return Range(*(Position(row, codec.client_num_units(code[:at])) for at in (start, end)))

    def word_at(self, position: Position, codec: PositionCodec) -> str:
        if position.line >= len(self.lines):
            return ""
        at = codec.position_from_client_units(self.lines, position).character
        words = _WORD.finditer(self.lines[position.line])
        return next((word[0] for word in words if word.start() <= at < word.end()), "")
