"""One analyzer for each language, started when first needed and replaced when it dies."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import grpc

from assay.orchestrator.analyzers import Analyzer
from assay.orchestrator.processes import analyzer_process
from assay.rpc.metrics import ANALYZER_RESTARTS
from assay_languages.errors import WorkerError
from assay_proto.v1.analyzer_pb2 import (
    AnalyzeRequest,
    DescribeRequest,
    PrepareTaskRequest,
    PrepareTaskResponse,
)
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Task, TaskKind

_SECONDS_UNTIL_HUNG = 60
# Cancelling kills the warm workers that are busy with a call, and most calls end within this.
_SECONDS_TO_FINISH = 0.3

_Reply = TypeVar("_Reply")


class Fleet:
    """With no `log`, the analyzers write to our stderr."""

    def __init__(
        self,
        *,
        jobs: int,
        sandbox: bool,
        log: Path | None,
        for_batches: bool = False,
        metrics_folder: Path | None = None,
    ) -> None:
        self._launch = partial(
            analyzer_process,
            jobs=jobs,
            sandbox=sandbox,
            log=log,
            for_batches=for_batches,
            metrics_folder=metrics_folder,
        )
        self._analyzers: dict[str, SharedAnalyzer] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(analyzer.close() for analyzer in self._analyzers.values()))

    async def analyzer(self, language: str) -> "SharedAnalyzer":
        if language not in self._analyzers:
            self._analyzers[language] = SharedAnalyzer(language, partial(self._launch, language))
        await self._analyzers[language].started()
        return self._analyzers[language]


class SharedAnalyzer(Analyzer):
    """Any number of callers may use and recover it at once, and any may be cancelled."""

    def __init__(
        self, language: str, launch: Callable[[], AbstractAsyncContextManager[str]]
    ) -> None:
        super().__init__(language, launch)
        self.last_prepared: dict[TaskKind.ValueType, tuple[Task, str]] = {}
        """With their digests. Callers send only how their own tasks differ from these."""
        self._starting: asyncio.Task[None] | None = None
        self._recovering = asyncio.Lock()

    async def started(self) -> None:
        """A start that failed is tried again by the next caller."""
        if not self._starting or (self._starting.done() and self._starting.exception()):
            self._starting = asyncio.create_task(self._restart())
        await asyncio.shield(self._starting)

    async def prepare(self, request: PrepareTaskRequest) -> PrepareTaskResponse:
        return await self._once_started(partial(super().prepare, request))

    async def analyze(self, request: AnalyzeRequest) -> Result:
        return await self._once_started(partial(super().analyze, request))

    async def recover(self) -> None:
        async with self._recovering:
            await self.started()
            try:
                await self._stub.Describe(DescribeRequest(), timeout=_SECONDS_UNTIL_HUNG)
            except grpc.aio.AioRpcError:
                ANALYZER_RESTARTS.labels(self._language).inc()
                self._starting = None
                await self.started()

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            with suppress(asyncio.CancelledError, Exception):
                await self._starting
        await self._held.aclose()

    async def _restart(self) -> None:
        await self._held.aclose()
        self.last_prepared.clear()
        self.description = await self._connect()

    async def _once_started(self, call: Callable[[], Awaitable[_Reply]]) -> _Reply:
        await self.started()
        calling = asyncio.ensure_future(call())
        try:
            await asyncio.wait([calling])
        except asyncio.CancelledError:
            calling.get_loop().call_later(_SECONDS_TO_FINISH, calling.cancel)
            calling.add_done_callback(lambda _: calling.cancelled() or calling.exception())
            raise
        if calling.cancelled():  # By the closing of its channel.
            raise WorkerError(f"the {self._language} analyzer was replaced")
        return calling.result()
