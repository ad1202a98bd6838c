"""What the Go benchmarks have in common: a prompt to complete, and checks that follow it."""

import re
from collections.abc import Iterable

from assay.inputs import fields
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task

_FUNCTION = re.compile(r"^func +(\w+)", re.MULTILINE)


def program_task(row: Row, id_field: str, test_field: str, imports: Iterable[str]) -> Task:
    """The harness imports each of `imports` wherever it is used."""
    prompt, tests = (fields.text(fields.required(row, f), f) for f in ("prompt", test_field))
    solution = fields.text(row.get("canonical_solution") or "", "canonical_solution")
    last_function = "".join(_FUNCTION.findall(prompt)[-1:])
    return Task(
        task_id=fields.label(fields.required(row, id_field), id_field),
        kind=TASK_KIND_WRITE_CODE,
        language="go",
        source_path="solution.go",
        prompt=prompt,
        references=[prompt + solution] if solution else [],
        entry_point=last_function,
        prelude="package main\n" + "".join(f'import "{path}"\n' for path in imports),
        program=Program(appended=tests),
    )
