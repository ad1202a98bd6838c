"""MultiPL-E's Go rows, whose tests have a subtest for each row of a table."""

from assay.inputs.benchmarks.go_program import program_task
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task


def recognises(row: Row) -> bool:
    return row.get("language") == "go" and "name" in row and "tests" in row


def task(row: Row) -> Task:
    return program_task(row, "name", "tests", ["fmt", "testing"])
