"""MBPP, in its full and its sanitized form."""

import re

from assay.inputs import fields
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task

_DEFINITION = re.compile(r"^def +(\w+)", re.MULTILINE)
_CALL = re.compile(r"(?<![\w.])(\w+) *\(")


def recognises(row: Row) -> bool:
    return "test_list" in row and "base_input" not in row


def task(row: Row) -> Task:
    asserts = fields.lines(fields.required(row, "test_list"), "test_list")
    # It may use the solution's classes, so it comes after the solution.
    set_up = fields.text(row.get("test_setup_code") or "", "test_setup_code")
    code = fields.text(row.get("code") or "", "code")
    defined = set(_DEFINITION.findall(code))
    return Task(
        task_id=fields.label(fields.required(row, "task_id"), "task_id"),
        kind=TASK_KIND_WRITE_CODE,
        language="python",
        source_path="solution.py",
        prompt=fields.text(row.get("prompt") or row.get("text") or "", "prompt"),
        references=[code] if code else [],
        program=Program(appended=f"{set_up}\n{asserts}" if set_up else asserts),
        entry_point=next((name for name in _CALL.findall(asserts) if name in defined), ""),
        prelude=fields.lines(row.get("test_imports") or [], "test_imports"),
    )
