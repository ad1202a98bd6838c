"""What goes into a language's driver, and what comes out."""

from dataclasses import dataclass, field

from assay_languages.limits import STALLED
from assay_proto.v1.result_pb2 import (
    STATUS_TIMEOUT,
    Coverage,
    Diagnostic,
    Output,
    Status,
    TestResult,
)


@dataclass(frozen=True)
class InstrumentedSource:
    """A task's `source_path`, with probes numbered from 0."""

    text: bytes
    probe_count: int
    line_origins: tuple[int, ...] = ()
    """For each line of `text`, its number in the original. Empty when no line has moved."""


@dataclass(frozen=True)
class Stop:
    """Why a run did not simply finish: a limit, an early exit, or an error outside any test."""

    status: Status.ValueType
    reason: str

    @property
    def is_stall(self) -> bool:
        return self.status == STATUS_TIMEOUT and self.reason.startswith(STALLED)


@dataclass
class TestRun:
    result: TestResult
    probes: frozenset[int] = frozenset()
    actual: str | None = None
    """The whole of what a case returned, as JSON, or printed."""


@dataclass
class Execution:
    """The facts of compiling and running one answer."""

    compiled: bool = True
    diagnostics: list[Diagnostic] = field(default_factory=list)
    tests: list[TestRun] = field(default_factory=list)
    shared_probes: set[int] = field(default_factory=set)
    """Probes hit outside any one test: on import, or in set-up that tests share."""
    stops: list[Stop] = field(default_factory=list)
    output: Output = field(default_factory=Output)
    native_coverage: Coverage | None = None
    """From the stock engine: `native`, and the uncovered lines and branch lines."""
    cases_told_apart: bool = True
    killed: bool = False
    """It ended by a SIGKILL that Assay did not send, which may have come from outside."""

    def probes_reached(self) -> set[int]:
        """By any test, whatever its outcome, or outside them all."""
        return self.shared_probes.union(*(test.probes for test in self.tests))
