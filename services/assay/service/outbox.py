"""Holds each response of a Score call until its result is whole."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from functools import partial

from assay.profiles import Profile
from assay.store import Store
from assay_proto.v1.analyzer_pb2 import DescribeResponse
from assay_proto.v1.assay_pb2 import ScoredResponse, ScoreResponse, TaskReport

# They wait on disk. With fewer, the analyzers would idle more often at the end of a wave.
_MOST_UNSENT = 4096


class Outbox:
    """A result is whole once its code is measured and its task's reference has been tried."""

    def __init__(self, store: Store, profile: Profile) -> None:
        self._store = store
        self._profile = profile
        self._room = asyncio.Semaphore(_MOST_UNSENT)
        self._waiting: defaultdict[str, list[int]] = defaultdict(list)
        """Positions in the store, by the digest of the answer or task that they wait for."""
        self._faults: dict[str, str] = {}
        self._reported: dict[str, bool] = {}
        """By task, whether it had been prepared."""
        self._ready: asyncio.Queue[Callable[[], Iterable[ScoreResponse]] | None] = asyncio.Queue()

    async def expect(self, position: int) -> None:
        """Returns when there is room for another."""
        self._place(position)
        await self._room.acquire()

    def describe(self, analyzer: DescribeResponse) -> None:
        self._ready.put_nowait(lambda: [ScoreResponse(analyzer=analyzer)])

    def recorded(self, digest: str) -> None:
        for position in self._waiting.pop(digest, ()):
            self._place(position)

    def unprepared(self, task_digest: str, fault: str) -> None:
        self._faults[task_digest] = fault
        self.recorded(task_digest)

    def close(self) -> None:
        self._ready.put_nowait(None)

    async def replies(self) -> AsyncIterator[ScoreResponse]:
        while make := await self._ready.get():
            for reply in make():
                yield reply

    def _place(self, position: int) -> None:
        standing = self._store.standing(position)
        if standing.unmeasured:
            self._waiting[standing.unmeasured].append(position)
        elif standing.preparation is None and standing.task_digest not in self._faults:
            self._waiting[standing.task_digest].append(position)
        else:
            self._ready.put_nowait(partial(self._verdict, position))

    def _verdict(self, position: int) -> Iterable[ScoreResponse]:
        (result,) = self._store.results(position)
        _, task_digest, preparation = self._store.standing(position)
        self._profile.score(result)
        if self._reported.get(result.task_id) is not (preparation is not None):
            self._reported[result.task_id] = preparation is not None
            report = TaskReport(task_id=result.task_id)
            if preparation is None:
                report.fault = self._faults[task_digest]
            elif preparation.HasField("reference_fault"):
                report.reference_fault = preparation.reference_fault
            yield ScoreResponse(task=report)
        yield ScoreResponse(scored=ScoredResponse(index=position - 1, result=result))
        self._room.release()
