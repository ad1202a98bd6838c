"""Gathers each model's values into one figure a task, the unit that every test counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from statistics import fmean, median_low

import numpy as np

from assay.comparison.bootstrap import Floats, Interval, mean_interval, resampled_means
from assay.comparison.scales import Scale
from assay.comparison.sources import Cell
from assay_languages.errors import InputError


@dataclass(eq=False)
class Sample:
    model: str
    by_task: Floats
    """The mean of its values on each task of the comparison, and NaN where it has none."""
    values: int
    unmeasured: int
    median_label: str | None

    @cached_property
    def figures(self) -> Floats:
        return self.by_task[~np.isnan(self.by_task)]

    @cached_property
    def mean(self) -> float | None:
        return fmean(self.figures) if self.values else None

    @cached_property
    def interval(self) -> Interval | None:
        return mean_interval(self.figures)

    @cached_property
    def resampled(self) -> tuple[Floats, Floats]:
        """Its means as the first and as the second of two models that vary independently."""
        return resampled_means(self.figures, 0), resampled_means(self.figures, 1)


def gather(cells: Iterable[Cell], models: Sequence[str], scale: Scale) -> list[Sample]:
    found: dict[str, dict[int, list[float]]] = {model: defaultdict(list) for model in models}
    unmeasured = dict.fromkeys(models, 0)
    places: dict[str, int] = {}
    for cell in cells:
        if (value := scale.values.get(cell.text)) is None:
            unmeasured[cell.model] += 1
        else:
            found[cell.model][places.setdefault(cell.task, len(places))].append(value)
    samples = []
    for model, tasks in found.items():
        by_task = np.full(len(places), np.nan)
        by_task[list(tasks)] = [fmean(runs) for runs in tasks.values()]
        values = [value for runs in tasks.values() for value in runs]
        label = scale.labels[int(median_low(values)) - 1] if scale.labels and values else None
        samples.append(Sample(model, by_task, len(values), unmeasured[model], label))
    return samples


def choose(models: Collection[str], patterns: Sequence[str]) -> list[str]:
    """In the order of `patterns`, and otherwise by name, so that rows may come in any order."""
    names = sorted(models, key=lambda name: (name.casefold(), name))
    chosen: list[str] = [] if patterns else names
    for pattern in patterns:
        matching = [name for name in names if fnmatchcase(name.casefold(), pattern.casefold())]
        if pattern in models:
            matching = [pattern]
        elif not matching:
            near = [name for name in names if pattern.casefold() in name.casefold()]
            offered = near or get_close_matches(pattern[:200], names) or names
            listed = ", ".join(repr(name[:100]) for name in offered[:8])
            raise InputError(f"no model is named {pattern!r}; there are, for example, {listed}")
        chosen += matching
    return list(dict.fromkeys(chosen))
