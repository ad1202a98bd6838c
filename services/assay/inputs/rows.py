"""Streams the objects of a JSON Lines file or a JSON array, each with its line."""

import gzip
import io
import json
import math
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from assay_languages.errors import InputError
from assay_languages.limits import MIB

Row = dict[str, Any]

STANDARD_INPUT = Path("-")

_GZIP_FIRST_BYTE = b"\x1f"
_CHUNK = 1 << 16
# Joining files that each begin with a byte-order mark leaves marks between rows.
_CONTENT = re.compile(r"[^\s\ufeff]")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder()


def read_rows(path: Path, max_row_size: int, *, lists_as: str = "") -> Iterator[tuple[str, Row]]:
    """Yields each row with its origin, "FILE, line N".

    With `lists_as`, a list within an array is a row too, with that one field.
    """
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        with ExitStack() as stack:
            source = sys.stdin.fileno() if path == STANDARD_INPUT else path
            file = stack.enter_context(open(source, "rb", closefd=path != STANDARD_INPUT))
            zipped = file.peek(1).startswith(_GZIP_FIRST_BYTE)
            data = gzip.GzipFile(fileobj=file) if zipped else file
            text = stack.enter_context(io.TextIOWrapper(data, "utf-8", "surrogateescape"))
            yield from _Scanner(text, name, max_row_size, lists_as).rows()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip data is damaged or cut short: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


def _nulled(row: Row, depth: int = 1) -> Row:
    """Data frames write a missing field as NaN. Deeper down, as in a case, it is a number."""
    for field, value in row.items():
        if isinstance(value, float) and math.isnan(value):
            row[field] = None
        elif depth and isinstance(value, dict):
            _nulled(value, depth - 1)
    return row


class _Scanner:
    """Holds little more than one row of the text at a time."""

    def __init__(self, stream: IO[str], name: str, max_row_size: int, lists_as: str) -> None:
        self._lists_as = lists_as
        self._stream = stream
        self._name = name
        self._max_row_size = max_row_size
        self._text = ""
        self._at = 0
        self._line = 1

    def rows(self) -> Iterator[tuple[str, Row]]:
        while self._peek():
            if self._take("["):
                yield from self._array()
            else:
                yield self._row()

    def _array(self) -> Iterator[tuple[str, Row]]:
        while not self._take("]"):
            if not self._peek():
                raise self._fault("the file ends before the array is closed")
            yield self._row()
            if not self._take(",") and self._peek() not in ("]", ""):
                raise self._fault("not valid JSON: a comma is missing between two rows")

    def _row(self) -> tuple[str, Row]:
        if self._peek() not in (("{", "[") if self._lists_as else ("{",)):
            found = self._text[self._at : self._at + 30].partition("\n")[0]
            raise self._fault(f"expected a JSON object, but found {found!r}")
        while True:
            try:
                row, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # No token spans lines, so more text cannot mend a fault on a finished line.
                if self._text.find("\n", error.pos) >= 0 or not self._read_more():
                    raise self._fault(f"not valid JSON: {self._explain(error)}") from None
            except RecursionError:
                raise self._fault("the row is nested too deeply") from None
            except ValueError:
                raise self._fault("the row holds a number with too many digits") from None
            else:
                origin = f"{self._name}, line {self._line}"
                self._advance(end)
                return origin, {self._lists_as: row} if isinstance(row, list) else _nulled(row)

    def _explain(self, error: json.JSONDecodeError) -> str:
        cause = error.msg.removesuffix(" at")
        before = error.doc[max(error.pos - 30, 0) : error.pos].rstrip().rpartition("\n")[2]
        return f"{cause[0].lower()}{cause[1:]} after {before!r}"

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > self._max_row_size:
            raise self._fault(f"the row is over the limit of {self._max_row_size // MIB} MiB")
        # Doubling keeps the repeated parsing of a long row linear.
        return self._append(self._stream.read(min(held, self._max_row_size + 1 - held)))

    def _peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (found := _CONTENT.search(self._text, self._at)):
            self._advance(len(self._text))
            if not self._append(self._stream.readline(_CHUNK)):
                return ""
        self._advance(found.start())
        return found.group()

    def _take(self, mark: str) -> bool:
        if found := self._peek() == mark:
            self._at += 1
        return found

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _append(self, more: str) -> bool:
        if not more:
            return False
        self._text, self._at = self._text[self._at :] + more, 0
        if not more.isascii() and (byte := _UNDECODED_BYTE.search(self._text)):
            self._advance(byte.start())
            raise self._fault("the text is not UTF-8; save the file as UTF-8")
        return True

    def _fault(self, cause: str) -> InputError:
        return InputError(f"{self._name}, line {self._line}: {cause}")
