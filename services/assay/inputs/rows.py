"""Streams the objects of a JSON Lines file or a JSON array, each with its line."""

import codecs
import io
import json
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from assay.text_files import not_utf8, opened, source_name
from assay_languages.errors import InputError
from assay_languages.limits import MIB

Row = dict[str, Any]

_CHUNK = 1 << 16
# Joining files that each begin with a byte-order mark leaves marks between rows.
_CONTENT = re.compile(r"[^\s\ufeff]")


def read_rows(path: Path, max_row_size: int, *, lists_as: str = "") -> Iterator[tuple[str, Row]]:
    """Yields each row with its origin, "FILE, line N", and its fields by `field_name`.

    With `lists_as`, a list within an array is a row too, with that one field.
    """
    with opened(path) as file:
        yield from _Scanner(file, source_name(path), max_row_size, lists_as).rows()


@lru_cache(maxsize=4096)
def field_name(heading: str) -> str:
    """`task_id` for " Task ID" and "task-id"."""
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def tidied(row: Row) -> Row:
    """Its fields by `field_name`, with null for NaN in them and in the objects that they hold."""
    return named(
        {
            field: {key: nulled(item) for key, item in value.items()}
            if isinstance(value, dict)
            else nulled(value)
            for field, value in row.items()
        }
    )


def named(row: Row) -> Row:
    """Its fields by `field_name`. Joined tables have both spellings of one, and one is null."""
    fields: Row = {}
    for spelling, value in row.items():
        if nulled(fields.get(name := field_name(spelling))) is None:
            fields[name] = value
        elif nulled(value) not in (None, fields[name]):
            first = next(other for other in row if field_name(other) == name)
            raise InputError(
                f"{first[:50]!r} and {spelling[:50]!r} are one field, with two values; keep one"
            )
    return fields


def nulled(value: object) -> object:
    """Data frames write a missing field as NaN. Among a case's values it is a number."""
    return None if isinstance(value, float) and math.isnan(value) else value


def json_object(pairs: list[tuple[str, Any]]) -> Row:
    """An `object_pairs_hook`. Without it, the last value of a key would silently win."""
    if len(row := dict(pairs)) < len(pairs):
        for key, value in pairs:
            if value is not row[key] and value != row[key]:
                raise InputError(f"the key {key[:50]!r} is given twice, with two values; keep one")
    return row


_DECODER = json.JSONDecoder(object_pairs_hook=json_object)


class _Scanner:
    """Holds little more than one row of the text at a time."""

    def __init__(
        self, file: io.BufferedIOBase, name: str, max_row_size: int, lists_as: str
    ) -> None:
        self._lists_as = lists_as
        self._file = file
        # A text file would decode ahead of the row, and lose the line of a bad byte.
        self._decoder = codecs.getincrementaldecoder("utf-8")()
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
            found = self._text[self._at : self._at + 30].splitlines()[0]
            raise self._fault(
                f"expected a JSON object, but found {found!r}; "
                "the file must hold JSON Lines or a JSON array, and nothing else"
            )
        while True:
            try:
                row, end = _DECODER.raw_decode(self._text, self._at)
                row = {self._lists_as: row} if isinstance(row, list) else tidied(row)
            except InputError as error:
                raise self._fault(str(error)) from None
            except json.JSONDecodeError as error:
                # No token spans lines, so more text cannot mend a fault on a finished line.
                if self._text.find("\n", error.pos) >= 0 or not self._read_more():
                    raise self._invalid(error) from None
            except RecursionError:
                raise self._fault("the row is nested too deeply") from None
            except ValueError:
                raise self._fault("the row holds a number with too many digits") from None
            else:
                origin = f"{self._name}, line {self._line}"
                self._advance(end)
                return origin, row

    def _invalid(self, error: json.JSONDecodeError) -> InputError:
        """On the line of the last sound token: an unclosed row is noticed only at the next."""
        sound = self._text[self._at : error.pos].rstrip()
        self._advance(self._at + len(sound))
        cause, before = error.msg.removesuffix(" at"), sound[-30:].rpartition("\n")[2]
        return self._fault(f"not valid JSON: {cause[0].lower()}{cause[1:]} after {before!r}")

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > self._max_row_size:
            raise self._fault(f"the row is over the limit of {self._max_row_size // MIB} MiB")
        # Doubling keeps the repeated parsing of a long row linear.
        return self._append(self._file.read(max(min(held, self._max_row_size - held), _CHUNK)))

    def _peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (found := _CONTENT.search(self._text, self._at)):
            self._advance(len(self._text))
            if not self._append(self._file.readline(_CHUNK)):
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

    def _append(self, data: bytes) -> bool:
        self._text, self._at = self._text[self._at :], 0
        try:
            self._text += self._decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            raise not_utf8(self._name, error, self._line + self._text.count("\n")) from None
        return bool(data)

    def _fault(self, cause: str) -> InputError:
        return InputError(f"{self._name}, line {self._line}: {cause}")
