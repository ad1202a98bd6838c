"""Times a solution in turn with its task's references."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from assay_analyzers.efficiency.entrant import MOST_SECONDS, Entrant, Track, WrongValueError
from assay_analyzers.efficiency.growth import Amounts, grows_within, growth_of
from assay_analyzers.efficiency.indices import consumption_of
from assay_analyzers.efficiency.resources import SPACE, TIME, Resource
from assay_analyzers.solutions.compare import is_right
from assay_languages.language import SolutionProject
from assay_languages.limits import with_defaults
from assay_languages.stopwatch import Reading, Stopwatch, TooSlowError, UntimedError
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.task_pb2 import Bound, Case, Limits, Task, Workload

_TURNS, _TURNS_WITH_JIT, _TURNS_AT_EVERY_SIZE = 5, 3, 2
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


class Timekeeper:
    def __init__(self, task: Task, project: SolutionProject, references: Sequence[str]) -> None:
        self._task = task
        self._project = project
        self._references = references
        by_size = {workload.size: workload for workload in task.workloads if workload.size}
        self._workloads = [by_size[size] for size in sorted(by_size)]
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
            if isinstance(reference.fault, WrongValueError) or not reference.timings:
                raise UntimedError(f"{_name(number)} {reference.reason}")
            for size, (reading,) in reference.timings.items():
                known = self._course.seconds_around.get(size, 0)
                self._course.seconds_around[size] = max(known, reading.seconds_around)
        self._course.mark = min(max(reference.timings) for reference in references)

    async def _race(self, own: Entrant, references: Sequence[Entrant]) -> None:
        mark, has_jit = self._course.mark, bool(own.stopwatch.compiler_threads)
        # Under a JIT the smaller sizes are part of the warm-up, which must be the same for all.
        to_mark = [w for w in self._workloads if w.size == mark or (has_jit and w.size < mark)]
        await own.take_turn(
            [each for each in self._workloads if each.size in self._course.seconds_around],
            has_enough=lambda workload, reading: workload.size >= mark and _is_long(reading),
        )
        reached = [each for each in self._workloads if each.size in own.timings]
        for turn in range(_TURNS_WITH_JIT if has_jit else _TURNS):
            if turn and not 0 < sum(r.seconds for r in own.timings.get(mark, ())) < MOST_SECONDS:
                break
            if turn:
                await own.take_turn(reached if turn < _TURNS_AT_EVERY_SIZE else to_mark)
            for reference in references:
                await reference.take_turn(to_mark)
        if own.stopwatch.weighs_apart:
            await own.take_turn(reached, weighing=True)
            for reference in references:
                await reference.take_turn(to_mark, weighing=True)
        for number, reference in enumerate(references, 1):
            if reference.fault:
                raise UntimedError(f"{_name(number)} {reference.reason}")

    def _report(self, own: Entrant, references: Sequence[Entrant], result: pb.Result) -> None:
        mark, is_wrong = self._course.mark, isinstance(own.fault, WrongValueError)
        result.efficiency.size = mark
        finished = not own.fault or (own.fault_size > mark and not is_wrong)
        seconds = {size: self._seconds(size, timings) for size, timings in own.timings.items()}
        peaks = {size: own.peaks(size) for size in own.timings if own.peaks(size)}
        their_seconds = [[each.seconds for each in r.timings[mark]] for r in references]
        for resource, turns, theirs in (
            (TIME, seconds, their_seconds),
            (SPACE, peaks, [reference.peaks(mark) for reference in references]),
        ):
            amounts = {} if is_wrong else {size: min(each) for size, each in turns.items()}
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


def _judge(
    own: Entrant, amounts: Amounts, resource: Resource, bound: Bound.ValueType, result: pb.Result
) -> None:
    name = Bound.Name(bound).removeprefix("BOUND_").lower()
    is_met, why = grows_within(amounts, resource, bound), f"grows faster than {name}"
    if isinstance(own.fault, WrongValueError):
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
