"""Named figures, averaged first over a task's responses and then over tasks."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import add
from statistics import fmean


class TaskMeans:
    """Its size grows with models times tasks, and not with the responses to each."""

    def __init__(self) -> None:
        # By model, the names that came together, and task: their sums, and last their count.
        # Dictionaries of figures would take ten times the memory.
        self._sums: dict[str, dict[tuple[str, ...], dict[str, array[float]]]] = defaultdict(
            lambda: defaultdict(dict)
        )

    def add(self, model: str, task_id: str, figures: Mapping[str, float]) -> None:
        tasks, values = self._sums[model][tuple(figures)], [*figures.values(), 1]
        earlier = tasks.get(task_id)
        tasks[task_id] = array("d", [*map(add, earlier, values)] if earlier else values)

    def tasks(self, model: str) -> set[str]:
        return set[str]().union(*self._sums[model].values())

    def by_task(self, model: str, figure: str, task_ids: Iterable[str]) -> dict[str, float]:
        """The mean on each of these tasks that has the figure."""
        groups = self._sums[model].items()
        places = [(tasks, names.index(figure)) for names, tasks in groups if figure in names]
        means = {}
        for task_id in task_ids if places else ():
            total = count = 0.0
            for tasks, place in places:
                if sums := tasks.get(task_id):
                    total += sums[place]
                    count += sums[-1]
            if count:
                means[task_id] = total / count
        return means

    def mean(self, model: str, figure: str, task_ids: Iterable[str]) -> float | None:
        values = self.by_task(model, figure, task_ids).values()
        return fmean(values) if values else None
