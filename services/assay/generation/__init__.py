"""Asks models for responses.

with closing(Generation(tasks, settings, path)) as generation:   # checks, spends nothing
    await check_tasks(analyzer, tasks_of_its_language, limits)
    async with aclosing(generation.responses()) as responses:
        async for response in responses: ...
"""

from assay.generation.budget import CapReachedError
from assay.generation.generation import Generation
from assay.generation.preflight import check_tasks
from assay.generation.settings import Settings

__all__ = ["CapReachedError", "Generation", "Settings", "check_tasks"]
