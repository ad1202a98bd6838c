"""Finds one metric in a run, a JSON Lines file or a CSV file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from assay.inputs.fields import label
from assay.inputs.rows import Row, field_name, read_rows
from assay.inputs.sheets import read_sheet
from assay.profiles import profile_named
from assay.store import read_run
from assay.store.export import result_row
from assay.text_files import STANDARD_INPUT, format_of
from assay_languages.errors import InputError
from assay_languages.limits import MIB

_TASK_COLUMNS = [
    stem + ending
    for stem in ("task", "question", "problem", "prompt", "exercise", "item", "instance", "case")
    for ending in ("_id", "id", "", "_name", "_number", "_no", "_no.", "_#")
]
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_MAX_ROW = 64 * MIB
_MAX_DEPTH = 4
_NAMES_LISTED = 30
_NOT_A_MEAN = {
    "sum": "The profile adds up a model's scores. Here they are averaged.",
    "race": "This compares the responses' scores, whose mean is not the RACE score.",
}
# Tools that hold every number as a float write the task 7 as 7.0.
_ZERO_FRACTION = re.compile(r"^(\d+)[.,]0+$")
_TOTAL = re.compile(r"((grand |sub ?)?totals?|overall):?", re.IGNORECASE)
# A spreadsheet names the subtotal of A "A Total".
_SUMMARY = re.compile(
    rf"{_TOTAL.pattern}|(.* total|sum|all|average|avg|mean|median):?", re.IGNORECASE
)


class Cell(NamedTuple):
    origin: str
    model: str
    task: str
    text: str
    """Empty where the row has no value."""


@dataclass
class Column:
    cells: list[Cell]
    task_column: str | None
    """Without one, each row is a task of its own."""
    decimal_mark: str = "."
    notes: list[str] = field(default_factory=list)


def read_column(source: Path, metric: str, task: str | None, profile: str | None) -> Column:
    if source.is_dir():
        with read_run(source, profile_named(profile) if profile else None) as run:
            rows = ((str(source), result_row(result)) for result in run.results())
            column = _column(source, rows, metric, task)
        if field_name(metric) == "score" and run.profile.aggregate in _NOT_A_MEAN:
            column.notes.append(_NOT_A_MEAN[run.profile.aggregate])
        return column
    if profile:
        raise InputError(f"--profile rescores a run's folder, which {source} is not")
    if source == STANDARD_INPUT or format_of(source) in _JSON_SUFFIXES:
        return _column(source, read_rows(source, _MAX_ROW), metric, task)
    sheet = read_sheet(source, "model")
    for origin, row in sheet.rows:
        if not row.get("model"):
            raise InputError(f"{origin}: the row names no model")
    column = _column(source, sheet.rows, metric, task)
    column.decimal_mark = sheet.decimal_mark(field_name(metric))
    _refuse_totals(column.cells)
    return column


def _refuse_totals(cells: list[Cell]) -> None:
    # Among tasks that have names, sum and average are as likely to be functions to write.
    are_numbered = all(
        any(map(str.isdigit, task)) or _SUMMARY.fullmatch(task)
        for task in {cell.task for cell in cells}
    )
    for cell in cells:
        for what, name, pattern in (
            ("model", cell.model, _SUMMARY),
            ("task", cell.task, _SUMMARY if are_numbered else _TOTAL),
        ):
            if pattern.fullmatch(name):
                raise InputError(
                    f"{cell.origin}: {name[:50]!r} looks like a row of totals, which would count "
                    f"as a {what}; remove the row, or rename the {what} if it is one"
                )


def _column(source: Path, rows: Iterable[tuple[str, Row]], metric: str, task: str | None) -> Column:
    cells: list[Cell] = []
    names: dict[str, None] = {}
    path, task = field_name(metric), task and field_name(task)
    for origin, row in rows:
        fields = dict(_flat(row))
        if not cells and not task:
            task = next((name for name in _TASK_COLUMNS if name in fields), None)
        names |= dict.fromkeys(fields)
        if "model" not in fields:
            raise InputError(f"{origin}: the row has no field named model")
        if task and not fields.get(task):
            if task not in names:
                raise _unknown(source, task, names, "--task-column")
            raise InputError(f"{origin}: the row has no {task}")
        value = fields.get(path, "")
        # It says nothing about the model.
        if path == "status" and value == "harness_error":
            value = ""
        task_id = _ZERO_FRACTION.sub(r"\1", label(fields[task], task)) if task else str(len(cells))
        cells.append(Cell(origin, label(fields["model"], "model"), task_id, value))
    if not cells:
        raise InputError(f"{source}: there are no rows to compare")
    if path not in names:
        raise _unknown(source, path, names, "--metric")
    return Column(cells, task)


def _flat(row: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each field by its dotted path. A list stands for its length."""
    for name, value in row.items():
        path = prefix + field_name(name)
        if not isinstance(value, dict):
            yield path, "" if value is None else str(len(value) if type(value) is list else value)
        elif prefix.count(".") < _MAX_DEPTH:
            yield from _flat(value, f"{path}.")


def _unknown(source: Path, name: str, names: Mapping[str, None], flag: str) -> InputError:
    near = [known for known in names if name in known] or get_close_matches(name[:100], names)
    offered = near or [*dict.fromkeys(known.partition(".")[0] for known in names)]
    listed = ", ".join(known[:60] for known in offered[:_NAMES_LISTED])
    return InputError(
        f"{source} has no values named {name!r}; give {flag} one of "
        f"{'these' if near else 'its fields'}: {listed}"
    )
