"""Reads what a worker reports while it runs an answer's tests.

Each report is one line, `TOKEN JSON`. The token is new for each job, so a sample that merely writes
to the descriptor forges nothing. The object's `event` is one of:

    plan        tests: names that are expected to report
    start       test
    end         test, outcome, and optionally message, line and probes
                a solution's case may add input, expected and actual, or its whole `value`
    lumped      one test stands for several cases that cannot be told apart
    group       test: a name that turned out only to hold other tests, and is not counted
    probes      probes hit outside any test
    stop        status, reason: a fault outside any test, or one that the worker recognises
    diagnostic  path, line, column, message: the answer does not compile
    done        the run ended in good order
"""

import json
import secrets
import signal
from collections.abc import Iterable
from typing import Any

from assay_languages.execution import Execution, Stop, TestRun
from assay_languages.sandbox.process import Ending, Process
from assay_proto.v1.result_pb2 import (
    OUTCOME_ERRORED,
    OUTCOME_NOT_RUN,
    STATUS_EARLY_EXIT,
    STATUS_RUNTIME_ERROR,
    Diagnostic,
    Outcome,
    Output,
    Status,
    TestResult,
)

_KEPT_OUTPUT_BYTES = 4096
_KEPT_CHARACTERS = 2000
_OUTCOMES = {
    name: Outcome.Value(f"OUTCOME_{name.upper()}")
    for name in ("passed", "failed", "errored", "skipped")
}
_STOPS = {
    name: Status.Value(f"STATUS_{name.upper()}")
    for name in ("failed", "runtime_error", "early_exit", "timeout", "memory_limit", "output_limit")
}
_CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT}
_GARBLED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class Transcript:
    """One answer's run, which may span several processes. `follow` does all the usual steps."""

    def __init__(self, probe_count: int) -> None:
        self.token = secrets.token_hex(16)
        self.awaited: dict[str, None] = {}
        """Tests that were planned and have not started, in order."""
        self.running: dict[str, None] = {}
        self._probe_count = probe_count
        self._execution = Execution()
        self._printed = (bytearray(), bytearray())

    async def follow(self, process: Process, *, keep_alive: bool = False) -> Execution:
        """Reads a whole run. Then the process is ended or, with `keep_alive`, put to rest."""
        if await self.read(process):
            ending = await (process.rest() if keep_alive else process.kill())
            if ending and ending.limit:
                self.stop(ending.limit)
            self.collect(process)
        else:
            self.cut_short(process, await process.wait())
        return self.execution()

    async def read(self, process: Process) -> bool:
        """Takes in reports until `done`, which gives True, or until the process ends."""
        while (line := await process.next_report()) is not None:
            if self.hear(line):
                return True
        return False

    def hear(self, line: bytes) -> bool:
        """Takes in one line from the worker's descriptor. True if it is `done`."""
        _, marked, report = line.partition(f"{self.token} ".encode())
        if marked:
            try:
                event = json.loads(report.decode(errors="replace"))
                if event["event"] == "done":
                    return True
                self.record(event)
            except _GARBLED:
                self.stop(Stop(STATUS_RUNTIME_ERROR, "garbled the reports of its test runner"))
        return False

    def stop(self, stop: Stop) -> None:
        self._execution.stops.append(stop)

    def collect(
        self, process: Process, why: str = "did not finish", line: int | None = None
    ) -> None:
        """Takes its output and unreported probes. Tests still running err at `line`, with `why`."""
        for kept, printed in zip(self._printed, process.take_output(), strict=True):
            kept += printed[: _KEPT_OUTPUT_BYTES + 1]
        probes = process.take_probes(self._probe_count)
        if not self.running:
            self._execution.shared_probes |= probes
        for name in self.running:
            result = TestResult(name=name, outcome=OUTCOME_ERRORED, message=_text(why), line=line)
            self._execution.tests.append(TestRun(result, probes))
        self.running.clear()

    def cut_short(self, process: Process, ending: Ending) -> None:
        """Records that the process ended without `done`."""
        stop = ending.limit or _unexpected_end(ending.returncode)
        self._execution.killed = ending.killed
        self.stop(stop)
        self.collect(process, stop.reason)

    def execution(self) -> Execution:
        execution = self._execution
        for name in self.awaited:
            execution.tests.append(TestRun(TestResult(name=name, outcome=OUTCOME_NOT_RUN)))
        self.awaited.clear()
        stdout, stderr = (
            kept[:_KEPT_OUTPUT_BYTES].decode(errors="replace") for kept in self._printed
        )
        truncated = any(len(kept) > _KEPT_OUTPUT_BYTES for kept in self._printed)
        execution.output = Output(stdout=stdout, stderr=stderr, truncated=truncated)
        return execution

    def record(self, event: dict[str, Any]) -> None:
        """Takes in one report. A subclass may extend this, to follow the run as it goes."""
        match event["event"]:
            case "plan":
                self.awaited |= dict.fromkeys(map(_text, event["tests"]))
            case "start":
                self.running[self._claim(event["test"])] = None
            case "lumped":
                self._execution.cases_told_apart = False
            case "group":
                self._claim(event["test"])
            case "end":
                result = TestResult(
                    outcome=_OUTCOMES[event["outcome"]],
                    name=self._claim(event["test"]),
                    message=_text(event.get("message") or ""),
                    line=event.get("line") or None,
                )
                for shown in ("input", "expected", "actual"):
                    if event.get(shown) is not None:
                        setattr(result, shown, _text(event[shown]))
                probes, value = self._known(event.get("probes") or ()), event.get("value")
                self._execution.tests.append(
                    TestRun(result, probes, value if isinstance(value, str) else None)
                )
            case "probes":
                self._execution.shared_probes |= self._known(event["probes"] or ())
            case "stop":
                self.stop(Stop(_STOPS[event["status"]], _text(event["reason"])))
            case "diagnostic":
                self._execution.compiled = False
                self._execution.diagnostics.append(
                    Diagnostic(
                        path=_text(event.get("path") or ""),
                        line=event.get("line") or 0,
                        column=event.get("column") or 0,
                        message=_text(event["message"]),
                    )
                )
            case unknown:
                raise ValueError(unknown)

    def _claim(self, test: str) -> str:
        name = _text(test)
        self.awaited.pop(name, None)
        self.running.pop(name, None)
        return name

    def _known(self, probes: Iterable[int]) -> frozenset[int]:
        return frozenset(filter(range(self._probe_count).__contains__, map(int, probes)))


def _text(reported: str) -> str:
    """Cut to size, and without the lone surrogates that JSON allows and a proto does not."""
    return reported[:_KEPT_CHARACTERS].encode(errors="replace").decode()


def _unexpected_end(returncode: int) -> Stop:
    if -returncode in _CRASHES:
        return Stop(STATUS_RUNTIME_ERROR, f"crashed with {signal.Signals(-returncode).name}")
    how = f"exited with code {returncode}" if returncode >= 0 else f"ended by signal {-returncode}"
    return Stop(STATUS_EARLY_EXIT, f"{how} before its tests had finished")
