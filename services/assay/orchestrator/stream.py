"""Measures responses while they arrive.

The store is the queue, so a source never waits for the analyzers, and a backlog takes no memory.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import count
from pathlib import Path

from assay.inputs.fields import located
from assay.orchestrator import run
from assay.orchestrator.options import Options
from assay.orchestrator.remote import RemoteScheduler
from assay.orchestrator.scheduler import Progress, Scheduler
from assay.store import Store
from assay_proto.v1.task_pb2 import Response

# A source that never waits must not keep the analyzers idle, nor make each wave tiny.
_ADDED_AT_A_STRETCH = 64
# A wave ends before the next begins, so the first of many responses should not be one alone.
_GATHERING_SECONDS = 0.05


@asynccontextmanager
async def open_analyzers(
    languages: Iterable[str], options: Options, folder: Path
) -> AsyncIterator[dict[str, run.Measurer]]:
    """By language, once all of them answer."""
    analyzers = {language: run.analyzer_for(language, options, folder) for language in languages}
    async with AsyncExitStack() as stack:
        async with run.task_group() as group:
            for analyzer in analyzers.values():
                group.create_task(stack.enter_async_context(analyzer))
        yield analyzers


async def measure_stream(
    store: Store,
    analyzers: Mapping[str, run.Measurer],
    responses: AsyncIterable[Response],
    options: Options,
    progress: Progress,
) -> None:
    """Adds each response to a store that has its task. Returns when all are measured."""
    add_response = run.response_adder(store, options)
    arrivals, added = Arrivals(), count(1)
    with run.cache_for(options) as cache:
        async with run.task_group() as group:
            for language, analyzer in analyzers.items():
                scheduler = run.scheduler_for(analyzer, store, cache, options, progress)
                group.create_task(arrivals.follow(language, scheduler))
            async for response in responses:
                with located(f"the response of {response.model} to {response.task_id}"):
                    arrivals.note(add_response(response).language)
                if next(added) % _ADDED_AT_A_STRETCH == 0:
                    await asyncio.sleep(0)
            arrivals.end()


class Arrivals:
    """Has each language's scheduler run whenever the store has more for it."""

    def __init__(self) -> None:
        self._news: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._ended = asyncio.Event()
        self._turn = asyncio.Lock()

    def note(self, language: str) -> None:
        self._news[language].set()

    def end(self) -> None:
        self._ended.set()
        for news in self._news.values():
            news.set()

    async def follow(self, language: str, scheduler: Scheduler | RemoteScheduler) -> None:
        news = self._news[language]
        while news.is_set() or not self._ended.is_set():
            await news.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(_GATHERING_SECONDS):
                    await self._ended.wait()
            news.clear()
            await scheduler.run(self._turn)
