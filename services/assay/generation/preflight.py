"""Finds out, before any money is spent, whether answers to the tasks could be scored."""

from collections.abc import Sequence

from assay.orchestrator.run import Measurer, task_group
from assay_languages.errors import InputError
from assay_proto.v1.analyzer_pb2 import PrepareTaskRequest
from assay_proto.v1.task_pb2 import Limits, Task


async def check_tasks(analyzer: Measurer, tasks: Sequence[Task], limits: Limits) -> dict[str, str]:
    """Raises InputError for a broken task. Returns why references fail here, by task."""
    suspects: dict[str, str] = {}
    waiting = iter(tasks)

    async def lane() -> None:
        for task in waiting:
            try:
                prepared = await analyzer.prepare(PrepareTaskRequest(task=task, limits=limits))
            except InputError as error:
                raise InputError(f"the task {task.task_id} cannot be scored: {error}") from None
            if prepared.HasField("reference_fault"):
                suspects[task.task_id] = prepared.reference_fault

    async with task_group() as group:
        for _ in range(max(analyzer.description.queue_capacity // 2, 1)):
            group.create_task(lane())
    return suspects
