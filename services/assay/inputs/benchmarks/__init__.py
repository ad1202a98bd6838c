"""Adapters that read public benchmarks' rows, unchanged, as tasks."""

from typing import Protocol

from assay.inputs import fields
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
from assay.text_files import plain
from assay_languages.registry import language_named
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


def benchmark_task(row: Row) -> Task | None:
    """Adapters see no null field, their code `plain`, and the language by Assay's name for it."""
    row = {
        field: plain(value) if isinstance(value, str) else value
        for field, value in row.items()
        if value is not None
    }
    if name := fields.label(row.pop("language", None), "language"):
        row["language"] = language_named(name).NAME
    return next((adapter.task(row) for adapter in ADAPTERS if adapter.recognises(row)), None)
