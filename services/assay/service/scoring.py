"""The Score call. It is a run like any other, in a store that lasts as long as the call."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from itertools import count

from assay.checking.fleet import Fleet
from assay.extraction import RULES
from assay.inputs.fields import located
from assay.inputs.responses import check_response
from assay.inputs.tasks import admit_task
from assay.orchestrator import run
from assay.orchestrator.options import Options, implied_measures
from assay.orchestrator.result_cache import ResultCache
from assay.orchestrator.scheduler import Scheduler
from assay.orchestrator.seats import Seats
from assay.orchestrator.stream import Arrivals
from assay.profiles import built_in_profile
from assay.service.outbox import Outbox
from assay.store import Store
from assay.store.folder import scratch_store
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_languages.registry import language_named
from assay_proto.v1.analyzer_pb2 import Measure
from assay_proto.v1.assay_pb2 import ScoreOptions, ScoreRequest, ScoreResponse
from assay_proto.v1.task_pb2 import Engine, Response, Task


class Batches:
    """What all calls share."""

    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        self.seats: dict[str, Seats] = {}

    async def score(
        self,
        requests: AsyncIterator[ScoreRequest],
        send: Callable[[ScoreResponse], Awaitable[None]],
    ) -> None:
        if (first := await anext(requests, None)) is None:
            return
        options = _options(first.options)
        with scratch_store() as store, run.cache_for(options) as cache:
            call = _Call(self, store, cache, options)
            async with run.task_group() as group:
                group.create_task(call.measure(first, requests))
                async for reply in call.outbox.replies():
                    await send(reply)


class _Call:
    def __init__(
        self, batches: Batches, store: Store, cache: ResultCache | None, options: Options
    ) -> None:
        self._batches = batches
        self._store = store
        self._cache = cache
        self._options = options
        self._add_response = run.response_adder(store, options)
        self._positions = count(1)
        self._arrivals = Arrivals()
        self._languages: set[str] = set()
        self._group = asyncio.TaskGroup()
        self.outbox = Outbox(store, options.profile)

    async def measure(self, first: ScoreRequest, rest: AsyncIterator[ScoreRequest]) -> None:
        async with self._group:
            for name in first.options.languages:
                self._start(language_named(name).NAME)
            if not first.HasField("options"):
                await self._take(first)
            async for request in rest:
                await self._take(request)
            self._arrivals.end()
        self.outbox.close()

    async def _take(self, request: ScoreRequest) -> None:
        if request.HasField("task"):
            self._take_task(request.task)
        elif request.HasField("response"):
            await self._take_response(request.response)
        else:
            raise InputError("each message needs a task or a response, or options if it is first")

    def _take_task(self, task: Task) -> None:
        origin = f"the task {task.task_id[:200]!r}"
        with located(origin):
            if task.environment:
                raise InputError("a task in a batch cannot have an environment")
            if task.engine not in Engine.values():
                raise InputError(f"there is no engine numbered {task.engine}")
            admit_task(task)
        if self._store.has_task(task.task_id):
            raise InputError(f"{origin} was given twice")
        self._store.add_task(task, origin)

    async def _take_response(self, response: Response) -> None:
        position = next(self._positions)
        with located(f"the response at index {position - 1}"):
            check_response(response)
            language = self._add_response(response).language
        self._start(language)
        self._arrivals.note(language)
        await self.outbox.expect(position)

    def _start(self, language: str) -> None:
        if language not in self._languages:
            self._languages.add(language)
            self._group.create_task(self._follow(language))

    async def _follow(self, language: str) -> None:
        analyzer = await self._batches.fleet.analyzer(language)
        description = analyzer.description
        self.outbox.describe(description)
        scheduler = Scheduler(
            analyzer,
            self._store,
            self._cache,
            self._options,
            progress=lambda *_: None,
            seats=self._batches.seats.setdefault(
                language, Seats(lambda: description.queue_capacity)
            ),
            watcher=self.outbox,
        )
        await self._arrivals.follow(language, scheduler)


def _options(asked: ScoreOptions) -> Options:
    if unknown := [each for each in asked.measures if not each or each not in Measure.values()]:
        raise InputError(f"there is no measure numbered {unknown[0]}")
    if (extract := asked.extract or RULES[0]) not in RULES:
        raise InputError(f"unknown extraction rule {extract!r}; Assay knows {', '.join(RULES)}")
    return Options(
        measures=implied_measures(asked.measures),
        extract=extract,
        profile=built_in_profile(asked.profile or "assay"),
        limits=with_defaults(asked.limits),
        reuse=not asked.no_cache,
        repair=asked.repair,
        thresholds=asked.thresholds,
    )
