"""Builds a task's mutants, and has trial servers run an answer against them."""

import json
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence, Set
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from assay_languages.errors import WorkerError
from assay_languages.limits import COMPILER_LIMITS, MIB
from assay_languages.mutants import Fate, MutantSet, Trial, TrialResult
from assay_languages.python import jobs
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.sandbox import Sandbox
from assay_proto.v1.task_pb2 import Limits

if TYPE_CHECKING:
    from assay_languages.python.driver import PythonProject

# So much source is compiled in one job, well within a compiler's limits.
_BYTES_A_JOB = 2 * MIB


@dataclass(frozen=True)
class _Variant:
    place: tuple[int, int]
    """Its offset and size in the file that holds all of them."""
    changed: Sequence[int] = ()
    """The parts of the source's code in which it differs."""


class _Worker:
    """A child of a zygote, and the events that it reports."""

    def __init__(self, process: Process, job: Mapping[str, Any]) -> None:
        self.process = process
        token = secrets.token_hex(16)
        self._mark = f"{token} ".encode()
        jobs.send(process, {**job, "token": token})

    async def next_event(self) -> Any:
        """None once it has ended, or if an answer has garbled what it says."""
        while (line := await self.process.next_report()) is not None:
            if report := line.partition(self._mark)[2]:
                try:
                    return json.loads(report)
                except (ValueError, RecursionError):
                    break
        return None


async def build(project: "PythonProject", mutants: MutantSet) -> "PythonMutants":
    edits = [
        (number, mutant.span.start, mutant.span.stop, mutant.replacement.decode("latin-1"))
        for number, mutant in enumerate(mutants.mutants)
    ]
    size = max(_BYTES_A_JOB // len(mutants.source), 1)
    variants: dict[int | None, _Variant] = {}
    async with project.zygotes.take() as zygote:
        with open(project.folder / "variants", "wb") as file:

            def keep(name: str) -> tuple[int, int]:
                # None of the task's code has run, so these are the worker's own files.
                return file.tell(), file.write((zygote.folder / name).read_bytes())

            for first in range(0, len(edits), size):
                zygote.reset({"original": mutants.source})
                process = await project.driver.start(zygote, "mutate", (), COMPILER_LIMITS)
                job = {"source_path": project.job["source_path"]}
                worker = _Worker(process, {**job, "edits": edits[first : first + size]})
                while (event := await worker.next_event()) and event["event"] == "compiled":
                    number = event["mutant"]
                    variants[number] = _Variant(keep(str(number)), event["changed"])
                ending = await process.kill()
                if not event:
                    said = process.take_output()[1][-1500:].decode(errors="replace")
                    raise WorkerError(f"compiling mutants ended early: {ending}. {said}")
            variants[None] = _Variant(keep("control"))
    return PythonMutants(project, variants)


@dataclass(frozen=True)
class PythonMutants:
    project: "PythonProject"
    variants: Mapping[int | None, _Variant]

    @property
    def compiled(self) -> Set[int]:
        return {number for number in self.variants if number is not None}

    @asynccontextmanager
    async def trials_of(self, code: str, limits: Limits) -> AsyncIterator["_Trials"]:
        async with self.project.zygotes.take() as zygote:
            trials = _Trials(self, zygote, code, limits)
            await trials.begin()
            yield trials
            await trials.stop_server()


class _Trials:
    def __init__(self, built: PythonMutants, zygote: Sandbox, code: str, limits: Limits) -> None:
        self._project, self._variants = built.project, built.variants
        self._zygote, self._code, self._limits = zygote, code, limits
        self._server: _Worker | None = None
        self._server_is_late = False
        self._keys: dict[str, str] = {}
        self._used: set[int] = set()
        self._is_forkable = False
        self._tried_early: set[tuple[str, ...]] = set()

    async def begin(self) -> None:
        if ready := await self._start_server(late=True):
            self._keys, self._used = ready["keys"], set(ready["used"])
            self._is_forkable = ready["forkable"]

    async def stop_server(self) -> None:
        if self._server:
            await self._server.process.kill()
            self._server = None

    async def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        ways = [self._ways_to_run(trial) for trial in trials]
        results: dict[int, TrialResult] = {}
        # Late controls follow late mutants on one server, so that its age tells an answer nothing.
        are_controls = all(trial.mutant is None for trial in trials)
        for late in (are_controls, not are_controls):
            for number, trial in enumerate(trials):
                undecided = number not in results or results[number].fate is Fate.PASSED
                if late in ways[number] and undecided:
                    results[number] = await trial.budget.spend(
                        trial, partial(self._try, trial, late)
                    )
        return [results[number] for number in range(len(trials))]

    def _ways_to_run(self, trial: Trial) -> set[bool]:
        """Late, early or both: a control is run in each way that mutants were with its tests."""
        if not self._is_forkable:
            return {False}
        if trial.mutant is None:
            return {True, False} if tuple(trial.tests) in self._tried_early else {True}
        if self._used.isdisjoint(self._variants[trial.mutant].changed):
            return {True}
        self._tried_early.add(tuple(trial.tests))
        return {False}

    async def _try(self, trial: Trial, late: bool) -> TrialResult:
        tests = [*map(self._locate, trial.tests)]
        if None in tests:
            # Its name is not the same from one run to the next.
            return TrialResult(Fate.FAILED, test=trial.tests[tests.index(None)])
        if not (self._server and self._server.process.alive and self._server_is_late == late):
            await self._start_server(late=late)
        server = self._server
        assert server
        limits = Limits()
        limits.CopyFrom(self._limits)
        limits.cpu_seconds = trial.cpu_seconds
        limits.wall_seconds += trial.cpu_seconds
        server.process.allow(limits)
        place = self._variants[trial.mutant].place
        jobs.send(server.process, {"variant": place, "tests": tests, "max_steps": trial.max_steps})
        tried = await server.next_event()
        server.process.take_output()
        if not (tried and tried["clean"]):
            ending = await server.process.kill()
            if not tried:
                return TrialResult.unreported(ending)
        fate = Fate[tried["fate"]]
        stopped = fate is not Fate.PASSED and tried["test"] in range(len(tests))
        test = trial.tests[tried["test"]] if stopped else ""
        return TrialResult(fate, tried["steps"], tried["cpu_seconds"], test, tried["killed"])

    def _locate(self, name: str) -> tuple[str, str] | None:
        """The key of its item, and the rest of the name if it is that of a subtest."""
        item = name
        while item and item not in self._keys:
            item = item.rpartition(" ")[0]
        return (self._keys[item], name.removeprefix(item)) if item else None

    async def _start_server(self, *, late: bool) -> Any:
        await self.stop_server()
        project = self._project
        self._zygote.reset({**project.files, project.job["test_path"]: self._code.encode()})
        read = [project.folder, *project.installed.read]
        process = await project.driver.start(self._zygote, "try", read, self._limits)
        job = {"variants": str(project.folder / "variants"), "control": self._variants[None].place}
        self._server = _Worker(process, {**project.job, **job, "late": late})
        self._server_is_late = late
        return await self._server.next_event()
