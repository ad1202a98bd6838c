"""Runs an answer's tests against mutants."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence, Set
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from assay_languages.errors import WorkerError
from assay_languages.java.jdk import request
from assay_languages.java.jvm import Jvm, ran_out_of_memory
from assay_languages.java.runners import Job, Runners, allow
from assay_languages.java.variants import Subject, Variant
from assay_languages.limits import MIB
from assay_languages.mutants import Fate, Trial, TrialResult
from assay_proto.v1.task_pb2 import Limits

_UNLIMITED = (1 << 63) - 1
# A mutant has run away when it allocates this much more than the same tests did without it.
_SPARE_BYTES = 128 * MIB
_BYTES_PER_CONTROL_BYTE = 20


@dataclass(frozen=True)
class JavaMutants:
    subject: Subject
    control: Mapping[str, bytes]
    variants: Mapping[int, Variant]
    job_for: Callable[[str, Limits], Awaitable[Job]]
    runners: Runners
    cores: asyncio.Semaphore

    @property
    def compiled(self) -> Set[int]:
        return self.variants.keys()

    @asynccontextmanager
    async def trials_of(self, code: str, limits: Limits) -> AsyncIterator["_Trials"]:
        yield _Trials(self, await self.job_for(code, limits))


@dataclass
class _Trials:
    mutants: JavaMutants
    job: Job
    _controlled: set[str] = field(default_factory=set)
    _control_bytes: int = 0

    async def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        runners, control = self.mutants.runners, self.mutants.control
        shared, own = (_Seat(runners, self.job, control, shared=each) for each in (True, False))
        async with self.mutants.cores, shared, own:
            return [await self._run(trial, shared, own) for trial in trials]

    async def _run(self, trial: Trial, shared: "_Seat", own: "_Seat") -> TrialResult:
        changed = await self._classes(trial.mutant)
        if changed is None:
            return TrialResult(Fate.FAILED)
        max_bytes = _UNLIMITED
        if trial.mutant is not None and self._controlled.issuperset(trial.tests):
            max_bytes = _SPARE_BYTES + _BYTES_PER_CONTROL_BYTE * self._control_bytes
        ended = await shared.run(trial, changed, max_bytes) if self.job.may_share else None
        if not ended or ended.crashed:
            was_used = own.is_taken
            ended = await own.run(trial, changed, max_bytes)
            if was_used and ended.result.fate != Fate.PASSED and not await own.is_sound(trial):
                await own.leave()
                ended = await own.run(trial, changed, max_bytes)
        if trial.mutant is None and ended.result.fate == Fate.PASSED:
            self._controlled.update(trial.tests)
            self._control_bytes += ended.allocated_bytes
        return ended.result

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


@dataclass(frozen=True)
class _Ended:
    result: TrialResult
    allocated_bytes: int = 0
    crashed: bool = False
    """The JVM ended, and not at one of the sandbox's limits."""


class _Seat:
    """A JVM that holds the answer. It is taken when first needed, and again once spoilt."""

    def __init__(
        self, runners: Runners, job: Job, control: Mapping[str, bytes], *, shared: bool
    ) -> None:
        self._runners = runners
        self._job = job
        self._control = control
        self._shared = shared
        self._jvm: Jvm | None = None

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, error_type: object, *_: object) -> None:
        jvm = self._jvm
        try:
            if jvm and self._shared and not error_type:
                jvm.process.send(request("", "rest"))
                if await jvm.process.next_report() and not await jvm.process.rest():
                    jvm.process.take_output()
                    self._jvm = None
                    await self._runners.give_back(self._job, jvm)
        finally:
            await self.leave()

    @property
    def is_taken(self) -> bool:
        return self._jvm is not None

    async def leave(self) -> None:
        jvm, self._jvm = self._jvm, None
        if jvm:
            await jvm.close()

    async def is_sound(self, trial: Trial) -> bool:
        """Whether the tests still pass without the mutant, so that no earlier trial is to blame."""
        if not self._jvm:
            return False
        ended = await self.run(replace(trial, mutant=None), {}, _UNLIMITED)
        return ended.result.fate == Fate.PASSED

    async def run(self, trial: Trial, changed: Mapping[str, bytes], max_bytes: int) -> _Ended:
        process = (self._jvm or await self._take()).process
        limits, token = Limits(), secrets.token_hex(16)
        limits.CopyFrom(self._job.limits)
        limits.cpu_seconds = trial.cpu_seconds
        limits.wall_seconds += trial.cpu_seconds
        allow(process, limits)
        allowed = (str(min(trial.max_steps, _UNLIMITED)), str(max_bytes))
        process.send(request(token, "trial", *allowed, *_counted(changed), *trial.tests))
        while (line := await process.next_report()) is not None:
            if report := line.partition(f"{token} ".encode())[2]:
                return await self._reported(report, trial)
        ending = await process.wait()
        await self.leave()
        fate = Fate.RAN_AWAY if ending.limit or ran_out_of_memory(ending) else Fate.FAILED
        return _Ended(TrialResult(fate), crashed=not ending.limit)

    async def _reported(self, line: bytes, trial: Trial) -> _Ended:
        assert self._jvm
        process = self._jvm.process
        try:
            report = json.loads(line.decode(errors="replace"))
            test = report["test"] if report["test"] in trial.tests else ""
            result = TrialResult(Fate[report["fate"]], int(report["steps"]), test=test)
            allocated_bytes, spoilt = int(report["bytes"]), report["spoilt"]
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            result, allocated_bytes, spoilt = TrialResult(Fate.FAILED), 0, True
        await process.rest()  # Or a limit that strikes now would be blamed on the next trial.
        result = replace(result, cpu_seconds=process.rested_cpu_seconds)
        if spoilt or not process.alive:
            await self.leave()
        return _Ended(result, allocated_bytes)

    async def _take(self) -> Jvm:
        job = self._job
        jvm = self._jvm = await self._runners.take(job, shared=self._shared)
        allow(jvm.process, job.limits)
        jvm.process.send(
            request(
                "",
                "trials",
                "shared" if self._shared else "alone",
                "\n".join(map(str, job.class_folders)),
                "\n".join(job.test_classes).replace("/", "."),
                *_counted(job.classes),
                *_counted(self._control),
            )
        )
        if await jvm.process.next_report() is None:
            raise WorkerError(f"a JVM, before any trial, {await jvm.last_words()}")
        return jvm


def _counted(classes: Mapping[str, bytes]) -> Iterator[str | bytes]:
    yield str(len(classes))
    for name, data in classes.items():
        yield from (name.replace("/", "."), data)
