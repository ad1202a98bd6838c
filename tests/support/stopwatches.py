"""Reads a language's stopwatch directly, with no references and no turns."""

import json
from contextlib import asynccontextmanager

from assay_languages.limits import with_defaults
from assay_languages.stopwatch import warmed
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Case, Cases, Limits, Task

KIB = 1024


@asynccontextmanager
async def reader(driver, source_path, code, *, warm_up=(), weighing=False):
    """Gives `read(*arguments)`, which calls the solution's `f` in one process."""
    calls = Cases(cases=[Case(input="[]")])
    task = Task(kind=TASK_KIND_WRITE_CODE, source_path=source_path, entry_point="f", calls=calls)
    project, limits = await driver.prepare_solution(task), with_defaults(Limits())
    inputs = [json.dumps(each) for each in warm_up]
    try:
        async with (
            project.stopwatch(code) as stopwatch,
            stopwatch.site.cores.claim() as core,
            warmed(stopwatch, core, inputs, limits, weighing=weighing) as runner,
        ):
            yield lambda *arguments: runner.read(json.dumps(arguments, indent=1), 5)
    finally:
        project.close()
