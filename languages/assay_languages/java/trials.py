"""Runs an answer's tests against mutants."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence, Set
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from assay_languages.java.runners import Job
from assay_languages.java.seat import UNLIMITED, Ended, Seat
from assay_languages.java.tools import Tools
from assay_languages.java.variants import Subject, Variant
from assay_languages.limits import MIB
from assay_languages.mutants import Fate, Trial, TrialResult
from assay_proto.v1.task_pb2 import Limits

# A mutant has run away when it allocates this much more than the same tests did without it.
_SPARE_BYTES = 128 * MIB
_BYTES_PER_CONTROL_BYTE = 20


@dataclass(frozen=True)
class JavaMutants:
    subject: Subject
    control: Mapping[str, bytes]
    variants: Mapping[int, Variant]
    job_for: Callable[[str, Limits], Awaitable[Job]]
    tools: Tools

    @property
    def compiled(self) -> Set[int]:
        return self.variants.keys()

    @asynccontextmanager
    async def trials_of(self, code: str, limits: Limits) -> AsyncIterator["_Trials"]:
        job = await self.job_for(code, limits)
        runners = self.tools.runners
        shared, own = (Seat(runners, job, self.control, shared=s) for s in (True, False))
        async with self.tools.cores, shared, own:
            yield _Trials(self, job, shared if job.may_share else None, own)


@dataclass
class _Trials:
    mutants: JavaMutants
    job: Job
    shared: Seat | None
    own: Seat
    _controlled: set[str] = field(default_factory=set)
    _control_bytes: int = 0

    async def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        return [await trial.budget.spend(trial, partial(self._run, trial)) for trial in trials]

    async def _run(self, trial: Trial) -> TrialResult:
        changed = await self._classes(trial.mutant)
        if changed is None:
            return TrialResult(Fate.FAILED)
        max_bytes = UNLIMITED
        if trial.mutant is not None and self._controlled.issuperset(trial.tests):
            max_bytes = _SPARE_BYTES + _BYTES_PER_CONTROL_BYTE * self._control_bytes
        ended = await self.shared.run(trial, changed, max_bytes) if self.shared else None
        if not ended or ended.crashed:
            if trial.mutant is None:
                self.shared = None
            ended = await self._run_alone(trial, changed, max_bytes)
        if trial.mutant is None and ended.result.fate == Fate.PASSED:
            self._controlled.update(trial.tests)
            self._control_bytes += ended.allocated_bytes
        return ended.result

    async def _run_alone(self, trial: Trial, changed: Mapping[str, bytes], max_bytes: int) -> Ended:
        was_used = self.own.is_taken
        ended = await self.own.run(trial, changed, max_bytes)
        if was_used and ended.result.fate != Fate.PASSED and not await self.own.is_sound(trial):
            await self.own.leave()
            return await self.own.run(trial, changed, max_bytes)
        return ended

    async def _classes(self, mutant: int | None) -> Mapping[str, bytes] | None:
        """What replaces the control's classes. None if the tests no longer compile."""
        if mutant is None:
            return {}
        variant, own = self.mutants.variants[mutant], self.job.classes
        changed = {name: data for name, data in variant.classes.items() if name not in own}
        compiled = await self.mutants.subject.recompile(self.job.answer, variant)
        if not compiled:
            return changed
        if compiled.diagnostics:
            # An answer with its own copy of a task's class cannot be compiled beside it.
            return changed if own.keys() & self.mutants.subject.main.classes else None
        return changed | {name: data for name, data in compiled.classes.items() if name in own}
