"""Runs one answer's trials, each in a process of its own."""

import json
import re
import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assay_languages.go.runner import Suite, largest_stack, run_suite
from assay_languages.go.variants import switch_number
from assay_languages.go.workers import Worker
from assay_languages.limits import MIB
from assay_languages.mutants import Fate, Trial, TrialResult
from assay_proto.v1.result_pb2 import OUTCOME_ERRORED, OUTCOME_FAILED, Outcome
from assay_proto.v1.task_pb2 import Limits

# Filling the real limits takes up to a second. These do, unless a control needs more.
_TIGHT_STACK = 8 * MIB
_TIGHT_MEMORY = 128 * MIB
_MEMORY_MARGIN = 4
_WALL_MARGIN = 10
_WALL_PER_CPU_SECOND = 3
_EXHAUSTED = re.compile(
    rb"^fatal error: (runtime: )?(stack overflow|out of memory|cannot allocate memory|newosproc)",
    re.MULTILINE,
)
_REPEAT_NUMBER = re.compile(r"#\d\d+(?=/|$)")


@dataclass(frozen=True)
class _Report:
    result: TrialResult
    missed: bool = False
    """Whether a test that was asked for never started."""
    peak_bytes: int = 0


class TrialRunner:
    """Learns from an answer's controls how much room and time its mutants must be given."""

    def __init__(self, control: Suite, limits: Limits) -> None:
        self._control = control
        self._limits = limits
        self._roomy_tests = set[str]()
        self._slowest_control = 0.0
        self._namesakes = defaultdict[str, set[str]](set)
        self._outcomes: dict[str, Outcome.ValueType] | None = None

    async def run(self, worker: Worker, suite: Suite, trial: Trial) -> TrialResult:
        trial = self._with_namesakes(trial)
        report = await self._with_room(worker, suite, trial, [f"wanted {x}" for x in trial.tests])
        result = report.result
        renamed = result.fate is Fate.PASSED and report.missed
        unasked = result.fate is Fate.FAILED and result.test and result.test not in trial.tests
        if renamed or unasked:
            selection = await self._selection_by_exclusion(worker, trial.tests)
            result = (await self._with_room(worker, suite, trial, selection)).result
        if trial.mutant is None and result.fate is Fate.PASSED:
            for name in trial.tests:
                self._namesakes[_REPEAT_NUMBER.sub("", name)].add(name)
        return result

    def _with_namesakes(self, trial: Trial) -> Trial:
        """Subtests of one name are numbered as they come, which from a map differs in each run."""
        stems = {_REPEAT_NUMBER.sub("", name) for name in trial.tests}
        others = set[str]().union(*(self._namesakes.get(stem, ()) for stem in stems))
        return replace(trial, tests=[*trial.tests, *sorted(others.difference(trial.tests))])

    async def _selection_by_exclusion(self, worker: Worker, tests: Sequence[str]) -> list[str]:
        """Lets subtests run under new names, and excuses a parent that fails in any case."""
        if self._outcomes is None:
            execution = await run_suite(worker, self._control, self._limits)
            self._outcomes = {each.result.name: each.result.outcome for each in execution.tests}
        parents = {name[:at] for name in tests for at, char in enumerate(name) if char == "/"}
        failing = (OUTCOME_FAILED, OUTCOME_ERRORED)
        return [
            *{f"wanted {name.partition('/')[0]}" for name in tests},
            *(f"settled {name}" for name in self._outcomes.keys() - parents - set(tests)),
            *(f"excused {name}" for name in parents if self._outcomes.get(name) in failing),
        ]

    async def _with_room(
        self, worker: Worker, suite: Suite, trial: Trial, selection: Sequence[str]
    ) -> _Report:
        """A process can read its limits on memory, so a control has the same as its mutants."""
        if self._roomy_tests.isdisjoint(trial.tests):
            report = await self._attempt(worker, suite, trial, selection, tight=True)
            cramped = report.peak_bytes * _MEMORY_MARGIN > _TIGHT_MEMORY
            if trial.mutant is not None or not (cramped or report.result.fate is Fate.RAN_AWAY):
                return report
            self._roomy_tests.update(trial.tests)
        return await self._attempt(worker, suite, trial, selection, tight=False)

    async def _attempt(
        self, worker: Worker, suite: Suite, trial: Trial, selection: Sequence[str], *, tight: bool
    ) -> _Report:
        limits, stack = Limits(), largest_stack(self._limits)
        limits.CopyFrom(self._limits)
        limits.cpu_seconds = trial.cpu_seconds
        if tight:
            limits.memory_bytes = min(limits.memory_bytes, _TIGHT_MEMORY)
            stack = min(stack, _TIGHT_STACK)
        if trial.mutant is not None and self._slowest_control:
            limits.wall_seconds = max(
                trial.cpu_seconds * _WALL_PER_CPU_SECOND, self._slowest_control * _WALL_MARGIN
            )
        token, began = secrets.token_hex(16), time.monotonic()
        keyed = (f"mutant {switch_number(trial.mutant)}", f"steps {trial.max_steps}", *selection)
        suite.reset(worker)
        process = await suite.start(worker, limits, token, stack, keyed, is_brief=True)
        ending = await process.wait()
        if ending.limit:
            return _Report(TrialResult.unreported(ending))
        while (line := await process.next_report()) is not None:
            if said := line.partition(f"{token} ".encode())[2]:
                if trial.mutant is None:
                    self._slowest_control = max(self._slowest_control, time.monotonic() - began)
                return _read(said, ending.cpu_seconds)
        exhausted = _EXHAUSTED.search(process.take_output()[1])
        return _Report(TrialResult.unreported(ending, exhausted=bool(exhausted)))


def _read(said: bytes, cpu_seconds: float) -> _Report:
    """See `endTrial` in worker/testlog/assay_trial.go. A test's own writes can break into it."""
    try:
        event = json.loads(said.decode(errors="replace"))
        result = TrialResult(
            Fate[event["fate"]], int(event["steps"]), cpu_seconds, str(event["test"])
        )
        return _Report(result, bool(event["missed"]), int(event["peak_kib"]) << 10)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return _Report(TrialResult(Fate.FAILED))
