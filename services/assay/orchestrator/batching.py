"""Joins the requests that are made at the same moment, since each call costs both sides 0.3 ms."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, Callable
from contextlib import suppress
from time import monotonic

import grpc

from assay_proto.v1.analyzer_pb2 import AnalyzeBatchRequest, AnalyzeBatchResponse, AnalyzeRequest
from assay_proto.v1.result_pb2 import Result

# Below this rate, calls cost little, and single ones spread better over several analyzers.
_BUSY_ANSWERS_A_SECOND = 256
_BATCH_SIZE = 32
_LARGEST_REQUEST_BYTES = 256 * 1024

_Waiter = asyncio.Future[Result | None]
_Entry = tuple[AnalyzeRequest, _Waiter]


class Batcher:
    """Whatever goes wrong in a batch is left to a single call, which knows how to retry."""

    def __init__(
        self, send: Callable[[AnalyzeBatchRequest], AsyncIterable[AnalyzeBatchResponse]]
    ) -> None:
        self._send = send
        self._answer_times: deque[float] = deque(maxlen=_BUSY_ANSWERS_A_SECOND)
        self._unsent: list[_Entry] = []
        self._in_flight: dict[asyncio.Task[None], list[_Entry]] = {}

    def note_answer(self) -> None:
        self._answer_times.append(monotonic())

    async def analyze(self, request: AnalyzeRequest) -> Result | None:
        """None means that it is to be sent by itself. It waits for no request still to come."""
        if not self._is_busy() or request.ByteSize() > _LARGEST_REQUEST_BYTES:
            return None
        loop = asyncio.get_running_loop()
        if not self._unsent:
            loop.call_soon(self._dispatch)
        waiter: _Waiter = loop.create_future()
        self._unsent.append((request, waiter))
        try:
            return await waiter
        except asyncio.CancelledError:
            for task, batch in self._in_flight.items():
                if all(other.done() for _, other in batch):
                    task.cancel()
            raise

    def _is_busy(self) -> bool:
        times = self._answer_times
        return len(times) == times.maxlen and monotonic() - times[0] < 1

    def _dispatch(self) -> None:
        unsent, self._unsent = [entry for entry in self._unsent if not entry[1].done()], []
        if len(unsent) == 1:
            _settle(unsent.pop(), None)
        for first in range(0, len(unsent), _BATCH_SIZE):
            batch = unsent[first : first + _BATCH_SIZE]
            task = asyncio.create_task(self._run(batch))
            self._in_flight[task] = batch
            task.add_done_callback(self._in_flight.pop)

    async def _run(self, batch: list[_Entry]) -> None:
        asked = AnalyzeBatchRequest(requests=[request for request, _ in batch])
        try:
            with suppress(grpc.RpcError, grpc.aio.UsageError):
                async for reply in self._send(asked):
                    for index, result in reply.results.items():
                        _settle(batch[index], result)
                    for index in reply.failed:
                        _settle(batch[index], None)
        finally:
            for entry in batch:
                _settle(entry, None)


def _settle(entry: _Entry, result: Result | None) -> None:
    if not (waiter := entry[1]).done():
        waiter.set_result(result)
