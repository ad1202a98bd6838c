"""Seeded 95% intervals that resample whole tasks, so that repeated runs add no false certainty."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

CONFIDENCE = 0.95
RESAMPLES = 4000
_DRAWS_AT_ONCE = 1 << 20

Floats = NDArray[np.float64]


class Interval(NamedTuple):
    low: float
    high: float


def mean_interval(by_task: Iterable[float]) -> Interval | None:
    """Of the mean of one figure a task, in any order. None with fewer than two tasks.

    For a sum over tasks, give each task's total and multiply both ends by their number.
    """
    values = np.fromiter(by_task, np.float64)
    if len(values) < 2:
        return None
    return percentile_interval(resampled_means(values), len(values))


def resampled_means(by_task: Floats, seed: int = 0) -> Floats:
    """Two samples that are to vary independently need different seeds."""
    values = np.sort(by_task)
    step = max(1, _DRAWS_AT_ONCE // len(values))
    blocks = (
        _weights(len(values), min(step, RESAMPLES - start), (seed, start))
        for start in range(0, RESAMPLES, step)
    )
    # Measured from the least value, so that rounding cannot give equal values a spread.
    offsets = np.concatenate([np.einsum("rt,t", block, values - values[0]) for block in blocks])
    return np.asarray(np.minimum(values[0] + offsets, values[-1]), dtype=np.float64)


def percentile_interval(resampled: Floats, tasks: int) -> Interval:
    """Plain percentiles are too close with few tasks, so they are widened as Student's t is."""
    reach = math.sqrt(tasks / (tasks - 1)) * special.stdtrit(tasks - 1, (1 + CONFIDENCE) / 2)
    beyond = int(special.ndtr(-reach) * len(resampled))
    ordered = np.sort(resampled)
    return Interval(float(ordered[beyond]), float(ordered[-1 - beyond]))


@lru_cache(maxsize=8)
def _weights(tasks: int, resamples: int, seed: tuple[int, int]) -> Floats:
    """Each task's share of each resample. Models with as many tasks share the draws."""
    draws = np.random.default_rng(seed).integers(tasks, size=(resamples, tasks))
    draws += tasks * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape) / tasks
