"""The standings as JSON and as CSV."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

from assay.escaping import printable
from assay.model_table import ModelFacts
from assay.orchestrator.summary import ALL_LANGUAGES
from assay.report.standings import Chattiness, Reliability, Scores, Spend, Standing, Standings

_FORMAT = 1
_FIGURES = 10
_STARTS_A_FORMULA = ("=", "+", "-", "@")
# A spreadsheet that splits at semicolons would begin a cell after each, whatever the quotes.
_SEPARATOR = ";"


def json_of(standings: Standings) -> str:
    return json.dumps({"format": _FORMAT} | _tidy(asdict(standings)), indent=2)


def csv_of(standings: Standings) -> str:
    """A row for each model, then one for each of its languages if the run has several."""
    rows = []
    for m in standings.models:
        scores = dict(_scores(m.overall, standings))
        rows.append({"model": m.model, "language": ALL_LANGUAGES, **scores, **_whole(m, standings)})
        if len(standings.languages) > 1:
            rows += [
                {"model": m.model, "language": language, **dict(_scores(scores, standings))}
                for language, scores in m.languages.items()
            ]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0] if rows else ["model"], lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue().removesuffix("\n")


def _scores(scores: Scores, standings: Standings) -> Iterator[tuple[str, object]]:
    yield "score", scores.score and scores.score.value
    yield "score_low", scores.score and scores.score.low
    yield "score_high", scores.score and scores.score.high
    for name in ("tasks", "shared_tasks", "responses", "harness_errors"):
        yield name, getattr(scores, name)
    yield from scores.funnel.items()
    for dimension in standings.dimensions:
        found = scores.dimensions.get(dimension.key)
        yield dimension.key, found and found.value


def _whole(m: Standing, standings: Standings) -> dict[str, object]:
    return {
        "rank": m.rank,
        "band": m.band,
        "on_pareto_front": m.on_pareto_front,
        "missing_tasks": m.missing_tasks,
        **_flat("", ModelFacts, m.facts),
        "cost.axis": standings.cost_axis,
        "cost.on_axis": m.cost.on_axis,
        "cost.per_point": m.cost.per_point,
        "cost.adjusted_score": m.cost.adjusted_score,
        **_flat("spend.", Spend, m.cost.spend),
        **_flat("chattiness.", Chattiness, m.chattiness),
        "stability.deviation": m.stability and m.stability.deviation,
        "stability.agreement": m.stability and m.stability.agreement,
        **_flat("reliability.", Reliability, m.reliability),
        "commonest_cause": f"{m.causes[0].status}: {m.causes[0].cause}" if m.causes else None,
    }


def _flat(prefix: str, kind: Any, figures: object) -> dict[str, object]:
    return {prefix + field.name: getattr(figures, field.name, None) for field in fields(kind)}


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _SEPARATOR.join(map(_defused, printable(value).split(_SEPARATOR)))
    return str(value).lower() if isinstance(value, bool) else _tidy(value)


def _defused(text: str) -> str:
    return f"'{text}" if text.lstrip(' "').startswith(_STARTS_A_FORMULA) else text


def _tidy(value: Any) -> Any:
    """Drops the last digits of floats, which depend on the order in which they were added."""
    if isinstance(value, dict):
        return {name: _tidy(part) for name, part in value.items()}
    if isinstance(value, list):
        return [*map(_tidy, value)]
    return float(f"{value:.{_FIGURES}g}") if isinstance(value, float) else value
