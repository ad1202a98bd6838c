"""The Java rows of HumanEval-X, and of HumanEvalPack, which adds fields to them."""

from assay.inputs.benchmarks.java_program import program_task
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task


def recognises(row: Row) -> bool:
    is_java = str(row.get("task_id")).startswith("Java/")
    return is_java and row.keys() >= {"prompt", "test", "declaration"}


def task(row: Row) -> Task:
    return program_task(row, id_field="task_id", tests_field="test")
