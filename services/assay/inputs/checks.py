"""The fields of a native task that say how a solution is checked, read and written."""

import json
from typing import NoReturn

from assay.inputs import fields
from assay.inputs.rows import Row, field_name, named, nulled
from assay_languages.errors import InputError
from assay_languages.tasks import cases_of
from assay_proto.enums import values_by_name
from assay_proto.v1.task_pb2 import Case, Comparison, Program, Task, Workload

_CHECKS = ("cases", "program", "program_path")
_CALL_FIELDS = ("args", "expected", "also_right")
_STREAM_FIELDS = ("stdin", "stdout")
_LABELS = ("name", "group")
_COMPARISONS = {name.replace("_", "-"): rule for name, rule in values_by_name(Comparison).items()}


def read_checks(row: Row) -> Task:
    """A task with only those fields."""
    task = Task(
        entry_point=fields.label(row.get("entry_point"), "entry_point"),
        free_name=fields.flag(row.get("free_name"), "free_name"),
        prelude=fields.text(row.get("prelude") or "", "prelude"),
    )
    given = [field for field in _CHECKS if row.get(field) not in (None, "", [])]
    if len(given) > 1:
        raise InputError(f"the task has both {given[0]!r} and {given[1]!r}; keep one")
    if "cases" in given:
        _read_cases(row, task)
    elif "program" in given:
        task.program.appended = fields.text(row["program"], "program")
    elif "program_path" in given:
        task.program.CopyFrom(Program())
        task.test_path = fields.relative_path(row["program_path"], "program_path")
    for field in "tolerance", "comparison":
        if row.get(field) and "cases" not in given:
            raise InputError(f"{field} applies to cases, and the task has none")
    if listed := row.get("workloads"):
        _read_workloads(listed, task)
    return task


def checks_row(task: Task) -> Row:
    cases = cases_of(task)
    is_file = task.HasField("program") and not task.program.appended
    return {
        "program_path" if is_file else "test_path": task.test_path,
        "entry_point": task.entry_point,
        "free_name": task.free_name,
        "prelude": task.prelude,
        "program": task.program.appended,
        "tolerance": cases.tolerance,
        "comparison": next((k for k, v in _COMPARISONS.items() if v == cases.comparison), None),
        "cases": [_case_row(case, task.HasField("streams")) for case in cases.cases],
        "workloads": [{"size": w.size, "args": json.loads(w.input)} for w in task.workloads],
    }


def _read_cases(row: Row, task: Task) -> None:
    listed = row["cases"]
    if not isinstance(listed, list):
        raise fields.wrong_type("cases", "a list", listed)
    is_stream = isinstance(listed[0], dict) and any(
        field_name(field) in _STREAM_FIELDS and nulled(value) is not None
        for field, value in listed[0].items()
    )
    cases = task.streams if is_stream else task.calls
    cases.tolerance = fields.amount(row.get("tolerance"), "tolerance") or 0
    if name := fields.keyword(row.get("comparison"), "comparison"):
        known = ["any-order"] if is_stream else [*_COMPARISONS]
        if name not in known:
            raise InputError(f"unknown comparison {name!r}; these cases take {', '.join(known)}")
        cases.comparison = _COMPARISONS[name]
    for number, case in enumerate(listed, 1):
        with fields.located(f"case {number}"):
            cases.cases.append(_case(case, is_stream))


def _case(row: object, is_stream: bool) -> Case:
    if not isinstance(row, dict):
        raise fields.wrong_type("it", 'an object such as {"args": [1, 2], "expected": 3}', row)
    row = {
        field: value if field == "expected" and not is_stream else nulled(value)
        for field, value in named(row).items()
    }
    own, other = (_STREAM_FIELDS, _CALL_FIELDS) if is_stream else (_CALL_FIELDS, _STREAM_FIELDS)
    # Ignoring a misspelt "expected" would let the reference's value stand in for it unnoticed.
    is_whole = own[0] in row and own[1] in row
    strays = (key for key in row if key not in own + _LABELS and row[key] is not None)
    if stray := next((key for key in strays if key in other or not is_whole), None):
        raise InputError(
            f"the field {stray[:50]!r} does not belong here; all of a task's cases have either "
            "'args' and 'expected', or 'stdin' and 'stdout'"
        )
    case = Case(
        name=fields.label(row.get("name"), "name"), group=fields.label(row.get("group"), "group")
    )
    if is_stream:
        if row.get("stdin") is not None:
            case.input = fields.text(row["stdin"], "stdin")
        if row.get("stdout") is not None:
            case.expected = fields.text(row["stdout"], "stdout")
        return case
    case.input = _arguments(row)
    if "expected" in row:
        case.expected = _json(row["expected"], "expected")
    if not isinstance(others := row.get("also_right") or [], list):
        raise fields.wrong_type("also_right", "a list of values", others)
    case.also_right.extend(_json(other, "also_right") for other in others)
    return case


def _read_workloads(listed: object, task: Task) -> None:
    if not isinstance(listed, list):
        raise fields.wrong_type("workloads", "a list", listed)
    if not task.HasField("calls"):
        raise InputError("workloads need cases that call an entry_point, and the task has none")
    for number, row in enumerate(listed, 1):
        with fields.located(f"workload {number}"):
            if not isinstance(row, dict):
                example = 'an object such as {"size": 3, "args": [[5, 1, 4]]}'
                raise fields.wrong_type("it", example, row)
            row = named(row)
            if not (size := fields.whole_number(fields.required(row, "size"), "size")):
                raise fields.wrong_type("size", "a whole number of 1 or more", row["size"])
            task.workloads.append(Workload(size=size, input=_arguments(row)))


def _arguments(row: Row) -> str:
    if not isinstance(arguments := fields.required(row, "args"), list):
        raise fields.wrong_type("args", "a list with an item for each argument", arguments)
    return _json(arguments, "args")


def _json(value: object, field: str) -> str:
    """Only a row from a program can hold what JSON cannot."""

    def refuse(item: object) -> NoReturn:
        tags = 'a tag such as {"$set": [1, 2]} or {"$dict": [[1, "a"]]}'
        raise fields.wrong_type(field, f"JSON, with {tags} for any other type", item)

    try:
        return json.dumps(value, default=refuse)
    except ValueError:
        raise InputError(f'{field} has too long a number; write {{"$int": "hex digits"}}') from None


def _case_row(case: Case, is_stream: bool) -> Row:
    row: Row = {label: value for label in _LABELS if (value := getattr(case, label))}
    given, wanted = _STREAM_FIELDS if is_stream else _CALL_FIELDS[:2]
    row[given] = case.input if is_stream else json.loads(case.input)
    if case.HasField("expected"):
        row[wanted] = case.expected if is_stream else json.loads(case.expected)
    if case.also_right:
        row["also_right"] = [*map(json.loads, case.also_right)]
    return row
