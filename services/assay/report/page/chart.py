"""Score against cost, drawn once and for all, so that the page needs no charting library."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import altair as alt
import vl_convert
from markupsafe import Markup

from assay.report.page.templating import model_name
from assay.report.standings import Standing, Standings

_SIZES = {"wide": (780, 340), "narrow": (290, 280)}
_LABEL_HEIGHT = 15
_LONGEST_LABEL = 28


class CostChart(NamedTuple):
    drawings: dict[str, Markup]
    """SVG by its classes, such as "log wide". The style sheet colours it."""
    front: list[Standing]
    left_out: list[Standing]


class _Axis(NamedTuple):
    scale: alt.Scale
    ticks: list[float] | None
    free_at: float


def cost_chart(standings: Standings, links: Mapping[str, str]) -> CostChart | None:
    points = [
        {
            "link": links[model.model],
            "name": model_name(model.model),
            "cost": model.cost.on_axis,
            "score": model.overall.score.value,
            "front": model.on_pareto_front,
        }
        for model in standings.models
        if model.overall.score and model.cost.on_axis is not None
    ]
    if not points:
        return None
    costs = [model.cost.on_axis for model in standings.models if model.cost.on_axis is not None]
    linear = _Axis(alt.Scale(domain=[0, max(costs) * 1.05 or 1], nice=False), None, 0)
    drawings = {
        f"{scale} {size}": _draw(standings, points, axis, *_SIZES[size])
        for scale, axis in {"log": _log_axis(costs), "linear": linear}.items()
        for size in _SIZES
    }
    return CostChart(
        drawings,
        front=[model for model in standings.models if model.on_pareto_front],
        left_out=[m for m in standings.models if m.cost.on_axis is None or not m.overall.score],
    )


def _log_axis(costs: list[float]) -> _Axis:
    """Nothing has no logarithm, so free models get a tick of their own, left of all others."""
    paid = [cost for cost in costs if cost] or [1]
    first, last = math.floor(math.log10(min(paid))), math.ceil(math.log10(max(paid)))
    ticks = [10.0**power for power in range(first, max(last, first + 1) + 1)]
    free_at = ticks[0] / 5
    if 0 in costs:
        ticks.insert(0, free_at)
    end = max(max(paid) * 1.5, ticks[0] * 10)
    scale = alt.Scale(type="log", domain=[ticks[0] / 1.3, end], nice=False)
    return _Axis(scale, [tick for tick in ticks if tick <= end], free_at)


def _draw(
    standings: Standings, points: list[dict[str, Any]], axis: _Axis, width: int, height: int
) -> Markup:
    placed = [point | {"x": point["cost"] or axis.free_at} for point in points]
    front = [point for point in placed if point["front"]]
    unit = "a response" if standings.cost_axis == "spend" else "a million tokens, at list price"
    x = alt.X("x:Q", scale=axis.scale, title=f"US dollars {unit}").axis(
        values=alt.Undefined if axis.ticks is None else axis.ticks,
        tickCount=alt.Undefined if axis.ticks else width // 90,
        labelExpr=f"datum.value == {axis.free_at!r} ? 'free' : format(datum.value, '$,.3~r')",
        labelOverlap=True,
    )
    top = max(standings.top_score, *(point["score"] for point in points)) or 1
    y = alt.Y("score:Q", title="Score").scale(domain=[0, top], nice=False).axis(tickCount=5)

    def layer(rows: list[dict[str, Any]], name: str) -> Any:
        return alt.Chart({"values": rows}, name=name).encode(x, y)

    dot = {"opacity": 1, "size": 70}
    chart = alt.layer(
        layer(front, "steps").mark_line(interpolate="step-after", aria=False),
        layer([point for point in placed if not point["front"]], "others")
        .mark_circle(**dot)
        .encode(description="link:N"),
        layer(front, "front").mark_circle(**dot).encode(description="link:N"),
        layer(_labelled(front, top * _LABEL_HEIGHT / height), "names")
        .mark_text(
            align=alt.expr(f"scale('x', datum.x) > {_LONGEST_LABEL * 6} ? 'right' : 'left'"),
            dy=-12,
            fontSize=12,
            aria=False,
        )
        .encode(text="name:N"),
        width=width,
        height=height,
        background="transparent",
    ).configure_axis(labelFontSize=12, titleFontSize=12, titlePadding=10, ticks=False, labelPadding=8)
    # Vega escapes the text that it draws. Checking against its schema would take most of the time.
    return Markup(vl_convert.vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[]))


def _labelled(front: list[dict[str, Any]], gap: float) -> list[dict[str, Any]]:
    """From the best down, those whose names have room."""
    kept: list[dict[str, Any]] = []
    for point in front:
        if not kept or kept[-1]["score"] - point["score"] >= gap:
            name = point["name"].rpartition("/")[2] or point["name"]
            short = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
            kept.append(point | {"name": short})
    return kept
