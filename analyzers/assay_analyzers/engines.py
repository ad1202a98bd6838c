"""Chooses what runs a task's tests."""

from typing import NamedTuple

from assay_languages.language import Driver, Language
from assay_languages.tasks import has_checks
from assay_proto.v1.task_pb2 import ENGINE_STOCK, ENGINE_WARM, Engine, Task


class Choice(NamedTuple):
    engine: Engine.ValueType
    reason: str | None = None
    """Why it is not the one that was asked for, or the usual one."""


def choose_engine(language: Language, driver: Driver, task: Task) -> Choice:
    if task.WhichOneof("check") or not has_checks(task, language):
        is_overruled = task.engine == ENGINE_STOCK
        return Choice(ENGINE_WARM, "the task has no test files" if is_overruled else None)
    if task.engine:
        return Choice(task.engine)
    reason = driver.why_not_warm(task)
    return Choice(ENGINE_STOCK if reason else ENGINE_WARM, reason)
