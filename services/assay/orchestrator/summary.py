"""Totals of a run, by model and language."""

from collections import defaultdict
from dataclasses import dataclass

from assay.profiles import Profile
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result


@dataclass
class Tally:
    responses: int = 0
    compiled: int = 0
    passed: int = 0
    harness_errors: int = 0
    points: float = 0

    def add(self, result: Result) -> None:
        self.responses += 1
        self.compiled += result.compiled
        self.passed += result.status == STATUS_PASSED
        self.harness_errors += not result.HasField("score")
        self.points += result.score

    def score(self, profile: Profile) -> float | None:
        """Over the responses that got a verdict; None if none did."""
        judged = self.responses - self.harness_errors
        if not judged:
            return None
        return self.points / judged if profile.aggregate == "mean" else self.points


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
