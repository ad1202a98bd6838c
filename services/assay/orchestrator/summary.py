"""Totals of a run, by model and language."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from assay.orchestrator.figures import Figures, Quality
from assay.orchestrator.pass_at_k import Attempts, defined_ks
from assay.profiles import Profile
from assay.store.store import Store, TaskFacts
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, Measure
from assay_proto.v1.result_pb2 import (
    STATUS_HARNESS_ERROR,
    STATUS_NO_CODE,
    STATUS_PASSED,
    STATUS_PROVIDER_ERROR,
    Result,
)
from assay_proto.v1.task_pb2 import Engine

ALL_LANGUAGES = "all"


@dataclass
class Tally:
    model: str
    task_ids: set[str] = field(default_factory=set)
    responses: int = 0
    compiled: int = 0
    passed: int = 0
    passed_with_repair: int = 0
    harness_errors: int = 0
    levels: Counter[int] = field(default_factory=Counter)
    strict: Attempts = field(default_factory=Attempts)
    """This and the next two count solutions alone."""
    with_repair: Attempts = field(default_factory=Attempts)
    groups: dict[str, Attempts] = field(default_factory=lambda: defaultdict(Attempts))
    _points: dict[str, tuple[float, int]] = field(default_factory=dict)
    """For each task, the sum of its scores and how many there are."""
    _has_scored_code: bool = False
    _has_unscored_code: bool = False

    def add(self, result: Result, task: TaskFacts | None) -> None:
        status, task_id = result.status, result.task_id
        passed = status == STATUS_PASSED
        passed_with_repair = passed or result.repair.status == STATUS_PASSED
        self.task_ids.add(task_id)
        self.responses += 1
        self.compiled += result.compiled
        self.passed += passed
        self.passed_with_repair += passed_with_repair
        self.harness_errors += status == STATUS_HARNESS_ERROR
        if result.HasField("score"):
            points, count = self._points.get(task_id, (0, 0))
            self._points[task_id] = points + result.score, count + 1
            self._has_scored_code |= status not in (STATUS_NO_CODE, STATUS_PROVIDER_ERROR)
        elif status != STATUS_HARNESS_ERROR:
            self._has_unscored_code = True
        if task and result.HasField("level"):
            self.levels[result.level] += 1
            self.strict.add(task_id, passed)
            self.with_repair.add(task_id, passed_with_repair)
            whole = {group.name: group.passed == group.total for group in result.groups}
            for name in task.groups:
                self.groups[name].add(task_id, whole.get(name, passed))

    def points(self, *, summed: bool) -> float | None:
        """None if no response got any. In a mean, each task weighs the same however many it has."""
        # Where code earns no score, the zeros of responses without code would be all there is.
        if not self._points or (self._has_unscored_code and not self._has_scored_code):
            return None
        if summed:
            return sum(points for points, _ in self._points.values())
        return fmean(self.task_means().values())

    def task_means(self) -> dict[str, float]:
        return {task_id: points / count for task_id, (points, count) in self._points.items()}


@dataclass
class Line:
    """One model in one language, or in all of them."""

    model: str
    language: str
    every_task: Tally
    without_suspects: Tally

    @property
    def has_suspects(self) -> bool:
        return self.every_task.responses > self.without_suspects.responses


@dataclass
class Summary:
    profile: Profile
    suspect_tasks: Mapping[str, str]
    """Why the reference of each fails."""
    tasks: Mapping[str, TaskFacts] = field(default_factory=dict)
    """With or without responses."""
    measures: Collection[Measure.ValueType] = ()
    chosen_ks: Sequence[int] = ()
    repair: bool = False
    harness_errors: int = field(default=0, init=False)
    unjudged_tasks: dict[str, str] = field(default_factory=dict, init=False)
    """The reason of each one's first harness error."""
    other_engines: Counter[tuple[Engine.ValueType, str]] = field(
        default_factory=Counter, init=False
    )
    """How many responses had an engine that was not asked for, by engine and reason."""
    unread: Counter[str] = field(default_factory=Counter, init=False)
    """How many responses compiled and yet have no static measures, by reason."""
    with_undecided_mutants: int = field(default=0, init=False)
    _lines: dict[str, dict[str, Line]] = field(default_factory=dict, init=False)
    _shared: dict[str, set[str]] = field(default_factory=dict, init=False)
    """By language, the tasks that all its models solved."""

    def __post_init__(self) -> None:
        self.figures = Figures(self.tasks, self.measures)
        self._is_race = self.profile.aggregate == "race" or any(
            task.has_workloads or task.requirements.ListFields() for task in self.tasks.values()
        )
        # Those that pass@k is about. Elsewhere only responses without code have a verdict.
        self._solution_tasks = {
            task_id: task
            for task_id, task in self.tasks.items()
            if MEASURE_RUN in self.measures and task.has_checks and not task.asks_for_tests
        }

    @property
    def runs_answers(self) -> bool:
        return MEASURE_RUN in self.measures and any(t.has_checks for t in self.tasks.values())

    def add(self, result: Result) -> None:
        self.figures.add(result)
        self._shared.clear()
        if result.status == STATUS_HARNESS_ERROR:
            self.harness_errors += 1
            self.unjudged_tasks.setdefault(result.task_id, result.reason)
        if result.HasField("engine_reason"):
            self.other_engines[result.engine, result.engine_reason] += 1
        if result.HasField("quality_reason") and result.compiled:
            self.unread[result.quality_reason] += 1
        self.with_undecided_mutants += bool(result.mutation.undecided)
        task = self._solution_tasks.get(result.task_id)
        lines = self._lines.setdefault(result.model, {})
        for language in ALL_LANGUAGES, result.language:
            if language not in lines:
                every_task = Tally(result.model)
                without_suspects = Tally(result.model) if self.suspect_tasks else every_task
                lines[language] = Line(result.model, language, every_task, without_suspects)
            lines[language].every_task.add(result, task)
            if self.suspect_tasks and result.task_id not in self.suspect_tasks:
                lines[language].without_suspects.add(result, task)

    def models(self) -> Iterator[list[Line]]:
        """The best comes first. One with several languages has its total before them."""

        def rank(model: str) -> tuple[float, str]:
            return -(self.score(self._lines[model][ALL_LANGUAGES].every_task) or 0), model

        for model in sorted(self._lines, key=rank):
            total, *languages = self._lines[model].values()
            languages.sort(key=lambda line: line.language)
            yield [total, *languages] if len(languages) > 1 else languages

    def score(self, tally: Tally) -> float | None:
        if self.profile.aggregate == "race":
            return self.race(tally).get("score")
        return tally.points(summed=self.profile.aggregate == "sum")

    def race(self, tally: Tally) -> dict[str, float]:
        """Empty unless the profile or some task is one of RACE's kind."""
        return self.figures.race(tally.model, tally.task_ids) if self._is_race else {}

    def quality(self, line: Line) -> tuple[Quality, Quality | None]:
        """Over all answers and, if models are compared, over the tasks that all of them solved."""
        overall = self.figures.quality(line.model, line.every_task.task_ids)
        if (shared := self.shared_tasks(line)) is None:
            return overall, None
        return overall, self.figures.quality(line.model, shared, passing=True)

    def shared_tasks(self, line: Line) -> set[str] | None:
        """Those that every model solved. None if there is no other model."""
        models = [model for model, lines in self._lines.items() if line.language in lines]
        if len(models) == 1:
            return None
        if line.language not in self._shared:
            self._shared[line.language] = self.figures.solved_by_all(models)
        return self._shared[line.language] & line.every_task.task_ids

    def ks(self) -> Sequence[int]:
        lines = (line for lines in self._lines.values() for line in lines.values())
        strict = (line.every_task.strict for line in lines)
        return self.chosen_ks or defined_ks(strict)

    def tasks_given(self, language: str) -> int:
        """How many ask for a solution."""
        tasks = self._solution_tasks.values()
        return sum(language in (ALL_LANGUAGES, task.language) for task in tasks)


def empty_summary(store: Store, profile: Profile, ks: Sequence[int] = ()) -> Summary:
    """One that is ready for the store's results."""
    settings = store.settings()
    return Summary(
        profile,
        dict(store.suspect_tasks()),
        store.task_facts(),
        [Measure.Value(name) for name in settings["measures"]],
        chosen_ks=ks or settings.get("ks", ()),
        repair=settings.get("repair", False),
    )
