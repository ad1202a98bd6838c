"""The Go rows of HumanEval-X and HumanEvalPack, whose tests use testify."""

import re

from assay.inputs import fields
from assay.inputs.benchmarks.go_program import program_task
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task

_GO_MOD = b"module humaneval\n\ngo 1.22\n\nrequire github.com/stretchr/testify v1.9.0\n"
# The harness adds each of these that the code mentions.
_HELPERS = "bytes crypto/md5 encoding/json fmt math math/rand regexp sort strconv strings time"


def recognises(row: Row) -> bool:
    return str(row.get("task_id")).startswith("Go/") and "test_setup" in row


def task(row: Row) -> Task:
    set_up = fields.text(fields.required(row, "test_setup"), "test_setup")
    in_prompt = fields.text(row.get("import") or "", "import")
    imports = {*_HELPERS.split(), *re.findall(r'"([\w./-]+)"', set_up + in_prompt)}
    made = program_task(row, "task_id", "test", sorted(imports))
    made.files["go.mod"] = _GO_MOD
    return made
