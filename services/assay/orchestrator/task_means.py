"""Named figures, averaged first over a task's responses and then over tasks."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cache
from statistics import fmean


class TaskMeans:
    """Its size grows with models times tasks, and not with the responses to each."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {}
        self._layout = cache(self._new_layout)
        # A sum and a count at each figure's slot. Dictionaries would take ten times the memory.
        self._cells: dict[str, dict[str, array[float]]] = {}

    def add(self, model: str, task_id: str, figures: Mapping[str, float]) -> None:
        slots, size = self._layout(tuple(figures))
        cell = self._cells.setdefault(model, {}).setdefault(task_id, array("d"))
        if len(cell) < size:
            cell.extend([0] * (size - len(cell)))
        for slot, value in zip(slots, figures.values(), strict=True):
            cell[slot] += value
            cell[slot + 1] += 1

    def tasks(self, model: str) -> Iterable[str]:
        return self._cells.get(model, {}).keys()

    def by_task(self, model: str, figure: str, task_ids: Iterable[str]) -> dict[str, float]:
        """The mean on each of these tasks that has the figure."""
        if (slot := self._slots.get(figure)) is None:
            return {}
        cells = self._cells.get(model, {})
        return {
            task_id: cell[slot] / cell[slot + 1]
            for task_id in task_ids
            if (cell := cells.get(task_id)) and slot < len(cell) and cell[slot + 1]
        }

    def mean(self, model: str, figure: str, task_ids: Iterable[str]) -> float | None:
        values = self.by_task(model, figure, task_ids).values()
        return fmean(values) if values else None

    def _new_layout(self, figures: tuple[str, ...]) -> tuple[list[int], int]:
        """Their slots, and the size of a cell that holds them."""
        slots = [self._slots.setdefault(name, 2 * len(self._slots)) for name in figures]
        return slots, max(slots, default=-2) + 2
