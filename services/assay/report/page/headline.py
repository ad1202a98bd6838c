"""Who leads, whether that is more than chance, and what comes next for less."""

from typing import NamedTuple

from assay.comparison.comparison import FEW_TASKS
from assay.comparison.pairs import compare_pairs
from assay.comparison.samples import gather
from assay.comparison.scales import Scale
from assay.comparison.sources import Cell
from assay.report.standings import Standing, Standings
from assay.store import StoredRun

_MOST_COMPARED = 500


class Lead(NamedTuple):
    beaten: int
    undecided: list[Standing]
    """Those that the leader is not shown to beat."""
    has_few_tasks: bool


class Headline(NamedTuple):
    leaders: list[Standing]
    """Several, if they have the same score."""
    lead: Lead | str | None
    """Or else why it was not tested. None if the first place is shared."""
    bargain: Standing | None
    """The best on the Pareto front, the leaders apart."""


def headline(standings: Standings, run: StoredRun) -> Headline | None:
    if not (scored := [model for model in standings.models if model.overall.score]):
        return None
    leaders = [model for model in scored if model.rank == 1]
    return Headline(
        leaders,
        lead=_lead(scored, run) if len(leaders) == 1 else None,
        bargain=next((m for m in scored if m.on_pareto_front and m.rank != 1), None),
    )


def _lead(models: list[Standing], run: StoredRun) -> Lead | str:
    """By the tests of `assay compare`, so that the two never disagree."""
    if len(models) > _MOST_COMPARED:
        return f"No test is made of more than {_MOST_COMPARED} models."
    if run.profile.aggregate == "race":
        return "A RACE score is no mean over tasks, so there is no test of it. See the intervals."
    names = dict.fromkeys(model.model for model in models)
    cells = [
        Cell("", result.model, result.task_id, str(result.score))
        for result in run.results()
        if result.HasField("score") and result.model in names
    ]
    scale = Scale("numeric", {cell.text: float(cell.text) for cell in cells})
    samples = gather(cells, list(names), scale)
    pairs = [
        pair
        for pair in compare_pairs(samples, scale.kind, both_tests=False)
        if pair.first is samples[0]
    ]
    if not any(pair.deciding for pair in pairs):
        return "A test needs two models with scores on at least two tasks."
    beaten = {pair.second.model for pair in pairs if pair.higher is samples[0]}
    undecided = [model for model in models[1:] if model.model not in beaten]
    return Lead(len(beaten), undecided, len(samples[0].figures) < FEW_TASKS)
