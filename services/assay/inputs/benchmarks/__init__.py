"""Adapters that read public benchmarks' rows, unchanged, as tasks."""

from typing import Protocol

from assay.inputs.benchmarks import (
    classeval,
    evalplus,
    go_humaneval_x,
    go_mbxp,
    go_multipl_e,
    java_humaneval_x,
    java_mbxp,
    java_multipl_e,
    mbpp,
    python_humaneval,
)
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task


class Adapter(Protocol):
    def recognises(self, row: Row) -> bool:
        """Going by its fields. At most one adapter recognises a row."""

    def task(self, row: Row) -> Task: ...


ADAPTERS: list[Adapter] = [
    java_humaneval_x,
    java_mbxp,
    java_multipl_e,
    evalplus,
    python_humaneval,
    mbpp,
    classeval,
    go_mbxp,
    go_humaneval_x,
    go_multipl_e,
]
