"""The analyzers of one language that someone else runs, offered as one."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from typing import Self, TypeVar

import grpc
from cachetools import LRUCache

from assay.orchestrator.analyzers import Analyzer, RefusedError
from assay.orchestrator.balancing import Target, is_one_server
from assay.orchestrator.roll_call import RollCall, as_one
from assay.rpc.credentials import Credentials, metadata_of, silence
from assay.rpc.transport import SETUP_KEY, setup_digest
from assay_languages.errors import AssayError, SetupError, WorkerError
from assay_languages.limits import MIB
from assay_proto.v1.analyzer_pb2 import AnalyzeRequest, PrepareTaskRequest, PrepareTaskResponse
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Task

_SECONDS_BETWEEN_ROLL_CALLS = 1
_SETTLING_SECONDS = 0.1
_SECONDS_WITHOUT_ANY = 90
# Up to this, sending a task with each answer costs less than a refusal and a second call.
_SMALL_TASK_BYTES = 64 * 1024

_Request = TypeVar("_Request", PrepareTaskRequest, AnalyzeRequest)
_Reply = TypeVar("_Reply")


class Replicas(Analyzer):
    """The jobs and the queue in its description change as analyzers join and leave."""

    def __init__(
        self,
        language: str,
        addresses: Sequence[str],
        credentials: Credentials,
        tell: Callable[[str], None],
    ) -> None:
        self._language = language
        self._addresses = addresses
        self._where = ",".join(addresses)
        self._credentials = credentials
        self._tell = tell
        self._target = Target(addresses, credentials)
        self._roll = RollCall(language, self._where, credentials)
        self._count = 1
        self._small_tasks: LRUCache[str, Task] = LRUCache(16 * MIB, Task.ByteSize)
        self._fault: str | None = None

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            if len(self._addresses) > 1:
                await self._meet_each()
            self._channel = await stack.enter_async_context(self._target.open())
            self._roll_channel = await stack.enter_async_context(self._target.open())
            self._stub = AnalyzerServiceStub(self._channel)
            try:
                _, self.description = await self._roll.hear(self._channel, self._where)
            except grpc.aio.AioRpcError as error:
                raise SetupError(self._no_answer(error, self._where)) from None
            # An analyzer that joins may get a call before it is in a roll call, so it checks too.
            setup = SETUP_KEY, setup_digest(self.description)
            self._metadata = (*metadata_of(self._credentials), setup)
            if len(self._addresses) > 1 or not is_one_server(self._where):
                await self._let_connections_settle()
            watching = asyncio.create_task(self._watch())
            stack.push_async_callback(asyncio.wait, [watching])
            stack.callback(watching.cancel)
            self._held = stack.pop_all()
        return self

    async def prepare(self, request: PrepareTaskRequest) -> PrepareTaskResponse:
        preparation = await super().prepare(request)
        if request.task.ByteSize() <= _SMALL_TASK_BYTES:
            self._small_tasks[preparation.task_digest] = request.task
        return preparation

    async def analyze(self, request: AnalyzeRequest) -> Result:
        # One analyzer prepared the task, and this call may go to any.
        if self._count > 1 and (task := self._small_tasks.get(request.task_digest)):
            request.task.CopyFrom(task)
        return await super().analyze(request)

    async def recover(self) -> None:
        """gRPC reconnects, so all that is left is to end a run that cannot go on."""
        if self._fault:
            raise SetupError(self._fault)

    async def _call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[_Request, _Reply]", request: _Request
    ) -> _Reply:
        try:
            return await super()._call(method, request)
        except RefusedError as error:
            await self._give_up(
                f"one of the {self._language} analyzers at {self._where} cannot be used: {error}"
            )
        except (asyncio.CancelledError, grpc.aio.UsageError):  # As from the closing of the channel.
            if not self._fault or ((caller := asyncio.current_task()) and caller.cancelling()):
                raise
        # A SetupError would be laid at the door of one task. This has `recover` called.
        raise WorkerError(self._fault)

    async def _meet_each(self) -> None:
        """On a balanced channel, a wrong address or certificate would merely get no calls."""

        async def meet(address: str) -> str | None:
            async with self._target.open(address) as channel:
                try:
                    await self._roll.hear(channel, address)
                except grpc.aio.AioRpcError as error:
                    return self._no_answer(error, address)
            return None

        outcomes = await asyncio.gather(*map(meet, self._addresses), return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        if all(outcomes):
            raise SetupError(outcomes[0])
        for absence in filter(None, outcomes):
            self._tell(f"Starting with the others, since {absence}")

    async def _let_connections_settle(self) -> None:
        """Otherwise the first analyzer to connect would be given all of a small run."""
        before = 0
        while (heard := await self._roll.take(self._roll_channel)) > before:
            before = heard
            await asyncio.sleep(_SETTLING_SECONDS)
        self._take_stock()

    async def _watch(self) -> None:
        last_heard = time.monotonic()
        try:
            while time.monotonic() - last_heard < _SECONDS_WITHOUT_ANY:
                await asyncio.sleep(_SECONDS_BETWEEN_ROLL_CALLS)
                if await self._roll.take(self._roll_channel):
                    last_heard = time.monotonic()
                before = self._count
                self._take_stock()
                if self._count != before:
                    self._tell(f"Analyzers for {self._language} that answer now: {self._count}")
            fault = (
                f"no {self._language} analyzer has answered at {self._where} for "
                f"{_SECONDS_WITHOUT_ANY} seconds; the same command resumes"
            )
        except AssayError as error:
            fault = str(error)
        await self._give_up(fault)

    def _take_stock(self) -> None:
        if present := self._roll.present:
            self.description = as_one(present)
        self._count = len(present)

    async def _give_up(self, fault: str) -> None:
        self._fault = self._fault or fault
        await self._channel.close()

    def _no_answer(self, error: grpc.aio.AioRpcError, where: str) -> str:
        why = silence(error, self._credentials)
        return f"no {self._language} analyzer answers at {where}: {why}"
