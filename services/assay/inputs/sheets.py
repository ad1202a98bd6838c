"""Reads a CSV file as people and spreadsheets save it."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import not_
from pathlib import Path

from assay.inputs.fields import label
from assay.inputs.rows import field_name
from assay.numerals import decimal_mark_in
from assay.text_files import read_text
from assay_languages.errors import InputError

_NO_VALUE = {
    *("", "-", "\N{EN DASH}", "\N{EM DASH}", "?"),
    *("n/a", "#n/a", "na", "nan", "null", "none", "unknown"),
}
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 20

_Rows = list[tuple[str, dict[str, str]]]


@dataclass(frozen=True)
class Sheet:
    rows: _Rows
    """Each with its origin, "FILE, line N", and its trimmed cells by `field_name`."""
    delimiter: str = ","

    def decimal_mark(self, *columns: str) -> str:
        """As these columns of numbers show it. A point in another, as in 4.1, may be a label's."""
        if self.delimiter == ",":
            return "."
        shown = {decimal_mark_in(row.get(name, "")) for _, row in self.rows for name in columns}
        # Semicolons are what a spreadsheet saves where the comma is the decimal mark.
        return "," if "," in shown or (self.delimiter == ";" and "." not in shown) else "."


def has_value(cell: str) -> bool:
    return cell.strip().lower() not in _NO_VALUE


def read_sheet(path: Path, key_column: str) -> Sheet:
    """The header is the fullest of the first lines that have `key_column`. A title may have it."""
    lines = io.StringIO(read_text(path)).readlines()
    widths = {
        (start, delimiter): sum(map(bool, names))
        for start, line in enumerate(lines[:_LINES_ABOVE_HEADER])
        for delimiter in _DELIMITERS
        if key_column in (names := [*map(field_name, line.replace('"', "").split(delimiter))])
    }
    if not widths:
        raise InputError(f"{path}: there is no header with a column named {key_column}")
    start, delimiter = max(widths, key=widths.__getitem__)
    return Sheet([*_rows(path, lines, start, delimiter)], delimiter)


def _rows(
    path: Path, lines: list[str], start: int, delimiter: str
) -> Iterator[tuple[str, dict[str, str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        names = [*map(field_name, next(reader))]
        for name, count in Counter(names).items():
            if name and count > 1:
                raise InputError(
                    f"{path}, line {start + 1}: {count} columns are named {name[:50]!r}; keep one"
                )
        # pandas writes its index first, with no name.
        index_width = len([*takewhile(not_, names)])
        for cells in reader:
            origin = f"{path}, line {start + reader.line_num}"
            cells = [label(cell, "a cell") for cell in cells]
            if any(cells[len(names) :]):
                raise InputError(
                    f"{origin}: the row has more cells than the header; "
                    f"put a cell that holds {delimiter!r} in quotes"
                )
            for name, cell in [*zip(names, cells, strict=False)][index_width:]:
                if cell and not name:
                    raise InputError(
                        f"{origin}: {cell[:50]!r} is in a column with no name; name the column, "
                        f"or put a cell that holds {delimiter!r} in quotes"
                    )
            if any(cells) and [*map(field_name, cells)] != names:
                cells += [""] * (len(names) - len(cells))
                yield origin, {name: cell for name, cell in zip(names, cells, strict=False) if name}
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start + reader.line_num}: not valid CSV: {error}"
        ) from None
