"""Scores a batch through the service, in as many calls as that takes."""

from collections.abc import Iterator
from itertools import count
from typing import Generic, Protocol, TypeVar

import grpc

from assay.client.line import Line
from assay_languages.errors import ServiceError
from assay_proto.v1.analyzer_pb2 import DescribeResponse
from assay_proto.v1.assay_pb2 import ScoreOptions, ScoreRequest, ScoreResponse, TaskReport
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Response, Task

_PAUSES_SECONDS = (0.5, 1, 2, 4, 8, 15)

_Key = TypeVar("_Key")


class Batch(Protocol[_Key]):
    def unanswered(self) -> Iterator[Task | tuple[_Key, Response]]:
        """The responses that have no result yet, each after its task."""

    def take_news(self, news: DescribeResponse | TaskReport) -> None: ...

    def take_result(self, key: _Key, result: Result) -> None: ...


def score_batch(
    line: Line, options: ScoreOptions, batch: Batch[_Key], *, was_up: bool = False
) -> None:
    """Waits for a service that goes away, but not for one that never `was_up`."""
    pauses = iter(_PAUSES_SECONDS)
    while True:
        call = _Call(options, batch)
        try:
            with line.stub() as stub:
                return call.make(stub)
        except ServiceError:
            was_up |= call.was_answered
            if call.got_a_result:
                pauses = iter(_PAUSES_SECONDS)
            if not was_up or (seconds := next(pauses, None)) is None:
                raise
        line.pause(seconds)


class _Call(Generic[_Key]):
    def __init__(self, options: ScoreOptions, batch: Batch[_Key]) -> None:
        self._options = options
        self._batch = batch
        self._keys: dict[int, _Key] = {}
        self._own_fault: Exception | None = None
        self.was_answered = self.got_a_result = False

    def make(self, stub: AssayServiceStub) -> None:
        try:
            for reply in stub.Score(self._requests()):
                self._take(reply)
        except grpc.RpcError:
            if not self._own_fault:
                raise
        if self._own_fault:
            raise self._own_fault
        if self._keys:
            raise ServiceError(f"the service left {len(self._keys):,} responses without a result")

    def _requests(self) -> Iterator[ScoreRequest]:
        """gRPC reads it in a thread of its own, and would only log what it raises."""
        yield ScoreRequest(options=self._options)
        indexes = count()
        try:
            for item in self._batch.unanswered():
                if isinstance(item, Task):
                    yield ScoreRequest(task=item)
                else:
                    self._keys[next(indexes)], response = item
                    yield ScoreRequest(response=response)
        except Exception as error:
            self._own_fault = error

    def _take(self, reply: ScoreResponse) -> None:
        self.was_answered = True
        if reply.HasField("scored"):
            self._batch.take_result(self._keys.pop(reply.scored.index), reply.scored.result)
            self.got_a_result = True
        elif reply.HasField("analyzer"):
            self._batch.take_news(reply.analyzer)
        elif reply.HasField("task"):
            self._batch.take_news(reply.task)
