"""What mutation testing asks of a language's driver."""

import math
import time
from collections.abc import Awaitable, Callable, Sequence, Set
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Protocol, Self

from assay_proto.v1.task_pb2 import Limits

if TYPE_CHECKING:
    from assay_languages.sandbox.process import Ending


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

        Controls get as long again, to prove earlier kills.
        """
        if self._spent >= self.seconds * (2 if trial.mutant is None else 1):
            return TrialResult(Fate.UNDECIDED)
        began = time.monotonic()
        result = await run()
        # What the machine did to a trial is unlikely to happen twice; what a mutant did is not.
        if result.killed or result.fate is Fate.UNDECIDED:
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
    UNDECIDED = auto()
    """The machine kept it waiting, or its budget was spent, so it proves nothing."""


@dataclass(frozen=True)
class TrialResult:
    fate: Fate
    steps: int = 0
    cpu_seconds: float = 0
    """This and `steps` are needed only of a control that passed."""
    test: str = ""
    """The test at which it stopped, if known."""
    killed: bool = False
    """It failed by a SIGKILL that Assay did not send."""

    @classmethod
    def unreported(cls, ending: "Ending", *, exhausted: bool = False) -> Self:
        """Its process ended first. `exhausted` is a runtime's own word that it ran out of room."""
        if ending.limit and ending.limit.is_stall:
            return cls(Fate.UNDECIDED)
        if ending.limit or exhausted:
            return cls(Fate.RAN_AWAY)
        return cls(Fate.FAILED, killed=ending.killed)


class Trials(Protocol):
    async def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        """One result for each, in order, within its budget. Raises as `Project.run` does."""


class MutantBuild(Protocol):
    @property
    def compiled(self) -> Set[int]:
        """The numbers of the mutants that compile. No other is ever tried."""

    def trials_of(self, code: str, limits: Limits) -> AbstractAsyncContextManager[Trials]:
        """Makes ready, once for all its trials, an answer that is known to compile."""
