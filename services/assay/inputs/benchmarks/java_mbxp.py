"""The Java rows of MBXP, and of the other sets that mxeval publishes in its form."""

from assay.inputs.benchmarks.java_program import program_task
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task


def recognises(row: Row) -> bool:
    is_mbxp = row.keys() >= {"prompt", "test", "entry_point"} and "declaration" not in row
    return is_mbxp and row.get("language") == "java"


def task(row: Row) -> Task:
    return program_task(row, id_field="task_id", tests_field="test")
