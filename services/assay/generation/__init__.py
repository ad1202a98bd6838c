"""Asks models for responses.

    with closing(Generation(tasks, settings, path)) as generation:   # checks, spends nothing
        await check_tasks(analyzer, tasks_of_its_language, limits)
        async with aclosing(generation.responses()) as responses:
            async for response in responses: ...

`generation.total` responses come, those on disk first, each (task, model, run) once. Runs count
from 1. CapReachedError follows the last one if the cap left some unasked. The file may hold
other tasks and models too; they are kept, count against the cap, and are not yielded.
"""

from assay.generation.settings import Settings

__all__ = ["Settings"]
