"""Tests every pair of models, and picks the test that decides each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from assay.comparison import significance
from assay.comparison.bootstrap import Floats, Interval, mean_interval, percentile_interval
from assay.comparison.samples import Sample
from assay.comparison.scales import Kind
from assay.comparison.significance import Method, Test, differences, holm, run_tests

ALPHA = 0.05
FEWEST_TASKS = 2
FEW_PAIRS = 6

# The unpaired test and the paired one.
_METHODS: dict[Kind, tuple[Method, Method]] = {
    "numeric": (significance.welch, significance.paired_t),
    "ordinal": (significance.mann_whitney, significance.wilcoxon),
    "boolean": (significance.fisher, significance.mcnemar),
}
_PAIRS_AT_ONCE = 2000


@dataclass(eq=False)
class Pair:
    first: Sample
    second: Sample
    shared_tasks: int = 0
    unpaired: Test | None = None
    paired: Test | None = None
    holm_p: float | None = None
    """Of the deciding test."""

    @property
    def fewest_tasks(self) -> int:
        return min(len(self.first.figures), len(self.second.figures))

    @property
    def is_paired(self) -> bool:
        """Whether the paired test decides. It does not where it would ignore most of the data."""
        return self.shared_tasks >= max(FEWEST_TASKS, self.fewest_tasks / 2)

    @property
    def deciding(self) -> Test | None:
        return self.paired if self.is_paired else self.unpaired

    @property
    def higher(self) -> Sample | None:
        """The one that is shown to have the higher values, if either is."""
        if self.deciding is None or self.holm_p is None or self.holm_p >= ALPHA:
            return None
        return {1: self.first, -1: self.second}.get(self.deciding.direction)

    def shared(self) -> tuple[Floats, Floats]:
        both = ~np.isnan(self.first.by_task + self.second.by_task)
        return self.first.by_task[both], self.second.by_task[both]

    def tally(self) -> tuple[int, int, int]:
        """The shared tasks on which the first is higher, level and lower."""
        gaps = differences(*self.shared())
        return int((gaps > 0).sum()), int((gaps == 0).sum()), int((gaps < 0).sum())

    def difference(self) -> tuple[float, Interval | None]:
        """First minus second, on the tasks that the deciding test uses."""
        if self.is_paired:
            gaps = np.subtract(*self.shared())
            return float(gaps.mean()), mean_interval(gaps)
        gap = float(self.first.figures.mean() - self.second.figures.mean())
        if self.fewest_tasks < FEWEST_TASKS:
            return gap, None
        resampled = self.first.resampled[0] - self.second.resampled[1]
        return gap, percentile_interval(resampled, self.fewest_tasks)


def compare_pairs(samples: Sequence[Sample], kind: Kind, *, both_tests: bool) -> list[Pair]:
    """With more than a few pairs, only the deciding tests are run unless both are asked for."""
    measured = [sample for sample in samples if sample.values]
    # Repeated runs turn yes and no into shares, which are numbers.
    if kind == "boolean" and any((sample.figures % 1).any() for sample in measured):
        kind = "numeric"
    pairs = [Pair(first, second) for first, second in combinations(measured, 2)]
    both_tests |= len(pairs) <= FEW_PAIRS
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        _test(pairs[start : start + _PAIRS_AT_ONCE], *_METHODS[kind], both_tests)
    for pair, p in holm({pair: pair.deciding.p for pair in pairs if pair.deciding}).items():
        pair.holm_p = p
    return pairs


def _test(pairs: Sequence[Pair], unpaired: Method, paired: Method, both_tests: bool) -> None:
    whole, shared = {}, {}
    for pair in pairs:
        figures = pair.shared()
        pair.shared_tasks = len(figures[0])
        if pair.fewest_tasks >= FEWEST_TASKS and (both_tests or not pair.is_paired):
            whole[pair] = pair.first.figures, pair.second.figures
        if pair.shared_tasks >= FEWEST_TASKS and (both_tests or pair.is_paired):
            shared[pair] = figures
    for pair, test in run_tests(unpaired, whole).items():
        pair.unpaired = test
    for pair, test in run_tests(paired, shared).items():
        pair.paired = test
