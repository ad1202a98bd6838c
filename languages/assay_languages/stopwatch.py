"""Times single calls of a solution, from outside its process.

The host and a worker go in lockstep. The host sends an order on descriptor 4, framed as the
language likes, and the worker answers with one line on descriptor 3, `TOKEN JSON`. Between orders
the worker blocks on its read, so the warden can take the process's CPU clock and peak memory
before and after a call. The worker keeps no clock.

    order  input                    the worker                                   its `event`
    idle   none                     does nothing; only a worker with a JIT gets  ready
                                    it, a few times before `warm`
    warm   an array of arrays of    loads the solution, and calls it on these    ready
           arguments; may be empty  until start-up and any JIT are behind it,
                                    ignoring what they return or raise
    load   an array of arguments    finds the function, decodes and converts     ready
                                    the arguments, and collects its garbage
    call   none                     calls the function, and does nothing else    called
    tell   none                     writes the result as a case's would be       told, with `value`

`warm` comes once, and the other three follow in that order, once or more. A process never meets
the same input twice, so it gains nothing by remembering or changing one. Any order may instead be
answered with `failed` and a `message`. In a process that was started for weighing, `called` may
carry `bytes`, the peak that the call added, where resident memory says too little about the heap.
"""

import json
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Protocol

from assay_languages.sandbox.cores import starting_on
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import STATUS_TIMEOUT
from assay_proto.v1.task_pb2 import Limits

Order = Literal["idle", "warm", "load", "call", "tell"]

_SHOWN_CHARACTERS = 300
_IDLE_ORDERS = 5


class UntimedError(Exception):
    """The solution did not get through. The message has it as its subject: "does not compile"."""


class TooSlowError(UntimedError):
    pass


class Stopwatch(Protocol):
    """One compiled solution. Several are open at once, so it holds no worker between starts."""

    @property
    def site(self) -> Site: ...

    @property
    def compiler_threads(self) -> Sequence[str]:
        """How the names of a JIT's threads begin, as /proc has them. Their time is left out.

        Only threads that exist before `warm` are. With any, a process is taken to be costly to
        warm, and serves all the sizes of a turn; with none, each call has a process of its own.
        """

    @property
    def weighs_apart(self) -> bool:
        """Whether memory needs a run of its own, under a collector that leaves little garbage."""

    def start(
        self, token: str, limits: Limits, *, weighing: bool
    ) -> AbstractAsyncContextManager[Process]:
        """A worker that knows nothing of earlier ones, and ends on leaving.

        It takes a place among `site.jobs`. Its `Command` has `may_fork=False`.
        """

    def request(self, token: str, order: Order, input_json: str) -> bytes: ...


@dataclass(frozen=True)
class Reading:
    seconds: float
    peak_bytes: int
    seconds_around: float
    """Spent on reading the arguments and writing the value, where work could be hidden."""
    value: str


class Runner:
    """A warm worker on a core of its own."""

    def __init__(self, stopwatch: Stopwatch, process: Process, token: str) -> None:
        self._stopwatch = stopwatch
        self._process = process
        self._token = token
        self._order_seconds = 0.0

    async def calibrate(self) -> None:
        """Learns what an order itself costs, before the solution is there to inflate that."""
        clocks = []
        for _ in range(_IDLE_ORDERS):
            await self.ask("idle")
            if not (gauged := await self._process.gauge()):
                raise await self._ending()
            clocks.append(gauged["seconds"])
        self._order_seconds = min(after - before for before, after in pairwise(clocks))

    async def read(self, input_json: str, most_seconds: float) -> Reading:
        """Raises TooSlowError once the call has used `most_seconds`, or else UntimedError."""
        gauge = self._process.gauge
        idle = await gauge()
        await self.ask("load", input_json)
        loaded = await gauge(most_seconds)
        weight = (await self.ask("call")).get("bytes")
        called = await gauge()
        value = (await self.ask("tell")).get("value")
        told = await gauge()
        if not (idle and loaded and called and told):
            raise await self._ending()
        seconds = max(called["seconds"] - loaded["seconds"] - self._order_seconds, 0)
        if not isinstance(weight, int):
            weight = called["peak_bytes"] - loaded["resident_bytes"]
        around = told["seconds"] - idle["seconds"] - seconds
        return Reading(seconds, min(max(weight, 0), 1 << 63), around, str(value))

    async def ask(self, order: Order, input_json: str = "") -> dict[str, Any]:
        self._process.send(self._stopwatch.request(self._token, order, input_json))
        mark = f"{self._token} ".encode()
        while (line := await self._process.next_report()) is not None:
            with suppress(ValueError, RecursionError):
                match json.loads(line.partition(mark)[2].decode(errors="replace")):
                    case {"event": "failed", "message": str(message)}:
                        shown = message[:_SHOWN_CHARACTERS].encode(errors="replace").decode()
                        raise UntimedError(f"failed with {shown}")
                    case {"event": "ready" | "called" | "told"} as fields:
                        return dict(fields)
        raise await self._ending()

    async def _ending(self) -> UntimedError:
        if limit := (await self._process.wait()).limit:
            return (TooSlowError if limit.status == STATUS_TIMEOUT else UntimedError)(limit.reason)
        return UntimedError("crashed or exited")


@asynccontextmanager
async def warmed(
    stopwatch: Stopwatch, core: int, inputs: Sequence[str], limits: Limits, *, weighing: bool
) -> AsyncIterator[Runner]:
    token, fault = secrets.token_hex(16), None
    async with AsyncExitStack() as stack:
        with starting_on(core):
            starting = stopwatch.start(token, limits, weighing=weighing)
            process = await stack.enter_async_context(starting)
        try:
            # Its threads are told apart before the solution can name any.
            await process.attach_gauge(stopwatch.compiler_threads)
            runner = Runner(stopwatch, process, token)
            if stopwatch.compiler_threads:  # Code that no JIT has reached is slow to take an order.
                await runner.calibrate()
            await runner.ask("warm", f"[{','.join(inputs)}]")
            yield runner
        except UntimedError as error:  # Raised in here, it would cost a pool its worker.
            fault = error
    if fault:
        raise fault
