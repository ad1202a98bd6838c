"""What models score beyond passing, over any choice of tasks. docs/race.md defines each figure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from assay.inputs.requirements import requirements_row
from assay.orchestrator.task_means import TaskMeans
from assay.profiles import race
from assay.profiles.checklist import RULES
from assay.profiles.native import countable
from assay.store.store import TaskFacts
from assay_proto.enums import values_by_name
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_EFFICIENCY,
    MEASURE_MAINTAINABILITY,
    MEASURE_RUN,
    Measure,
)
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_PASSED, Result
from assay_proto.v1.task_pb2 import Bound

_METRICS = ("index", "index_without_comments", "cyclomatic", "cognitive")
_FINDINGS = ("smells", "security")
_RULE_FIGURES = [f"rules.{rule}" for rule in RULES]
_rules_in, _metrics_in = attrgetter(*RULES), attrgetter(*_METRICS)
_BOUNDS = values_by_name(Bound)


class Rates(NamedTuple):
    """RACE's Acc, IF and Acc.IF on one requirement, in percent. Two need the answers to be run."""

    part: str
    requirement: Mapping[str, object]
    tasks: int
    passing: float | None
    obeying: float
    both: float | None


class Quality(NamedTuple):
    tasks: int
    """Those on which some answer was measured."""
    means: dict[str, float]
    shares: dict[str, dict[str, float]]
    """From 0 to 1, of the checklist's `rules` that are met, and of `time` and `space` bounds."""


class Figures:
    """Takes each result once. Every task then weighs the same, however many responses it has."""

    def __init__(
        self, tasks: Mapping[str, TaskFacts], measures: Collection[Measure.ValueType]
    ) -> None:
        self._tasks = tasks
        self._measures = measures
        self._of_all = TaskMeans()
        self._of_passing = TaskMeans()
        self._has_scale: dict[tuple[str, str], bool] = {}
        """By task and part of RACE, as far as the solutions that passed have shown."""

    def add(self, result: Result) -> None:
        if result.status == STATUS_HARNESS_ERROR or not (task := self._tasks.get(result.task_id)):
            return
        quality = _readings(result) | dict(self._efficiency(result, task))
        rates = dict(self._rates(result, task)) | _strength(result)
        self._of_all.add(result.model, result.task_id, rates | quality)
        if result.status == STATUS_PASSED:
            self._of_passing.add(result.model, result.task_id, quality)

    def solved_by_all(self, models: Iterable[str]) -> set[str]:
        """The tasks to which each of them has an answer that passes."""
        solved = [self._of_passing.tasks(model) for model in models]
        return set.intersection(*solved) if solved else set()

    def requirements(self, model: str, task_ids: Collection[str]) -> list[Rates]:
        found = []
        for part, family in race.DEMANDS.items():
            groups = defaultdict(list)
            for task_id in (obeying := self._of_all.by_task(model, f"if.{part}", task_ids)):
                demands = requirements_row(self._tasks[task_id].requirements).items()
                groups[tuple(pair for pair in demands if pair[0] in family)].append(task_id)
            for demand, tasks in sorted(groups.items()):
                passing = self._of_all.mean(model, "acc", tasks)
                both = self._of_all.mean(model, f"acc_if.{part}", tasks)
                obeyed = fmean(obeying[task_id] for task_id in tasks)
                found.append(Rates(part, dict(demand), len(tasks), passing, obeyed, both))
        return found

    def race(self, model: str, task_ids: Collection[str]) -> dict[str, float]:
        """The parts that have tasks here, the dimensions that have parts, and the `score`."""
        rates = self.requirements(model, task_ids)
        found, dimensions = {}, []
        for dimension, parts in race.DIMENSIONS.items():
            for part in parts:
                if part in race.DEMANDS:
                    values = [r.both for r in rates if r.part == part and r.both is not None]
                else:
                    values = [*self._by_task(self._of_all, model, part, task_ids).values()]
                if values:
                    found[part] = fmean(values)
            if values := [found[part] for part in parts if part in found]:
                found[dimension] = fmean(values)
                dimensions.append(found[dimension])
        return found | ({"score": fmean(dimensions)} if dimensions else {})

    def quality(self, model: str, task_ids: Collection[str], *, passing: bool = False) -> Quality:
        """Of the answers that could be measured, or with `passing` of those that pass."""
        source = self._of_passing if passing else self._of_all
        measured: set[str] = set()

        def means(names: Iterable[str], prefix: str = "") -> dict[str, float]:
            found = {}
            for name in names:
                if values := self._by_task(source, model, prefix + name, task_ids):
                    measured.update(values)
                    found[name] = fmean(values.values())
            return found

        plain = means(("grade", *_METRICS, *_FINDINGS, *race.RESOURCES))
        kinds: dict[str, Iterable[str]] = {"rules": RULES, "time": _BOUNDS, "space": _BOUNDS}
        shares = {kind: found for kind in kinds if (found := means(kinds[kind], f"{kind}."))}
        return Quality(len(measured), plain, shares)

    def by_task(
        self, model: str, figure: str, task_ids: Iterable[str], *, passing: bool = False
    ) -> dict[str, float]:
        """What the mean of one figure is taken over."""
        return self._by_task(self._of_passing if passing else self._of_all, model, figure, task_ids)

    def _by_task(
        self, source: TaskMeans, model: str, figure: str, task_ids: Iterable[str]
    ) -> dict[str, float]:
        if figure in race.RESOURCES:
            # Where success can earn nothing, failure must not be charged.
            task_ids = (task for task in task_ids if self._has_scale.get((task, figure), True))
        return source.by_task(model, figure, task_ids)

    def _rates(self, result: Result, task: TaskFacts) -> Iterator[tuple[str, float]]:
        passed = result.status == STATUS_PASSED
        was_run = task.has_checks and MEASURE_RUN in self._measures
        keys = race.stated(result)
        if was_run:
            yield "acc", 100 * passed
        if was_run and not keys:
            yield "correctness", 100 * passed
            if not task.asks_for_tests and MEASURE_MAINTAINABILITY in self._measures:
                yield "mi", result.maintainability.index * passed
        for part, family in race.DEMANDS.items():
            if given := [key for key in keys if key in family]:
                obeyed, _ = race.obedience(result, given)
                yield f"if.{part}", 100 * obeyed
                if was_run:
                    yield f"acc_if.{part}", 100 * obeyed * passed

    def _efficiency(self, result: Result, task: TaskFacts) -> Iterator[tuple[str, float]]:
        if not task.has_workloads or MEASURE_EFFICIENCY not in self._measures:
            return
        for part, resource in race.RESOURCES.items():
            if resource not in race.resources_asked(race.stated(result)):
                continue
            if result.status != STATUS_PASSED:
                yield part, 0
                continue
            key = result.task_id, part
            has_index = getattr(result.efficiency, resource).HasField("index")
            self._has_scale[key] = has_index or self._has_scale.get(key, False)
            if share := race.efficiency_index(result, resource):
                yield part, 100 * share[0]


def _strength(result: Result) -> dict[str, float]:
    """Of a test file, in percent."""
    strength = {}
    if result.HasField("coverage") and (count := countable(result.coverage).statements).total:
        strength["covered"] = 100 * count.covered / count.total
    if result.mutation.total:
        strength["killed"] = 100 * result.mutation.score
    return strength


def _readings(result: Result) -> dict[str, float]:
    readings: dict[str, float] = {}
    if result.HasField("readability"):
        readability = result.readability
        readings["grade"] = readability.grade
        readings.update(zip(_RULE_FIGURES, _rules_in(readability.rules), strict=True))
    if result.HasField("maintainability"):
        maintainability = result.maintainability
        readings.update(zip(_METRICS, _metrics_in(maintainability), strict=True))
        readings |= {name: len(getattr(maintainability, name)) for name in _FINDINGS}
    if result.HasField("complexity"):
        for resource in race.RESOURCES.values():
            readings |= _bound_figures(resource, getattr(result.complexity, resource))
    return readings


@cache
def _bound_figures(resource: str, found: Bound.ValueType) -> Mapping[str, float]:
    return {f"{resource}.{name}": found == bound for name, bound in _BOUNDS.items()}
