"""Measures responses while they arrive.

The store is the queue, so a source never waits for the analyzers, and a backlog takes no memory.
"""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from itertools import count
from pathlib import Path

from assay.inputs.fields import located
from assay.orchestrator import run
from assay.orchestrator.analyzers import Analyzer
from assay.orchestrator.options import Options
from assay.orchestrator.result_cache import ResultCache
from assay.orchestrator.scheduler import Progress, Scheduler
from assay.store import Store
from assay_proto.v1.task_pb2 import Response

# A source that never waits must not keep the analyzers idle, nor make each wave tiny.
_ADDED_AT_A_STRETCH = 64


@asynccontextmanager
async def open_analyzers(
    languages: Iterable[str], options: Options, folder: Path
) -> AsyncIterator[dict[str, Analyzer]]:
    """By language, once all of them answer."""
    analyzers = {language: run.analyzer_for(language, options, folder) for language in languages}
    async with AsyncExitStack() as stack:
        async with run.task_group() as group:
            for analyzer in analyzers.values():
                group.create_task(stack.enter_async_context(analyzer))
        yield analyzers


async def measure_stream(
    store: Store,
    analyzers: Mapping[str, Analyzer],
    responses: AsyncIterable[Response],
    options: Options,
    progress: Progress,
) -> None:
    """Adds each response to a store that has its task. Returns when all are measured."""
    add_response = run.response_adder(store, options)
    arrived = {language: asyncio.Event() for language in analyzers}
    turn, added, has_ended = asyncio.Lock(), count(1), False

    async def follow(scheduler: Scheduler, news: asyncio.Event) -> None:
        while news.is_set() or not has_ended:
            await news.wait()
            news.clear()
            await scheduler.run(turn)

    with ResultCache() if options.reuse else nullcontext() as cache:
        async with run.task_group() as group:
            for language, analyzer in analyzers.items():
                scheduler = Scheduler(analyzer, store, cache, options, progress)
                group.create_task(follow(scheduler, arrived[language]))
            async for response in responses:
                with located(f"the response of {response.model} to {response.task_id}"):
                    arrived[add_response(response).language].set()
                if next(added) % _ADDED_AT_A_STRETCH == 0:
                    await asyncio.sleep(0)
            has_ended = True
            for news in arrived.values():
                news.set()
