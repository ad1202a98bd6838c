"""A JVM that holds one answer while its trials last."""

import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from assay_languages.errors import WorkerError
from assay_languages.java.jdk import request
from assay_languages.java.jvm import Jvm, ran_out_of_memory
from assay_languages.java.runners import Job, Runners, allow
from assay_languages.mutants import Fate, Trial, TrialResult
from assay_proto.v1.task_pb2 import Limits

UNLIMITED = (1 << 63) - 1
# A trial leaves up to 10 KiB behind, which counts towards replacing the JVM.
_JOBS_PER_TRIAL = 0.25


@dataclass(frozen=True)
class Ended:
    result: TrialResult
    allocated_bytes: int = 0
    crashed: bool = False
    """The JVM ended, and not at one of the sandbox's limits."""


class Seat:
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
        ended = await self.run(replace(trial, mutant=None), {}, UNLIMITED)
        return ended.result.fate == Fate.PASSED

    async def run(self, trial: Trial, changed: Mapping[str, bytes], max_bytes: int) -> Ended:
        jvm = self._jvm or await self._take()
        jvm.jobs_done += _JOBS_PER_TRIAL
        process = jvm.process
        limits, token = Limits(), secrets.token_hex(16)
        limits.CopyFrom(self._job.limits)
        limits.cpu_seconds = trial.cpu_seconds
        limits.wall_seconds += trial.cpu_seconds
        allow(process, limits)
        allowed = (str(min(trial.max_steps, UNLIMITED)), str(max_bytes))
        process.send(request(token, "trial", *allowed, *_counted(changed), *trial.tests))
        while (line := await process.next_report()) is not None:
            if report := line.partition(f"{token} ".encode())[2]:
                return await self._reported(report, trial)
        ending = await process.wait()
        await self.leave()
        result = TrialResult.unreported(ending, exhausted=ran_out_of_memory(ending))
        return Ended(result, crashed=not ending.limit)

    async def _reported(self, line: bytes, trial: Trial) -> Ended:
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
        return Ended(result, allocated_bytes)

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
