"""What Java's benchmarks have in common: a prompt that opens a method, and tests that follow it."""

import re

from assay.inputs.fields import label, required, text
from assay.inputs.rows import Row
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task

_CLASS = re.compile(r"^(?:public )?class (\w+)", re.MULTILINE)
_OPEN_METHOD = re.compile(r"(?<!\w)(\w++) ?\([^(){}]*+\)[\w ,.]*+\{\s*+\Z")


def program_task(row: Row, *, id_field: str, tests_field: str) -> Task:
    prompt = text(required(row, "prompt"), "prompt")
    if not (opened := _CLASS.search(prompt)):
        raise InputError("the prompt opens no Java class")
    method = _OPEN_METHOD.search(prompt)
    name = method[1] if method else label(row.get("entry_point"), "entry_point")
    reference = text(row.get("canonical_solution") or "", "canonical_solution")
    return Task(
        task_id=label(required(row, id_field), id_field),
        kind=TASK_KIND_WRITE_CODE,
        language="java",
        source_path=f"{opened[1]}.java",
        prompt=prompt,
        # The tests have no imports of their own, and a whole-file answer may drop the prompt's.
        prelude="\n".join(re.findall(r"^import .*;", prompt, re.MULTILINE)),
        entry_point=f"{opened[1]}.{name}" if name else "",
        references=[prompt + reference] if reference.strip() else [],
        program=Program(appended=text(required(row, tests_field), tests_field)),
    )
