"""The first of two stages, and which models go on from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.report.standings import Standing
from assay_languages.errors import InputError


@dataclass(frozen=True)
class Screening:
    tasks: int
    finalists: int

    def check(self, tasks: int, models: int) -> None:
        if self.tasks >= tasks:
            raise InputError(f"--screen must be less than the {tasks:,} tasks of the second stage")
        if self.finalists >= models:
            raise InputError(f"--finalists must be less than the number of models, {models:,}")

    def cut(self, standings: Sequence[Standing], names: list[str]) -> tuple[list[str], list[str]]:
        """The finalists, and those left out by a tie, which goes to the earlier of `names`."""
        ranks = {model.model: model.rank for model in standings if model.rank}
        if not ranks:
            raise InputError("no model has a score in the first stage, so none can go on")
        ranked = sorted(filter(ranks.__contains__, names), key=ranks.__getitem__)
        best, rest = ranked[: self.finalists], ranked[self.finalists :]
        return best, [name for name in rest if ranks[name] == ranks[best[-1]]]
