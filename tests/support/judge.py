"""Measures answers with the real drivers and the real sandbox."""

import asyncio
from contextlib import AsyncExitStack

from assay_analyzers.prepared import prepare
from assay_languages.limits import with_defaults
from assay_languages.registry import LANGUAGES
from assay_proto.enums import name_of
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN
from assay_proto.v1.result_pb2 import Outcome, Status
from assay_proto.v1.task_pb2 import Limits


class Judge(AsyncExitStack):
    """`await judge(task, code, cpu_seconds=1)` gives a Result. Drivers and tasks stay warm."""

    def __init__(self, site):
        super().__init__()
        self.site = site
        self._drivers = {}
        self._prepared = {}
        self._one_at_a_time = asyncio.Lock()

    async def __call__(self, task, code, measures=(MEASURE_RUN,), **limits):
        prepared = await self.prepare(task)
        return await prepared.measure(code, measures, with_defaults(Limits(**limits)))

    async def driver(self, name):
        language = LANGUAGES[name]
        async with self._one_at_a_time:
            if language not in self._drivers:
                opening = language.open_driver(self.site)
                self._drivers[language] = await self.enter_async_context(opening)
        return self._drivers[language]

    async def prepare(self, task):
        language, key = LANGUAGES[task.language], task.SerializeToString(deterministic=True)
        driver = await self.driver(task.language)
        async with self._one_at_a_time:
            if key not in self._prepared:
                self._prepared[key] = await prepare(language, driver, task)
        return self._prepared[key]


def status(result):
    return name_of(Status, result.status)


def outcomes(result):
    """Each test's outcome, by name."""
    return {test.name: name_of(Outcome, test.outcome) for test in result.tests.results}
