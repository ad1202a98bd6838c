"""What the page draws from the standings: the headline, rankings, bands and the funnel."""

import math
from itertools import pairwise
from typing import NamedTuple

from assay.report.standings import Estimate, Scores, Standing, Standings


class Headline(NamedTuple):
    leaders: list[Standing]
    """Several, if they have the same score."""
    rivals: list[Standing] | None
    """The others whose interval meets the leader's. None if an interval is lacking."""
    bargain: Standing | None
    """The cheapest whose score lies within the leader's interval."""


class Placing(NamedTuple):
    rank: int | None
    standing: Standing
    scores: Scores


class Band(NamedTuple):
    label: str
    models: list[Standing]


def headline(standings: Standings) -> Headline | None:
    scored = [(model, model.overall.score) for model in standings.models if model.overall.score]
    if not scored:
        return None
    leaders = [model for model, _ in scored if model.rank == 1]
    best = scored[0][1]
    floor = best.value if best.low is None else best.low
    rivals = None
    if all(score.high is not None for _, score in scored):
        rivals = [model for model, score in scored[len(leaders) :] if (score.high or 0) >= floor]
    close = [m for m, score in scored if score.value >= floor and m.cost.on_axis is not None]
    return Headline(leaders, rivals, min(close, key=lambda m: m.cost.on_axis or 0, default=None))


def ranking(standings: Standings, language: str) -> list[Placing]:
    """In all languages, if `language` is empty."""
    if not language:
        return [Placing(model.rank, model, model.overall) for model in standings.models]
    entered = [(m, m.languages[language]) for m in standings.models if language in m.languages]
    entered.sort(key=lambda entry: -_value(entry[1].score))
    ranks: dict[float, int] = {}
    return [
        Placing(scores.score and ranks.setdefault(_value(scores.score), place), model, scores)
        for place, (model, scores) in enumerate(entered, 1)
    ]


def _value(score: Estimate | None) -> float:
    return round(score.value, 9) if score else -math.inf


def bands(standings: Standings) -> list[Band]:
    """The highest first."""
    edges = [f"{round(edge, 1):g}" for edge in standings.band_edges]
    if not edges:
        return []
    between = (f"{low} to under {high}" for low, high in pairwise(edges))
    labels = [f"under {edges[0]}", *between, f"{edges[-1]} or more"]
    return [
        Band(label, [model for model in standings.models if model.band == band])
        for band, label in enumerate(labels)
    ][::-1]


def funnel(standings: Standings) -> dict[str, int]:
    """Over all models."""
    totals = [model.overall for model in standings.models]
    judged = sum(scores.responses - scores.harness_errors for scores in totals)
    reached = {
        stage: sum(scores.funnel.get(stage, 0) for scores in totals) for stage in standings.stages
    }
    return {"judged": judged, **reached}
