"""The client's side of an analyzer: connecting, calling, and getting it back when it dies."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import Self, TypeVar

import grpc

from assay.orchestrator.batching import Batcher
from assay.orchestrator.processes import analyzer_process
from assay.rpc.credentials import NO_CREDENTIALS, Credentials, metadata_of, open_channel
from assay.rpc.transport import DISK_FULL_TRAILER, QUEUE_FULL_TRAILER, REQUEST_ID_KEY, differences
from assay_languages.errors import DiskFullError, InputError, SetupError, WorkerError
from assay_languages.limits import COMPILER_LIMITS
from assay_proto.v1.analyzer_pb2 import (
    AnalyzeBatchRequest,
    AnalyzeBatchResponse,
    AnalyzeRequest,
    DescribeRequest,
    DescribeResponse,
    PrepareTaskRequest,
    PrepareTaskResponse,
)
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Limits

DESCRIBE_SECONDS = 20
_FETCH_SECONDS = 900
_LONGEST_DEADLINE_SECONDS = 7 * 24 * 3600
_FULL_QUEUE_PAUSE_SECONDS = 0.1

_Request = TypeVar("_Request", PrepareTaskRequest, AnalyzeRequest)
_Reply = TypeVar("_Reply")


class UnknownDigestError(WorkerError):
    """The analyzer has forgotten a task, and needs it sent again."""


class RefusedError(WorkerError):
    """The analyzer wants another token, or is not the kind that was asked for."""


_FAULTS = {
    grpc.StatusCode.UNAUTHENTICATED: RefusedError,
    grpc.StatusCode.ABORTED: RefusedError,
    grpc.StatusCode.INVALID_ARGUMENT: InputError,
    grpc.StatusCode.FAILED_PRECONDITION: SetupError,
    grpc.StatusCode.NOT_FOUND: UnknownDigestError,
}


def start_analyzer(language: str, *, jobs: int, sandbox: bool, log: Path) -> "Analyzer":
    """A child process that lives as long as the `async with` block, and appends to `log`."""
    launch = partial(analyzer_process, language, jobs=jobs, sandbox=sandbox, log=log)
    return Analyzer(language, launch)


class Analyzer:
    """Calls raise InputError or SetupError where a retry cannot help, and else WorkerError."""

    description: DescribeResponse

    def __init__(
        self,
        language: str,
        launch: Callable[[], AbstractAsyncContextManager[str]],
        credentials: Credentials = NO_CREDENTIALS,
    ) -> None:
        self._language = language
        self._launch = launch
        self._credentials = credentials
        self._metadata = metadata_of(credentials)
        self._held = AsyncExitStack()

    async def __aenter__(self) -> Self:
        self.description = await self._connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._held.aclose()

    async def prepare(self, request: PrepareTaskRequest) -> PrepareTaskResponse:
        return await self._call(self._stub.PrepareTask, request)

    async def analyze(self, request: AnalyzeRequest) -> Result:
        if (result := await self._batcher.analyze(request)) is None:
            result = (await self._call(self._stub.Analyze, request)).result
        self._batcher.note_answer()
        return result

    async def recover(self) -> None:
        """Replaces the analyzer unless it answers. No call may be in flight."""
        try:
            now = await self._describe()
        except grpc.aio.AioRpcError:
            await self._held.aclose()
            now = await self._connect()
        if differences(self.description, now):
            raise SetupError(
                f"the {self._language} analyzer came back with other tools or confinement; "
                "run the command again to score with those"
            )

    async def _describe(self) -> DescribeResponse:
        return await self._stub.Describe(
            DescribeRequest(), timeout=DESCRIBE_SECONDS, metadata=self._metadata
        )

    async def _connect(self) -> DescribeResponse:
        async with AsyncExitStack() as stack:
            address = await stack.enter_async_context(self._launch())
            channel = open_channel(address, self._credentials)
            self._stub = AnalyzerServiceStub(await stack.enter_async_context(channel))
            try:
                description = await self._describe()
            except grpc.aio.AioRpcError as error:
                raise SetupError(
                    f"no {self._language} analyzer answers at {address}: {error.details()}"
                ) from None
            self._held = stack.pop_all()
        return description

    async def _call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[_Request, _Reply]", request: _Request
    ) -> _Reply:
        request_id = secrets.token_hex(8)
        deadline = time.monotonic() + self._patience(request.limits)
        while True:
            try:
                return await method(
                    request,
                    timeout=deadline - time.monotonic(),
                    metadata=((REQUEST_ID_KEY, request_id), *self._metadata),
                )
            except grpc.aio.AioRpcError as error:
                code, details = error.code(), error.details()
                trailers = tuple(error.trailing_metadata() or ())
            if DISK_FULL_TRAILER in trailers:
                raise DiskFullError(details)
            if fault := _FAULTS.get(code):
                raise fault(details)
            if QUEUE_FULL_TRAILER not in trailers:
                raise WorkerError(f"{details} ({code.name}, request {request_id})")
            await asyncio.sleep(_FULL_QUEUE_PAUSE_SECONDS)

    @cached_property
    def _batcher(self) -> Batcher:
        return Batcher(self._call_batch)

    def _call_batch(self, batch: AnalyzeBatchRequest) -> AsyncIterable[AnalyzeBatchResponse]:
        return self._stub.AnalyzeBatch(
            batch,
            timeout=self._patience(batch.requests[0].limits),
            metadata=((REQUEST_ID_KEY, secrets.token_hex(8)), *self._metadata),
        )

    def _patience(self, limits: Limits) -> float:
        """Long enough for every call that may be queued ahead to use all of its time."""
        turns = 1 + self.description.queue_capacity / max(self.description.jobs, 1)
        seconds = _FETCH_SECONDS + turns * (COMPILER_LIMITS.wall_seconds + limits.wall_seconds)
        return min(seconds, _LONGEST_DEADLINE_SECONDS)
