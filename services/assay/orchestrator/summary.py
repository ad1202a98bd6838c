"""Totals of a run, by model and language."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from assay.orchestrator.pass_at_k import Attempts, defined_ks
from assay.profiles import Profile
from assay.store.store import SolutionTask
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_PASSED, Result

ALL_LANGUAGES = "all"


@dataclass
class Tally:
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

    def add(self, result: Result, task: SolutionTask | None) -> None:
        passed = result.status == STATUS_PASSED
        passed_with_repair = passed or result.repair.status == STATUS_PASSED
        self.responses += 1
        self.compiled += result.compiled
        self.passed += passed
        self.passed_with_repair += passed_with_repair
        self.harness_errors += result.status == STATUS_HARNESS_ERROR
        if result.HasField("score"):
            points, count = self._points.get(result.task_id, (0, 0))
            self._points[result.task_id] = points + result.score, count + 1
        if task and result.HasField("level"):
            self.levels[result.level] += 1
            self.strict.add(result.task_id, passed)
            self.with_repair.add(result.task_id, passed_with_repair)
            whole = {group.name: group.passed == group.total for group in result.groups}
            for name in task.groups:
                self.groups[name].add(result.task_id, whole.get(name, passed))

    def score(self, profile: Profile) -> float | None:
        """None if no response got one. In a mean, each task weighs the same however many it has."""
        if not self._points:
            return None
        if profile.aggregate == "sum":
            return sum(points for points, _ in self._points.values())
        return fmean(points / count for points, count in self._points.values())


@dataclass
class Line:
    """One model in one language, or in all of them."""

    model: str
    language: str
    every_task: Tally = field(default_factory=Tally)
    without_suspects: Tally = field(default_factory=Tally)

    @property
    def has_suspects(self) -> bool:
        return self.every_task.responses > self.without_suspects.responses


@dataclass
class Summary:
    profile: Profile
    suspect_tasks: Mapping[str, str]
    """Why the reference of each fails."""
    solution_tasks: Mapping[str, SolutionTask] = field(default_factory=dict)
    """Those that pass@k is about, with or without responses."""
    chosen_ks: Sequence[int] = ()
    repair: bool = False
    harness_errors: int = field(default=0, init=False)
    unjudged_tasks: dict[str, str] = field(default_factory=dict, init=False)
    """The reason of each one's first harness error."""
    _lines: dict[str, dict[str, Line]] = field(default_factory=dict, init=False)

    def add(self, result: Result) -> None:
        if result.status == STATUS_HARNESS_ERROR:
            self.harness_errors += 1
            self.unjudged_tasks.setdefault(result.task_id, result.reason)
        task = self.solution_tasks.get(result.task_id)
        lines = self._lines.setdefault(result.model, {})
        for language in ALL_LANGUAGES, result.language:
            if language not in lines:
                lines[language] = Line(result.model, language)
            lines[language].every_task.add(result, task)
            if result.task_id not in self.suspect_tasks:
                lines[language].without_suspects.add(result, task)

    def models(self) -> Iterator[list[Line]]:
        """The best comes first. One with several languages has its total before them."""

        def rank(model: str) -> tuple[float, str]:
            return -(self._lines[model][ALL_LANGUAGES].every_task.score(self.profile) or 0), model

        for model in sorted(self._lines, key=rank):
            total, *languages = self._lines[model].values()
            languages.sort(key=lambda line: line.language)
            yield [total, *languages] if len(languages) > 1 else languages

    def ks(self) -> Sequence[int]:
        strict = (line.every_task.strict for lines in self.models() for line in lines)
        return self.chosen_ks or defined_ks(strict)

    def tasks_given(self, language: str) -> int:
        """How many ask for a solution."""
        tasks = self.solution_tasks.values()
        return sum(language in (ALL_LANGUAGES, task.language) for task in tasks)
