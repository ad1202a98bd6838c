"""Two-sided tests of two models. Each takes many pairs at once, as rows with a figure a task."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
from scipy import stats

from assay.comparison.bootstrap import Floats

_FIGURES_AT_ONCE = 1 << 18
_MOST_FOR_EXACT = 50
_DIGITS = 12


@dataclass(frozen=True)
class Test:
    name: str
    p: float
    statistics: Mapping[str, float]
    """Those that are defined, by their usual symbols."""
    effect: Mapping[str, float]
    direction: int
    """1 where the first model has the higher values, -1 where the second has, or else 0."""


Method = Callable[[Floats, Floats], Iterator[Test]]
_Key = TypeVar("_Key")


def run_tests(method: Method, pairs: Mapping[_Key, tuple[Floats, Floats]]) -> dict[_Key, Test]:
    """A call of scipy costs far more than a row does, so pairs of one size share a call."""
    by_size: dict[tuple[int, int], list[_Key]] = defaultdict(list)
    for key, (first, second) in pairs.items():
        by_size[len(first), len(second)].append(key)
    tests: dict[_Key, Test] = {}
    # scipy warns of rows without variance, which each method answers in another way.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for size, keys in by_size.items():
            step = max(1, _FIGURES_AT_ONCE // sum(size))
            for batch in (keys[start : start + step] for start in range(0, len(keys), step)):
                firsts, seconds = (np.array([pairs[key][side] for key in batch]) for side in (0, 1))
                tests.update(zip(batch, method(firsts, seconds), strict=True))
    return tests


def welch(first: Floats, second: Floats) -> Iterator[Test]:
    first, second = _scaled(first, second)
    found = stats.ttest_ind(first, second, axis=1, equal_var=False)
    gaps = first.mean(axis=1) - second.mean(axis=1)
    spreads = np.sqrt((first.var(axis=1, ddof=1) + second.var(axis=1, ddof=1)) / 2)
    for row, (t, df, p) in enumerate(np.column_stack([found.statistic, found.df, found.pvalue])):
        if spreads[row].round(_DIGITS):
            effect = {"cohens_d": gaps[row] / spreads[row]}
            yield Test("Welch's t-test", p, {"t": t, "df": df}, effect, _sign(gaps[row]))
        else:
            direction = _sign(gaps[row])
            p = _least_p(first.shape[1], second.shape[1]) if direction else 1
            yield Test("permutation test, as neither model varies", p, {}, {}, direction)


def paired_t(first: Floats, second: Floats) -> Iterator[Test]:
    gaps = differences(first, second)
    found = stats.ttest_1samp(gaps, 0, axis=1)
    tasks = gaps.shape[1]
    for row, (t, p) in zip(gaps, np.column_stack([found.statistic, found.pvalue]), strict=True):
        if np.ptp(row):
            effect = {"cohens_dz": t / math.sqrt(tasks)}
            yield Test("paired t-test", p, {"t": t, "df": tasks - 1}, effect, _sign(t))
        else:
            p = _sign_p(tasks if row[0] else 0, 0)
            yield Test("sign test, as the difference never varies", p, {}, {}, _sign(row[0]))


def mann_whitney(first: Floats, second: Floats) -> Iterator[Test]:
    found = stats.mannwhitneyu(first, second, axis=1, method="asymptotic")
    sizes = first.shape[1], second.shape[1]
    # With few tasks and many ties, the approximation can go below what any ordering could give.
    ps = np.maximum(np.nan_to_num(found.pvalue, nan=1), _least_p(*sizes))
    for u, p in np.column_stack([found.statistic, ps]):
        r = 2 * u / math.prod(sizes) - 1
        yield Test("Mann-Whitney U test", p, {"U": u}, {"rank_biserial": r}, _sign(r))


def wilcoxon(first: Floats, second: Floats) -> Iterator[Test]:
    gaps = differences(first, second)
    approximate = stats.wilcoxon(gaps, axis=1, method="asymptotic", keepdims=True).pvalue[:, 0]
    ties = (gaps == 0).sum(axis=1, keepdims=True)
    for row, ranks, p in zip(
        gaps, stats.rankdata(abs(gaps), axis=1) - ties, approximate, strict=True
    ):
        above, below = ranks[row > 0].sum(), ranks[row < 0].sum()
        if np.count_nonzero(row) <= _MOST_FOR_EXACT:
            p = _signed_rank_p(ranks[row != 0], min(above, below))
        r = (above - below) / (above + below or 1)
        statistics, effect = {"W": min(above, below)}, {"rank_biserial": r}
        yield Test("Wilcoxon signed-rank test", p, statistics, effect, _sign(r))


def fisher(first: Floats, second: Floats) -> Iterator[Test]:
    for a, b in zip(first, second, strict=True):
        p = _fisher_p(int(a.sum()), len(a), int(b.sum()), len(b))
        h = _cohens_h(a, b)
        yield Test("Fisher's exact test", p, {}, {"cohens_h": h}, _sign(h))


def mcnemar(first: Floats, second: Floats) -> Iterator[Test]:
    for a, b in zip(first, second, strict=True):
        p = _sign_p(int((a > b).sum()), int((a < b).sum()))
        h = _cohens_h(a, b)
        yield Test("McNemar's exact test", p, {}, {"cohens_h": h}, _sign(h))


def holm(ps: Mapping[_Key, float]) -> dict[_Key, float]:
    corrected, highest = {}, 0.0
    for done, key in enumerate(sorted(ps, key=ps.__getitem__)):
        corrected[key] = highest = max(highest, min(1.0, (len(ps) - done) * ps[key]))
    return corrected


def differences(first: Floats, second: Floats) -> Floats:
    """In units of the largest figure, and rounded, so that 0.3 - 0.2 ties with 0.2 - 0.1."""
    first, second = _scaled(first, second)
    return (first - second).round(_DIGITS)


def _scaled(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """By a power of ten, which leaves decimal figures far from where rounding turns."""
    largest = abs(np.concatenate([first, second], axis=-1)).max(axis=-1, keepdims=True, initial=0)
    unit = 10 ** np.ceil(np.log10(np.maximum(largest, np.finfo(float).tiny)))
    return first / unit, second / unit


def _signed_rank_p(ranks: Floats, lesser_sum: float) -> float:
    """Exact. With ties, scipy tries each pattern of signs in turn, or else approximates."""
    # The chance of each sum up to the one seen, counted in halves, as tied ranks may end in .5.
    chances = np.zeros(round(2 * lesser_sum) + 1)
    chances[0] = 1
    for halves in (2 * ranks).astype(int):
        chances[halves:] += chances[:-halves]
    return min(1.0, math.ldexp(chances.sum(), 1 - len(ranks)))


@lru_cache(maxsize=1 << 14)
def _sign_p(wins: int, losses: int) -> float:
    return min(1.0, 2 * float(stats.binom.cdf(min(wins, losses), wins + losses, 0.5)))


@lru_cache(maxsize=1 << 14)
def _fisher_p(yes: int, of: int, other_yes: int, other_of: int) -> float:
    table = np.array([[yes, of - yes], [other_yes, other_of - other_yes]])
    return float(stats.fisher_exact(table).pvalue)


def _least_p(first_tasks: int, second_tasks: int) -> float:
    """Twice the chance that a shuffle puts all of one model's tasks above the other's."""
    return 2 / math.comb(first_tasks + second_tasks, first_tasks)


def _cohens_h(first: Floats, second: Floats) -> float:
    return 2 * (math.asin(math.sqrt(first.mean())) - math.asin(math.sqrt(second.mean())))


def _sign(value: float) -> int:
    return int(np.sign(round(value, _DIGITS)))
