"""Times a solution in turn with its task's references."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from statistics import median

from assay_analyzers.efficiency.entrant import MOST_SECONDS, Entrant, Track
from assay_analyzers.efficiency.growth import SIZES_FITTED, Amounts, grows_within, growth_of
from assay_analyzers.efficiency.indices import consumption_of
from assay_analyzers.efficiency.resources import SPACE, TIME, Resource
from assay_analyzers.solutions.compare import is_right
from assay_languages.language import SolutionProject
from assay_languages.limits import with_defaults
from assay_languages.stopwatch import Reading, Stopwatch, TooSlowError, UntimedError
from assay_proto.enums import name_of
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.task_pb2 import Bound, Case, Limits, Task, Workload

_TURNS, _TURNS_WITH_JIT, _TURNS_FOR_GROWTH = 5, 3, 2
_TURNS_FACTOR_IN_DOUBT, _CLOSE_GAP, _STEADY_POINTS = 3, 4, 2
# After a call this long, a larger size would cost much and show little more.
_ENOUGH_SECONDS = 0.05
_WARM_UP_CASES, _WARM_UP_CASE_CHARACTERS = 50, 4096
# Reading arguments and writing a value may take this much longer than for the references.
_AROUND_FACTOR, _AROUND_SECONDS = 3, 0.02


@dataclass
class _Course:
    """What the references have shown about a task. None of its times is a yardstick."""

    values: dict[int, str] = field(default_factory=dict)
    seconds_around: dict[int, float] = field(default_factory=dict)
    mark: int = 0
    """The size at which solutions are compared."""
    weights: list[list[float]] = field(default_factory=list)
    """Of each reference there, if it is weighed apart. Load does not change these."""


class Timekeeper:
    def __init__(self, task: Task, project: SolutionProject, references: Sequence[str]) -> None:
        self._task = task
        self._project = project
        self._references = references
        self._workloads = sorted(task.workloads, key=lambda workload: workload.size)
        timed = {workload.input for workload in self._workloads}
        inputs = (case.input for case in task.calls.cases if case.input not in timed)
        self._warm_up = [i for i in inputs if len(i) <= _WARM_UP_CASE_CHARACTERS][:_WARM_UP_CASES]
        self._course = _Course()
        self._surveying = asyncio.Lock()

    async def measure(self, code: str, limits: Limits, result: pb.Result) -> None:
        """Fills in `efficiency`, and each `time` or `space` requirement that growth settles."""
        # Tight limits on the cases' time must not keep the references from their workloads.
        limits = with_defaults(Limits(memory_bytes=limits.memory_bytes, processes=limits.processes))
        async with AsyncExitStack() as stack:
            try:
                own, *others = await self._open(code, stack)
                core = await stack.enter_async_context(own.site.cores.claim())
                track = Track(core, limits, self._warm_up, self._is_right)
                async with self._surveying:
                    if not self._course.mark:
                        await self._survey([Entrant(each, track) for each in others])
                entrant, references = Entrant(own, track), [Entrant(each, track) for each in others]
                await self._race(entrant, references)
            except UntimedError as error:
                result.efficiency.reason = str(error)
                return
        self._report(entrant, references, result)

    async def _open(self, code: str, stack: AsyncExitStack) -> list[Stopwatch]:
        opened = []
        for number, each in enumerate([code, *self._references]):
            try:
                opened.append(await stack.enter_async_context(self._project.stopwatch(each)))
            except UntimedError as error:
                raise UntimedError(f"{_name(number)} {error}") from None
        return opened

    def _is_right(self, workload: Workload, value: str) -> bool:
        """The first value for a size is a reference's, since only those sizes are ever raced."""
        wanted = self._course.values.setdefault(workload.size, value)
        return is_right(value, wanted, Case(input=workload.input), self._task)

    async def _survey(self, references: Sequence[Entrant]) -> None:
        """Learns the right values, and the largest size that no reference finds long."""
        for number, reference in enumerate(references, 1):
            await reference.take_turn(self._workloads, has_enough=lambda _, r: _is_long(r))
            if reference.is_wrong or not reference.timings:
                raise UntimedError(f"{_name(number)} {reference.reason}")
            for size, (reading,) in reference.timings.items():
                known = self._course.seconds_around.get(size, 0)
                self._course.seconds_around[size] = max(known, reading.seconds_around)
        mark = min(max(reference.timings) for reference in references)
        if references[0].stopwatch.weighs_apart:
            await _take_turns(references, self._leading_to(mark, references[0]), weighing=True)
            self._course.weights = [reference.peaks(mark) for reference in references]
        self._course.mark = mark

    def _leading_to(self, size: int, entrant: Entrant) -> list[Workload]:
        """Under a JIT the smaller sizes are part of the warm-up, which must be the same for all."""
        least = 0 if entrant.stopwatch.compiler_threads else size
        return [each for each in self._workloads if least <= each.size <= size]

    async def _race(self, own: Entrant, references: Sequence[Entrant]) -> None:
        mark, has_jit = self._course.mark, bool(own.stopwatch.compiler_threads)
        to_mark = self._leading_to(mark, own)
        await own.take_turn(
            [each for each in self._workloads if each.size in self._course.seconds_around],
            has_enough=lambda workload, reading: workload.size >= mark and _is_long(reading),
        )
        sizes = {*sorted(own.timings)[-SIZES_FITTED:], *(each.size for each in to_mark)}
        fitted = [each for each in self._workloads if each.size in sizes & own.timings.keys()]
        usual = _TURNS_WITH_JIT if has_jit else _TURNS
        for turn in range(usual * _TURNS_FACTOR_IN_DOUBT):
            if turn:
                if not self._has_finished(own):
                    break
                spent = max(turn / usual, sum(own.seconds(mark)) / MOST_SECONDS)
                if spent >= (_TURNS_FACTOR_IN_DOUBT if _is_in_doubt(own, references, mark) else 1):
                    break
                await own.take_turn(fitted if turn < _TURNS_FOR_GROWTH else to_mark)
            await _take_turns(references, to_mark, weighing=False)
        if own.stopwatch.weighs_apart:
            await own.take_turn(fitted, weighing=True)

    def _has_finished(self, own: Entrant) -> bool:
        return not own.fault or (own.fault_size > self._course.mark and not own.is_wrong)

    def _report(self, own: Entrant, references: Sequence[Entrant], result: pb.Result) -> None:
        mark = self._course.mark
        result.efficiency.size = mark
        finished = self._has_finished(own)
        seconds = {size: self._seconds(size, timings) for size, timings in own.timings.items()}
        peaks = {size: own.peaks(size) for size in own.timings if own.peaks(size)}
        for resource, turns, theirs in (
            (TIME, seconds, [reference.seconds(mark) for reference in references]),
            (SPACE, peaks, self._course.weights or [each.peaks(mark) for each in references]),
        ):
            amounts = {} if own.is_wrong else {size: min(each) for size, each in turns.items()}
            consumption = consumption_of(turns[mark] if finished else (), theirs, resource)
            consumption.growth = growth_of(amounts, resource)
            getattr(result.efficiency, resource.name).CopyFrom(consumption)
            if bound := getattr(self._task.requirements, resource.name):
                _judge(own, amounts, resource, bound, result)
        if own.fault:
            result.efficiency.reason = f"{_name(0)} {own.reason}"

    def _seconds(self, size: int, readings: Sequence[Reading]) -> list[float]:
        """With any work that it moved out of the call, to just before or after it."""
        allowed = _AROUND_FACTOR * self._course.seconds_around[size] + _AROUND_SECONDS
        return [each.seconds + max(each.seconds_around - allowed, 0) for each in readings]


async def _take_turns(
    references: Sequence[Entrant], workloads: Sequence[Workload], *, weighing: bool
) -> None:
    for number, reference in enumerate(references, 1):
        await reference.take_turn(workloads, weighing=weighing)
        if reference.fault:
            raise UntimedError(f"{_name(number)} {reference.reason}")


def _is_in_doubt(own: Entrant, references: Sequence[Entrant], mark: int) -> bool:
    turns = own.seconds(mark), [each.seconds(mark) for each in references]
    time = consumption_of(*turns, TIME)
    if abs(time.index - consumption_of(*turns, TIME, median).index) > _STEADY_POINTS:
        return True
    # Close to the slowest reference, a little noise is worth many points.
    return 0 < time.index < 100 and time.worst_reference < _CLOSE_GAP * time.used


def _judge(
    own: Entrant, amounts: Amounts, resource: Resource, bound: Bound.ValueType, result: pb.Result
) -> None:
    name = name_of(Bound, bound)
    is_met, why = grows_within(amounts, resource, bound), f"grows faster than {name}"
    if own.is_wrong:
        is_met, why = False, f"cannot count, as it {own.reason}"
    elif resource is TIME and isinstance(own.fault, TooSlowError):
        # The call would have taken longer still, so this point can only count against it.
        at_least = {own.fault_size: MOST_SECONDS, **amounts}
        is_met = False if grows_within(at_least, resource, bound) is False else is_met
    if is_met is not None:
        setattr(result.requirements, resource.name, is_met)
    if is_met is False:
        message = f"its measured {resource.name} {why}"
        result.unmet_requirements.add(rule=resource.name, line=1, column=1, message=message)


def _is_long(reading: Reading) -> bool:
    return reading.seconds > _ENOUGH_SECONDS


def _name(number: int) -> str:
    return f"reference {number}" if number else "the solution"
