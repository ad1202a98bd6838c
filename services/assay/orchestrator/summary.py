"""Totals of a run, by model and language."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from assay.profiles import Profile
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_PASSED, Result


@dataclass
class Tally:
    responses: int = 0
    compiled: int = 0
    passed: int = 0
    harness_errors: int = 0
    _points: dict[str, tuple[float, int]] = field(default_factory=dict)
    """For each task, the sum of its scores and how many there are."""

    def add(self, result: Result) -> None:
        self.responses += 1
        self.compiled += result.compiled
        self.passed += result.status == STATUS_PASSED
        self.harness_errors += result.status == STATUS_HARNESS_ERROR
        if result.HasField("score"):
            points, count = self._points.get(result.task_id, (0, 0))
            self._points[result.task_id] = points + result.score, count + 1

    def score(self, profile: Profile) -> float | None:
        """None if no response got one. In a mean, each task weighs the same however many it has."""
        if not self._points:
            return None
        if profile.aggregate == "sum":
            return sum(points for points, _ in self._points.values())
        return fmean(points / count for points, count in self._points.values())


class Summary:
    def __init__(self, profile: Profile, suspect_tasks: dict[str, str]) -> None:
        self.profile = profile
        self.suspect_tasks = suspect_tasks
        self.total = Tally()
        self.by_model: dict[str, Tally] = defaultdict(Tally)
        self.by_model_and_language: dict[str, dict[str, Tally]] = defaultdict(
            lambda: defaultdict(Tally)
        )

    def add(self, result: Result) -> None:
        self.total.add(result)
        self.by_model[result.model].add(result)
        self.by_model_and_language[result.model][result.language].add(result)
