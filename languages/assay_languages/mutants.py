"""What mutation testing asks of a language's driver."""

import math
import time
from collections.abc import Awaitable, Callable, Sequence, Set
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from assay_proto.v1.task_pb2 import Limits


@dataclass(frozen=True)
class Mutant:
    """One edit to `MutantSet.source`. It keeps the number of lines."""

    span: range
    replacement: bytes

    def applied_to(self, source: bytes) -> bytes:
        return source[: self.span.start] + self.replacement + source[self.span.stop :]


@dataclass(frozen=True)
class MutantSet:
    source: bytes
    """The task's `source_path`, taking a step on entering each function and each loop's body.

    Where the language's `MutationSyntax` spells no steps, its driver adds them.
    """
    mutants: Sequence[Mutant]
    """Numbered from 0."""


@dataclass
class WallBudget:
    """The wall time that trials share. Without it, a test's sleep is paid once for each mutant."""

    seconds: float = math.inf
    _spent: float = 0

    async def spend(
        self, trial: "Trial", run: Callable[[], Awaitable["TrialResult"]]
    ) -> "TrialResult":
        """Call it with a worker in hand, so that no wait in a queue counts.

        A trial that is not run earns no kill. Controls get as long again, to prove earlier kills.
        """
        if trial.mutant is not None and self._spent >= self.seconds:
            return TrialResult(Fate.PASSED)
        if self._spent >= 2 * self.seconds:
            return TrialResult(Fate.FAILED)
        began = time.monotonic()
        result = await run()
        self._spent += time.monotonic() - began
        return result


@dataclass(frozen=True)
class Trial:
    """A run of some of an answer's tests, from fresh state, up to the first that does not pass."""

    mutant: int | None
    """None runs the source unchanged, in just the same way, as a control."""
    tests: Sequence[str]
    """Named as in the answer's results, and in their order."""
    max_steps: int
    """Steps are counted, not timed, so load cannot change how a trial ends."""
    cpu_seconds: float
    """The backstop, for a mutant that runs away without taking steps."""
    budget: WallBudget = field(default_factory=WallBudget)


class Fate(Enum):
    PASSED = auto()
    FAILED = auto()
    """A test failed or erred, or the process ended early."""
    RAN_AWAY = auto()
    """It passed `max_steps` or a limit, whether or not a test caught what was raised."""


@dataclass(frozen=True)
class TrialResult:
    fate: Fate
    steps: int = 0
    cpu_seconds: float = 0
    """This and `steps` are needed only of a control that passed."""
    test: str = ""
    """The test at which it stopped, if known."""


class Trials(Protocol):
    async def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        """One result for each, in order, within its budget. Raises as `Project.run` does."""


class MutantBuild(Protocol):
    @property
    def compiled(self) -> Set[int]:
        """The numbers of the mutants that compile. No other is ever tried."""

    def trials_of(self, code: str, limits: Limits) -> AbstractAsyncContextManager[Trials]:
        """Makes ready, once for all its trials, an answer that is known to compile."""
