"""Runs an answer's tests. After a crash, a new process takes up the tests that are left."""

import posixpath
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from assay_languages.execution import Execution, Stop
from assay_languages.go.workers import Worker
from assay_languages.limits import MIB
from assay_languages.sandbox.process import Ending, Process
from assay_languages.sandbox.sandbox import Command
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import STATUS_MEMORY_LIMIT, STATUS_RUNTIME_ERROR
from assay_proto.v1.task_pb2 import Limits

# The same on every machine, and enough for goroutines to overlap.
_ENVIRONMENT = {"ASSAY_WORKER": "1", "GOMAXPROCS": "2"}
CRASH_CODE = 2
CRASH = re.compile(r"^(?:panic|fatal error): .*", re.MULTILINE)
EXHAUSTED = re.compile(r"fatal error: (runtime: )?(out of memory|cannot allocate memory|newosproc)")
_REPANICKED = re.compile(r" \[recovered(, repanicked)?\]$")
_GO_MAX_STACK = 1_000_000_000
# Once a run has crashed its status is settled, and each further overflow should cost little.
_STACK_AFTER_CRASH = 32 * MIB
# Subtests with random names would otherwise never all be settled.
_MAX_CRASHES_IN_A_TEST = 50
# How many times slower a loaded machine may be. Waiting for a core must not use up wall time.
_BUSIEST = 10


@dataclass(frozen=True)
class Suite:
    binary: Path
    number: int
    tests: Sequence[str]
    test_path: str
    traced_path: str
    """`test_path` as stack traces give it."""
    files: Mapping[str, bytes]
    probe_count: int
    mode: str = ""
    """Is "solution" for a solution's checks, and "program" for its own main."""
    stdin: bytes = b""
    env: Mapping[str, str] = field(default_factory=dict)
    may_fork: bool = True
    flags: Sequence[str] = ("-test.parallel=1",)

    def reset(self, worker: Worker) -> None:
        worker.running.reset(self.files)
        self._cwd(worker).mkdir(parents=True, exist_ok=True)

    async def start(
        self,
        worker: Worker,
        limits: Limits,
        token: str,
        max_stack: int,
        keyed: Iterable[str],
        *,
        is_brief: bool = False,
    ) -> Process:
        """For the request, see worker/testlog/assay_channel.go."""
        command = Command(
            [self.binary] if self.mode == "program" else [self.binary, *self.flags],
            read=[self.binary, worker.time_zones],
            env={**_ENVIRONMENT, "ZONEINFO": str(worker.time_zones), **self.env},
            cwd=self._cwd(worker),
            stdin=self.stdin,
            may_fork=self.may_fork,
            is_brief=is_brief,
        )
        keyed = [*filter(None, [self.mode]), *keyed]
        process = await worker.running.start(command, limits)
        request = (token, self.traced_path, self.number, self.probe_count, max_stack, *keyed, "")
        process.send("".join(f"{line}\n" for line in request).encode())
        return process

    def _cwd(self, worker: Worker) -> Path:
        return worker.running.folder / posixpath.dirname(self.test_path)


def largest_stack(limits: Limits) -> int:
    # A stack is copied as it doubles, so a larger one would meet the memory limit first.
    return min(_GO_MAX_STACK, limits.memory_bytes // 4)


class _Progress(Transcript):
    """Also notes which tests a new process must leave out."""

    def __init__(self, suite: Suite) -> None:
        super().__init__(suite.probe_count)
        self.awaited |= dict.fromkeys(suite.tests)
        self.settled: set[str] = set()
        self.latest = ""
        self.exit_reason = ""
        self._traced_line = re.compile(rf"^\t{re.escape(suite.traced_path)}:(\d+)", re.MULTILINE)
        self._crashes = Counter[str]()

    def record(self, event: dict[str, Any]) -> None:
        super().record(event)
        if event["event"] == "start":
            self.latest = event["test"]
        elif event["event"] == "end" or event.get("ended"):
            self.settled.add(event["test"])
        elif event["event"] == "stop":
            self.exit_reason = str(event["reason"])

    def survives(self, process: Process, ending: Ending) -> bool:
        """Records an end without `done`. True if it was a crash that spares the other tests."""
        if self.exit_reason and not ending.limit:
            self.collect(process, self.exit_reason)
            return False
        stderr = process.peek_output()[1].decode(errors="replace")
        crashes = [*CRASH.finditer(stderr)]
        if ending.limit or ending.returncode != CRASH_CODE or not crashes:
            self.cut_short(process, ending)
            return False
        reason, exhausted = (
            _REPANICKED.sub("", crashes[-1][0][:500]),
            EXHAUSTED.match(crashes[-1][0]),
        )
        blamed = bool(self.running)
        if exhausted:
            self.stop(Stop(STATUS_MEMORY_LIMIT, f"asked for more than its limit: {reason}"))
        else:
            self.stop(Stop(STATUS_RUNTIME_ERROR, f"{self.latest}: {reason}" if blamed else reason))
        line = self._traced_line.search(stderr, crashes[-1].end())
        self.collect(process, reason, int(line[1][:9]) if line else None)
        if blamed:
            top = self.latest.partition("/")[0]
            self._crashes[top] += 1
            self.settled.add(top if self._crashes[top] >= _MAX_CRASHES_IN_A_TEST else self.latest)
        return blamed and not exhausted


async def run_suite(
    worker: Worker,
    suite: Suite,
    limits: Limits,
    *,
    stock: bool = False,
    left_out: Iterable[str] = (),
) -> Execution:
    """With `stock`, the first panic or crash ends the run, as it does under `go test`."""
    progress = _Progress(suite)
    progress.settled.update(left_out)
    max_stack = largest_stack(limits)
    left = Limits()
    left.CopyFrom(limits)
    while True:
        suite.reset(worker)
        began = time.monotonic()
        keyed = [f"settled {name}" for name in progress.settled] + ["stock"] * stock
        process = await suite.start(worker, left, progress.token, max_stack, keyed, is_brief=True)
        if await progress.read(process):
            # The process is already exiting.
            if limit := (await process.wait()).limit:
                progress.stop(limit)
            progress.collect(process)
            if not progress.latest:  # TestMain ran none.
                progress.awaited.clear()
            break
        ending = await process.wait()
        if ending.limit and left != limits and ending.limit.status != STATUS_MEMORY_LIMIT:
            reason = f"{ending.limit.reason}, all that was left after a crash"
            ending = replace(ending, limit=replace(ending.limit, reason=reason))
        printed = sum(map(len, process.peek_output()))
        if (
            not progress.survives(process, ending)
            or stock
            or progress.settled.issuperset(suite.tests)
        ):
            break
        max_stack = min(max_stack, _STACK_AFTER_CRASH)
        charge(left, ending, began, printed)
    return progress.execution()


def charge(left: Limits, ending: Ending, began: float, printed: int) -> None:
    """Takes what one process used out of the limits that it shares with later ones."""
    left.cpu_seconds -= ending.cpu_seconds
    left.wall_seconds -= max(ending.cpu_seconds, (time.monotonic() - began) / _BUSIEST)
    left.output_bytes -= printed
