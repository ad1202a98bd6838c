"""One language's analyzers on all hosts, offered as one."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, cast

import structlog
from ray.exceptions import RayError

from assay.cluster.connection import Actor, Cluster
from assay.orchestrator.analyzers import Analyzer, UnknownDigestError
from assay.rpc.calls import JSON_LINES
from assay.rpc.transport import differences
from assay_languages.errors import AssayError, SetupError, WorkerError
from assay_proto.v1.analyzer_pb2 import (
    AnalyzeRequest,
    DescribeResponse,
    PrepareTaskRequest,
    PrepareTaskResponse,
)
from assay_proto.v1.result_pb2 import Result

# Long enough for a new node to boot and install its toolchains.
_MINUTES_WITHOUT_A_HOST = 15
# Otherwise the first host to start would be given all of a small run.
_SECONDS_FOR_STRAGGLERS = 15


@dataclass
class _Member:
    """A host, from when its analyzer answers until a call to it fails."""

    host: Actor
    node: str
    description: DescribeResponse
    has_left: asyncio.Event = field(default_factory=asyncio.Event)
    measured: int = 0


@dataclass(order=True)
class _Seat:
    """A place in a member's queue. One with no member wakes those who wait, to tell of a fault."""

    calls_ahead_per_job: float
    member: _Member | None = field(compare=False)


class ClusterAnalyzer(Analyzer):
    def __init__(self, language: str, cluster: Cluster, log: Path) -> None:
        self._language = language
        self._cluster = cluster
        self._log_path = log
        self._held = AsyncExitStack()
        self._seats = asyncio.PriorityQueue[_Seat]()
        self._first: _Member | None = None
        self._absent = 0
        self._is_settled = asyncio.Event()
        self._fault: str | None = None

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            file = stack.enter_context(self._log_path.open("a", encoding="utf-8"))
            log = structlog.wrap_logger(structlog.WriteLogger(file), JSON_LINES)
            self._log = log.bind(language=self._language)
            self._hosts = stack.enter_context(self._cluster.hosts())
            self._absent = len(self._hosts)
            keepers = [asyncio.create_task(self._keep(host)) for host in self._hosts]
            stack.push_async_callback(_cancel, keepers)
            with suppress(WorkerError, TimeoutError):
                self._seats.put_nowait(await self._take_seat())
                await asyncio.wait_for(self._is_settled.wait(), _SECONDS_FOR_STRAGGLERS)
            await self.recover()
            self._held = stack.pop_all()
        return self

    async def prepare(self, request: PrepareTaskRequest) -> PrepareTaskResponse:
        return cast(PrepareTaskResponse, await self._ask(request))

    async def analyze(self, request: AnalyzeRequest) -> Result:
        return cast(Result, await self._ask(request))

    async def recover(self) -> None:
        """Ray restarts hosts, so all that is left is to end a run that cannot go on."""
        if self._fault:
            raise SetupError(self._fault)

    async def _ask(self, request: PrepareTaskRequest | AnalyzeRequest) -> object:
        # A lost host takes its whole queue along, and the scheduler would retry that one by one.
        with suppress(RayError):
            return await self._ask_one(request)
        try:
            return await self._ask_one(request)
        except RayError as error:
            raise WorkerError(f"its Ray actor was lost: {_last_line(error)}") from None

    async def _ask_one(self, request: PrepareTaskRequest | AnalyzeRequest) -> object:
        seat = await self._take_seat()
        member = seat.member
        assert member
        try:
            reply = await member.host.call.remote(member.description, request)
        except RayError:
            if not member.has_left.is_set():
                self._cluster.tell(f"Lost an analyzer on the Ray node {member.node}; carrying on.")
            member.has_left.set()
            raise
        finally:
            self._seats.put_nowait(seat)
        if isinstance(reply, WorkerError) and not isinstance(reply, UnknownDigestError):
            member.has_left.set()
            raise WorkerError(f"{reply}, on the Ray node {member.node}")
        if isinstance(reply, AssayError):
            raise reply
        member.measured += isinstance(reply, Result)
        return reply

    async def _take_seat(self) -> _Seat:
        while not self._fault:
            try:
                async with asyncio.timeout(60 * _MINUTES_WITHOUT_A_HOST):
                    seat = await self._seats.get()
            except TimeoutError:
                if self._absent == len(self._hosts):
                    self._give_up(
                        f"the Ray cluster had no room for a {self._language} analyzer in "
                        f"{_MINUTES_WITHOUT_A_HOST} minutes; `ray status` shows what is free"
                    )
                continue
            if seat.member and not seat.member.has_left.is_set() and not self._fault:
                return seat
        self._seats.put_nowait(_Seat(0, None))
        # A SetupError would be laid at the door of one task. This has `recover` called.
        raise WorkerError(self._fault)

    async def _keep(self, host: Actor) -> None:
        """Has a host join whenever Ray has placed it, for the first time or again."""
        while True:
            try:
                member = await self._join(host)
            except SetupError as error:
                return self._give_up(str(error))
            self._log.info("joined", node=member.node, jobs=member.description.jobs)
            for place in range(member.description.queue_capacity):
                self._seats.put_nowait(_Seat(place / member.description.jobs, member))
            self._absent -= 1
            if not self._absent:
                self._is_settled.set()
            try:
                await member.has_left.wait()
            finally:
                self._absent += 1
                self._log.info("left", node=member.node, measured=member.measured)

    async def _join(self, host: Actor) -> _Member:
        try:
            node, reply = await host.start.options(max_task_retries=-1).remote(self._language)
        except RayError as error:
            raise SetupError(
                f"a node of the Ray cluster cannot run Assay: {_last_line(error)}; "
                "install the same Assay as here in the Python that runs Ray on every node"
            ) from None
        if isinstance(reply, AssayError):
            raise SetupError(f"on the Ray node {node}, {reply}")
        member = _Member(host, node, reply)
        if self._first is None:
            self._first = member
            self.description = _scaled(reply, self._cluster.jobs)
        if what := differences(self._first.description, reply):
            raise SetupError(
                f"the {self._language} analyzers on the Ray nodes {self._first.node} and {node} "
                f"differ ({what}), so their results cannot be mixed"
            )
        return member

    def _give_up(self, fault: str) -> None:
        self._fault = self._fault or fault
        self._seats.put_nowait(_Seat(0, None))
        self._is_settled.set()


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


def _scaled(one: DescribeResponse, jobs: int) -> DescribeResponse:
    whole = DescribeResponse()
    whole.CopyFrom(one)
    whole.jobs, whole.queue_capacity = jobs, jobs * one.queue_capacity // one.jobs
    return whole


def _last_line(error: RayError) -> str:
    return str(error).strip().rpartition("\n")[2]
