"""What the page draws from the standings: rankings, bands and the funnel."""

import math
from itertools import pairwise
from typing import NamedTuple

from assay.report.standings import Estimate, Scores, Standing, Standings


class Placing(NamedTuple):
    rank: int | None
    standing: Standing
    scores: Scores


class Band(NamedTuple):
    label: str
    models: list[Standing]


def ranking(standings: Standings, language: str) -> list[Placing]:
    """In all languages, if `language` is empty."""
    if not language:
        return [Placing(model.rank, model, model.overall) for model in standings.models]
    entered = [(m, m.languages[language]) for m in standings.models if language in m.languages]
    entered.sort(key=lambda entry: -_value(entry[1].score))
    ranks: dict[float, int] = {}
    return [
        Placing(
            ranks.setdefault(_value(scores.score), place) if scores.score else None, model, scores
        )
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
