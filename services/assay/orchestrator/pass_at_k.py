"""The unbiased estimate of pass@k: the chance that one of k samples of a task passes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import comb
from statistics import fmean

DEFAULT_KS = (1, 10, 100)


@dataclass
class Attempts:
    """How many samples of each task were judged, and how many of them passed."""

    judged: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)

    def add(self, task_id: str, passed: bool) -> None:
        self.judged[task_id] += 1
        self.passed[task_id] += passed

    def pass_at(self, k: int) -> float | None:
        """The mean over the tasks. None if any of them has fewer than k samples."""
        chances = self.chances(k)
        return fmean(chances.values()) if chances else None

    def chances(self, k: int) -> dict[str, float]:
        """For each task. Empty if any of them has fewer than k samples."""
        if k > min(self.judged.values(), default=0):
            return {}
        return {
            task: 1 - comb(n - self.passed[task], k) / comb(n, k) for task, n in self.judged.items()
        }


def defined_ks(attempts: Iterable[Attempts]) -> tuple[int, ...]:
    """Those of the default ones that at least one of `attempts` has enough samples for."""
    most = max((min(each.judged.values(), default=0) for each in attempts), default=0)
    return tuple(k for k in DEFAULT_KS if k <= most)
