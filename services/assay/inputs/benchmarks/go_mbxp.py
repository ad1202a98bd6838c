"""MBXP's Go rows. The tests have their own main, and panic on a wrong answer."""

from assay.inputs.benchmarks.go_program import program_task
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task


def recognises(row: Row) -> bool:
    is_other = "test_setup" in row or "declaration" in row
    return row.get("language") == "go" and "test" in row and "entry_point" in row and not is_other


def task(row: Row) -> Task:
    # Only the tests use these, and every prompt has them: no completion gains an import.
    return program_task(row, "task_id", "test", ["encoding/json", "reflect"])
