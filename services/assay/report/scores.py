"""A model's score and dimensions, with their intervals, from the totals that a summary keeps."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean, stdev

import numpy as np

from assay.comparison.bootstrap import mean_interval, percentile_interval
from assay.orchestrator.summary import Line, Summary, Tally
from assay.profiles import race
from assay.report.progress import stages_reached
from assay.report.standings import Dimension, Estimate, Scores, Stability
from assay.store import Scored
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR

_HALVES = 200
_QUALITY = (
    Dimension("grade", "Readability grade", "quality"),
    Dimension("index", "Maintainability index", "quality"),
    Dimension("index_without_comments", "Index without comments", "quality"),
    Dimension("cyclomatic", "Cyclomatic complexity", "quality", higher_is_better=False),
    Dimension("cognitive", "Cognitive complexity", "quality", higher_is_better=False),
    Dimension("smells", "Smells", "quality", higher_is_better=False),
    Dimension("security", "Security findings", "quality", higher_is_better=False),
    Dimension("ni_t", "NI_T", "quality"),
    Dimension("ni_s", "NI_S", "quality"),
)
_SHARED = tuple(replace(each, key=f"shared.{each.key}", kind="shared") for each in _QUALITY)


class _Cell:
    """What a summary does not keep of one model's responses to one task."""

    def __init__(self) -> None:
        self.responses = 0
        self.scored = 0
        self.earned: defaultdict[str, float] = defaultdict(float)
        self.reached: Counter[str] = Counter()
        self.by_run: defaultdict[int, list[float]] = defaultdict(list)


class Scoreboard:
    """Takes every response of a run before it is asked anything."""

    def __init__(self, summary: Summary, stages: Sequence[str]) -> None:
        self._summary = summary
        self._stages = stages
        self._is_sum = summary.profile.aggregate == "sum"
        self._is_race = summary.profile.aggregate == "race"
        self._cells: defaultdict[str, defaultdict[str, _Cell]] = defaultdict(
            lambda: defaultdict(_Cell)
        )
        self._lines: dict[str, tuple[bool, int]] = {}
        """Whether anyone earned on each line of points, and the latest place that it had."""
        self._most_points = 0.0

    def add(self, scored: Scored) -> None:
        result = scored.result
        self._summary.add(result)
        cell = self._cells[result.model][result.task_id]
        cell.responses += 1
        if result.status != STATUS_HARNESS_ERROR:
            cell.reached.update(stages_reached(scored, self._stages))
        if not result.HasField("score"):
            return
        cell.scored += 1
        cell.by_run[result.run if result.HasField("run") else cell.responses].append(result.score)
        self._most_points = max(self._most_points, sum(line.possible for line in result.points))
        for place, line in enumerate(result.points):
            cell.earned[line.name] += line.earned
            was_earned, latest = self._lines.get(line.name, (False, 0))
            self._lines[line.name] = was_earned or line.earned > 0, max(place, latest)

    def top_score(self) -> float:
        if not self._is_sum:
            return 100
        counts = (sum(cell.responses for cell in cells.values()) for cells in self._cells.values())
        return self._most_points * max(counts, default=0)

    def dimensions(self, shown: Iterable[Scores]) -> list[Dimension]:
        names = race.DIMENSIONS if self._is_race else self._earned_lines()
        known = [Dimension(f"points.{name}", name, "points") for name in names]
        known += [Dimension(f"pass@{k}", f"pass@{k}", "quality") for k in self._ks]
        keys = {key for scores in shown for key in scores.dimensions}
        return [dimension for dimension in (*known, *_QUALITY, *_SHARED) if dimension.key in keys]

    def scores(self, line: Line) -> Scores:
        tally = line.every_task
        cells = [self._cells[line.model][task_id] for task_id in tally.task_ids]
        points = self._race(tally) if self._is_race else self._points(tally)
        shared = self._summary.shared_tasks(line)
        return Scores(
            tasks=len(cells),
            shared_tasks=None if shared is None else len(shared),
            responses=tally.responses,
            harness_errors=tally.harness_errors,
            score=points.pop("score", None),
            dimensions=points | dict(self._quality(line, shared or ())),
            funnel={stage: sum(cell.reached[stage] for cell in cells) for stage in self._stages},
        )

    def stability(self, model: str) -> Stability | None:
        """Over the tasks that were judged in every run, so that the runs can be compared."""
        tasks = [cell.by_run for cell in self._cells[model].values()]
        runs = sorted({run for by_run in tasks for run in by_run})
        rows = [[fmean(task[run]) for run in runs] for task in tasks if len(task) == len(runs)]
        if len(runs) < 2 or not rows:
            return None
        scale = len(rows) if self._is_sum else 1
        scores = [scale * fmean(column) for column in zip(*rows, strict=True)]
        return Stability(scores, stdev(scores), fmean(min(row) == max(row) for row in rows))

    @cached_property
    def _ks(self) -> Sequence[int]:
        return self._summary.ks()

    def _earned_lines(self) -> list[str]:
        earned = sorted((place, name) for name, (was, place) in self._lines.items() if was)
        return [name for _, name in earned]

    def _points(self, tally: Tally) -> dict[str, Estimate]:
        if self._summary.score(tally) is None:
            return {}
        means = tally.task_means()
        cells = {task_id: self._cells[tally.model][task_id] for task_id in means}
        by_task = {"score": means} | {
            f"points.{name}": {task: c.earned.get(name, 0) / c.scored for task, c in cells.items()}
            for name in self._earned_lines()
        }
        if not self._is_sum:
            return {key: _mean(values) for key, values in by_task.items()}
        # A response that Assay could not judge is given the mean of the model's others on its task,
        # or failing that on all tasks. Left out of a sum, it would count as 0.
        scale = len(cells) * tally.responses / sum(cell.responses for cell in cells.values())
        return {
            key: _mean({task: mean * cells[task].responses * scale for task, mean in means.items()})
            for key, means in by_task.items()
        }

    def _race(self, tally: Tally) -> dict[str, Estimate]:
        """RACE's figures are no means over tasks. Random halves vary as resamples would."""
        tasks, draw = sorted(tally.task_ids), random.Random(0)
        halves = [
            self._summary.figures.race(tally.model, draw.sample(tasks, len(tasks) // 2))
            for _ in range(_HALVES)
        ]
        found = {}
        for name, value in self._summary.race(tally).items():
            if name == "score" or name in race.DIMENSIONS:
                values = np.array([half[name] for half in halves if name in half])
                low, high = percentile_interval(values, len(tasks)) if len(values) else (None, None)
                found[name if name == "score" else f"points.{name}"] = Estimate(value, low, high)
        return found

    def _quality(self, line: Line, shared: Collection[str]) -> Iterator[tuple[str, Estimate]]:
        tally = line.every_task
        for k in self._ks:
            if chances := tally.strict.chances(k):
                yield f"pass@{k}", _mean({task: 100 * chance for task, chance in chances.items()})
        by_task = self._summary.figures.by_task
        for overall, over_shared in zip(_QUALITY, _SHARED, strict=True):
            if values := by_task(line.model, overall.key, tally.task_ids):
                yield overall.key, _mean(values)
            if values := by_task(line.model, overall.key, shared, passing=True):
                yield over_shared.key, _mean(values)


def _mean(by_task: Mapping[str, float]) -> Estimate:
    return Estimate(fmean(by_task.values()), *(mean_interval(by_task.values()) or ()))
