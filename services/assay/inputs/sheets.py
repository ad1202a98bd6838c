"""Reads a CSV file as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from assay.text_files import read_text
from assay_languages.errors import InputError

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LIKE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Sheet:
    rows: list[tuple[str, dict[str, str]]]
    """Each with its origin, "FILE, line N", and its trimmed cells by `column_name`."""
    delimiter: str

    def number(self, text: str) -> float:
        """Takes a decimal comma too. Raises ValueError for what is no number."""
        # Semicolons are what a spreadsheet saves where the comma is the decimal mark.
        if self.delimiter != ";" and _LIKE_THOUSANDS.fullmatch(text):
            raise InputError(
                f"{text!r} is ambiguous; write {text.replace(',', '')} or {text.replace(',', '.')}"
            )
        return float(text.replace(",", "."))


def column_name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def read_sheet(path: Path, key_column: str) -> Sheet:
    """The header is the first line that has `key_column`. Titles above it are passed over."""
    lines = io.StringIO(read_text(path)).readlines()
    for start, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        splits = {mark: line.replace('"', "").split(mark) for mark in _DELIMITERS}
        fitting = [mark for mark in splits if key_column in map(column_name, splits[mark])]
        if fitting:
            delimiter = max(fitting, key=lambda mark: len(splits[mark]))
            return Sheet([*_rows(path, lines, start, delimiter)], delimiter)
    raise InputError(f"{path}: there is no header with a column named {key_column}")


def _rows(
    path: Path, lines: list[str], start: int, delimiter: str
) -> Iterator[tuple[str, dict[str, str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        names = [*map(column_name, next(reader))]
        if len(named := [*filter(None, names)]) > len(set(named)):
            raise InputError(f"{path}, line {start + 1}: two columns have the same name")
        for cells in reader:
            origin = f"{path}, line {start + reader.line_num}"
            cells = [cell.strip() for cell in cells]
            if any(cells[len(names) :]):
                raise InputError(
                    f"{origin}: the row has more cells than the header; "
                    f"put a cell that holds {delimiter!r} in quotes"
                )
            if any(cells) and [*map(column_name, cells)] != names:
                cells += [""] * (len(names) - len(cells))
                yield origin, {name: cell for name, cell in zip(names, cells, strict=False) if name}
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start + reader.line_num}: not valid CSV: {error}"
        ) from None
