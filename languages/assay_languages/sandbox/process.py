"""A confined process, as the host sees it."""

import asyncio
import contextlib
import fcntl
import os
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assay_languages.errors import WorkerError
from assay_languages.execution import Stop
from assay_languages.limits import MIB, STALLED
from assay_languages.sandbox.pipes import Inflow, Outflow
from assay_languages.sandbox.warden.messages import Allowance, Gauged, Limit, Notice, Order
from assay_proto.v1.result_pb2 import STATUS_MEMORY_LIMIT, STATUS_OUTPUT_LIMIT, STATUS_TIMEOUT
from assay_proto.v1.task_pb2 import Limits

PROBE_AREA_BYTES = 16 * MIB
_MAX_REPORT_BYTES = 64 * MIB
# Long enough for most brief processes to end, and short for one that has filled a pipe.
_UNHEARD_SECONDS = 0.025


@dataclass(frozen=True)
class Ending:
    returncode: int
    """Negative for a signal. It is a sample's to choose, so it can never mean success."""
    limit: Stop | None
    cpu_seconds: float

    @property
    def killed(self) -> bool:
        """By a SIGKILL that no limit explains, which may have come from outside."""
        return not self.limit and self.returncode == -signal.SIGKILL


class Process:
    """Made by `Sandbox.start`. Every wait raises WorkerError if the sandbox itself fails."""

    def __init__(
        self, order: Callable[[Order], None], limits: Limits, stdin: bytes, *, is_brief: bool
    ) -> None:
        self._order = order
        self._limits = limits
        self._stdin, self._requests = Outflow(), Outflow()
        self._stdout, self._stderr = Inflow(self._count_output), Inflow(self._count_output)
        self._reports = Inflow(self._count_reports)
        self._probes = _new_probe_area()
        self._stdin.send(stdin, last=True)
        self._output_bytes = self._report_bytes = self._searched_bytes = 0
        self._overflow: Stop | None = None
        self._group: int | None = None
        self._rested: Notice | None = None
        self._gauged: Gauged | None = None
        self._ended: Notice | None = None
        self._changed = asyncio.Event()
        delay = _UNHEARD_SECONDS if is_brief else 0
        self._listening = asyncio.get_running_loop().call_later(delay, self._listen)

    @property
    def alive(self) -> bool:
        return self._ended is None and self._overflow is None

    def send(self, request: bytes) -> None:
        """Queues bytes for its descriptor 4."""
        self._requests.send(request)

    async def next_report(self) -> bytes | None:
        """The next whole line from its descriptor 3; None once it has ended and none is left."""
        unread = self._reports.data
        while (end := unread.find(b"\n", self._searched_bytes)) < 0:
            self._searched_bytes = len(unread)
            if self._ended is not None:
                await self.wait()
                return None
            await self._next_change()
        line = bytes(unread[:end])
        del unread[: end + 1]
        self._searched_bytes = 0
        return line

    @property
    def rested_cpu_seconds(self) -> float:
        """What it used between the last `allow` and `rest`."""
        return self._rested["cpu_seconds"] if self._rested else 0

    def allow(self, limits: Limits, *, enforced: Limits | None = None) -> None:
        """Gives a long-lived process a fresh allowance. Its memory counts whole.

        `enforced` leaves room for its runtime's own needs, which messages do not mention.
        """
        self._limits = limits
        self._output_bytes = self._report_bytes = 0
        self._tell({"allow": allowance(enforced or limits)})

    async def rest(self) -> Ending | None:
        """Stops the meter until the next `allow`. Returns the ending if the process has ended."""
        self._rested = None
        self._tell({"rest": True})
        while self._rested is None and self._ended is None:
            await self._next_change()
        self._drain()
        return None if self.alive else await self.wait()

    async def attach_gauge(self, unclocked: Sequence[str]) -> None:
        """The time of its present threads whose names begin as in `unclocked` is left out."""
        self._tell({"unclocked": [*unclocked]})
        await self.gauge()

    async def gauge(self, most_seconds: float | None = None) -> Gauged | None:
        """Only after `attach_gauge`; None if it has ended.

        It is ended if it uses more than `most_seconds` of CPU time before it is next gauged.
        """
        self._gauged = None
        self._tell({"gauge": most_seconds})
        while self._gauged is None and self._ended is None:
            await self._next_change()
        return self._gauged

    async def wait(self) -> Ending:
        """Returns when it and all of its descendants are gone."""
        while self._ended is None:
            await self._next_change()
        if "fault" in self._ended:
            raise WorkerError(self._ended["fault"])
        limit = self._ended["limit"]
        stop = self._overflow or (_stop_at(limit, self._limits) if limit else None)
        return Ending(self._ended["returncode"], stop, self._ended["cpu_seconds"])

    async def kill(self) -> Ending:
        self._tell({"kill": True})
        return await self.wait()

    def peek_output(self) -> tuple[bytes, bytes]:
        self._drain()
        return bytes(self._stdout.data), bytes(self._stderr.data)

    def take_output(self) -> tuple[bytes, bytes]:
        """Its stdout and stderr since the last call."""
        taken = self.peek_output()
        self._stdout.data.clear()
        self._stderr.data.clear()
        return taken

    def take_probes(self, count: int) -> frozenset[int]:
        """The probes that it has hit and not reported. Valid until the sandbox's next start."""
        hits = os.pread(self._probes, count, 0)
        os.pwrite(self._probes, bytes(count), 0)
        return frozenset(number for number, hit in enumerate(hits) if hit)

    def far_ends(self) -> list[int]:
        """Its descriptors from 0 up, for the sandbox to pass on and then close."""
        pipes = (self._stdin, self._stdout, self._stderr, self._reports, self._requests)
        return [*(pipe.far_end for pipe in pipes), os.dup(self._probes)]

    def notify(self, notice: Notice) -> None:
        if self._ended is not None or not notice:
            return
        if "pid" in notice:
            self._group = notice["pid"]
        elif "returncode" in notice or "fault" in notice:
            if "returncode" not in notice and self._group:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(self._group, signal.SIGKILL)
            self._ended = notice
            self._listening.cancel()
            self._drain()
            for pipe in (self._stdin, self._stdout, self._stderr, self._reports, self._requests):
                pipe.close()
        elif "gauged" in notice:
            self._gauged = notice["gauged"]
        else:
            self._rested = notice
        self._changed.set()

    def release(self) -> None:
        self.notify({"fault": "its sandbox was closed"})
        os.close(self._probes)
        self._probes = -1

    def _tell(self, order: Order) -> None:
        if self._ended is None:
            self._order(order)

    async def _next_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    def _listen(self) -> None:
        for pipe in (self._reports, self._stdout, self._stderr):
            pipe.listen()

    def _drain(self) -> None:
        # Reports come first, since too much output has them all ignored.
        for pipe in (self._reports, self._stdout, self._stderr):
            pipe.drain()

    def _count_output(self, size: int) -> None:
        self._output_bytes += size
        if self._output_bytes > self._limits.output_bytes:
            self._overflowed(f"printed more than {_in_mib(self._limits.output_bytes)}")

    def _count_reports(self, size: int) -> None:
        self._report_bytes += size
        if self._report_bytes > _MAX_REPORT_BYTES:
            self._overflowed(f"produced more than {_in_mib(_MAX_REPORT_BYTES)} of test reports")
        self._changed.set()

    def _overflowed(self, reason: str) -> None:
        self._overflow = Stop(STATUS_OUTPUT_LIMIT, reason)
        self._tell({"kill": True})
        for pipe in (self._stdout, self._stderr, self._reports):
            pipe.ignore()


def allowance(limits: Limits) -> Allowance:
    return {
        "cpu_seconds": limits.cpu_seconds,
        "wall_seconds": limits.wall_seconds,
        "memory_bytes": limits.memory_bytes,
        "processes": limits.processes,
    }


def _new_probe_area() -> int:
    area = os.memfd_create("probes", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    os.ftruncate(area, PROBE_AREA_BYTES)
    fcntl.fcntl(
        area, fcntl.F_ADD_SEALS, fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL
    )
    return area


def _stop_at(limit: Limit, limits: Limits) -> Stop:
    memory = _in_mib(limits.memory_bytes)
    return {
        "cpu": Stop(STATUS_TIMEOUT, f"used more than {limits.cpu_seconds:g} s of CPU time"),
        "wall": Stop(STATUS_TIMEOUT, f"took more than {limits.wall_seconds:g} s of wall time"),
        "stalled": Stop(STATUS_TIMEOUT, f"{STALLED} far past {limits.wall_seconds:g} s"),
        "memory": Stop(STATUS_MEMORY_LIMIT, f"used more than {memory} of memory"),
        "processes": Stop(
            STATUS_MEMORY_LIMIT, f"had more than {limits.processes} threads or processes"
        ),
        "disk": Stop(STATUS_OUTPUT_LIMIT, f"wrote more than {memory} to files"),
    }[limit]


def _in_mib(size: int) -> str:
    return f"{size / MIB:g} MiB"
