"""Works out the standings of a run."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Literal

from assay.model_table import ModelFacts, ModelTable
from assay.orchestrator.summary import empty_summary
from assay.report.causes import Causes
from assay.report.notes import notes_on
from assay.report.progress import stages_told
from assay.report.scores import Scoreboard
from assay.report.standings import Cost, Scores, Spend, Standing, Standings
from assay.report.usage import Consumption
from assay.store import StoredRun

_BANDS = (1 / 4, 2 / 4, 3 / 4)
_BANDS_OF_PROFILE = {"dqe-0.4": (45 / 150, 80 / 150, 110 / 150)}
_KEPT_AT_EACH_DOUBLING = 0.9
_DIGITS = 6
"""Scores that differ by less are equal."""

_Axis = Literal["spend", "list_price"] | None


def standings_of(
    run: StoredRun, table: ModelTable | None = None, ks: Sequence[int] = ()
) -> Standings:
    summary = empty_summary(run.store, run.profile, ks)
    asks_for_tests = any(task.asks_for_tests for task in summary.tasks.values())
    stages = stages_told(runs_answers=summary.runs_answers, asks_for_tests=asks_for_tests)
    board = Scoreboard(summary, stages)
    facts: dict[str, ModelFacts | None] = {}
    consumed: dict[str, Consumption] = {}
    causes: defaultdict[str, Causes] = defaultdict(Causes)
    for scored in run.responses():
        if (model := scored.result.model) not in facts:
            facts[model] = table.get(model) if table else None
            consumed[model] = Consumption(facts[model])
        board.add(scored)
        consumed[model].add(scored)
        causes[model].add(scored.result)

    overall: dict[str, Scores] = {}
    languages: dict[str, dict[str, Scores]] = {}
    task_ids: set[str] = set()
    for total, *parts in summary.models():
        overall[total.model] = board.scores(total)
        by_language = {line.language: board.scores(line) for line in parts}
        languages[total.model] = by_language or {total.language: overall[total.model]}
        task_ids |= total.every_task.task_ids

    points = {model: round(s.score.value, _DIGITS) for model, s in overall.items() if s.score}
    spends = {model: consumed[model].spend() for model in overall}
    axis, costs = _costs(spends, facts, overall, summed=run.profile.aggregate == "sum")
    front = _pareto_front(points, costs)
    shares = _BANDS_OF_PROFILE.get(run.profile.name, _BANDS)
    edges = [round(share * board.top_score(), _DIGITS) for share in shares]
    rising = sorted(points.values())
    models = [
        Standing(
            model=model,
            rank=len(rising) - bisect_right(rising, points[model]) + 1 if model in points else None,
            band=bisect_right(edges, points[model]) if model in points else None,
            on_pareto_front=model in front,
            missing_tasks=len(task_ids) - overall[model].tasks,
            facts=facts[model],
            overall=overall[model],
            languages=languages[model],
            cost=costs[model],
            chattiness=consumed[model].chattiness(),
            stability=board.stability(model),
            reliability=consumed[model].reliability(),
            causes=causes[model].commonest(),
        )
        for model in sorted(overall, key=lambda model: (-points.get(model, -math.inf), model))
    ]
    return Standings(
        profile=run.profile.name,
        aggregate=run.profile.aggregate,
        top_score=board.top_score(),
        band_edges=edges,
        tasks=len(task_ids),
        responses=sum(scores.responses for scores in overall.values()),
        languages=sorted({language for known in languages.values() for language in known}),
        dimensions=board.dimensions(s for known in languages.values() for s in known.values()),
        stages=stages,
        cost_axis=axis,
        notes=[*notes_on(models, task_ids, run, summary, table, axis)],
        models=models,
    )


def _costs(
    spends: Mapping[str, Spend | None],
    facts: Mapping[str, ModelFacts | None],
    overall: Mapping[str, Scores],
    *,
    summed: bool,
) -> tuple[_Axis, dict[str, Cost]]:
    spent = {model: spend.per_response for model, spend in spends.items() if spend}
    prices = {model: row.cost(500_000, 500_000) for model, row in facts.items() if row}
    listed = {model: price for model, price in prices.items() if price is not None}
    axis: _Axis = None
    if placeable := spent.keys() | listed.keys():
        axis = "spend" if 2 * len(spent) >= len(placeable) else "list_price"
    placed = spent if axis == "spend" else listed
    typical = median([*filter(None, placed.values())] or [1])
    costs = {}
    for model, scores in overall.items():
        per_point = adjusted = None
        if (cost := placed.get(model)) is not None and scores.score:
            score, paid = scores.score.value, cost
            if summed and axis == "spend" and (spend := spends[model]):
                paid *= spend.known_responses + spend.unknown_responses
            per_point = paid / score if score else None
            adjusted = score * _KEPT_AT_EACH_DOUBLING ** math.log2(1 + cost / typical)
        costs[model] = Cost(spends[model], listed.get(model), cost, per_point, adjusted)
    return axis, costs


def _pareto_front(points: Mapping[str, float], costs: Mapping[str, Cost]) -> set[str]:
    """Those that no other matches in both score and cost, and beats in one."""
    places = sorted(
        (cost, -score, model)
        for model, score in points.items()
        if (cost := costs[model].on_axis) is not None
    )
    front, best = set(), (-math.inf, math.inf)
    for cost, lack, model in places:
        if lack < best[1] or (cost, lack) == best:
            front.add(model)
            best = cost, lack
    return front
