"""Score against cost, drawn once and for all, so that the page needs no charting library."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import altair as alt
import vl_convert
from markupsafe import Markup

from assay.report.page.templating import model_name
from assay.report.standings import Standing, Standings

_SIZES = {"wide": (720, 310), "narrow": (290, 280)}
_LETTER_WIDTH, _LABEL_HEIGHT = 7, 15
_LONGEST_LABEL = 28
_FEW_OTHERS = 8


class CostChart(NamedTuple):
    drawings: dict[str, Markup]
    """SVG by its classes, such as "log wide". The style sheet colours it."""
    front: list[Standing]
    left_out: list[Standing]


class _Axis(NamedTuple):
    kind: Literal["log", "linear"]
    start: float
    end: float
    ticks: list[float] | None = None
    free_at: float = 0

    def share(self, x: float) -> float:
        """How far along it lies."""
        if self.kind == "log":
            return math.log(x / self.start, self.end / self.start)
        return x / self.end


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
    drawings = {
        f"{axis.kind} {size}": _draw(standings, points, axis, *_SIZES[size])
        for axis in (_log_axis(costs), _Axis("linear", 0, max(costs) * 1.05 or 1))
        for size in _SIZES
    }
    return CostChart(
        drawings,
        front=[model for model in standings.models if model.on_pareto_front],
        left_out=[m for m in standings.models if m.cost.on_axis is None or not m.overall.score],
    )


def _log_axis(costs: list[float]) -> _Axis:
    """Zero has no logarithm, so free models get a tick of their own, left of all others."""
    paid = [cost for cost in costs if cost] or [1]
    first, last = math.floor(math.log10(min(paid))), math.ceil(math.log10(max(paid)))
    ticks = [10.0**power for power in range(first, max(last, first + 1) + 1)]
    free_at = ticks[0] / 5
    if 0 in costs:
        ticks.insert(0, free_at)
    end = max(max(paid) * 1.5, ticks[0] * 10)
    return _Axis("log", ticks[0] / 1.3, end, [tick for tick in ticks if tick <= end], free_at)


def _draw(
    standings: Standings, points: list[dict[str, Any]], axis: _Axis, width: int, height: int
) -> Markup:
    placed = [point | {"x": point["cost"] or axis.free_at} for point in points]
    front = [point for point in placed if point["front"]]
    unit = "a response" if standings.cost_axis == "spend" else "a million tokens, at list price"
    scale = alt.Scale(type=axis.kind, domain=[axis.start, axis.end], nice=False)
    x = alt.X("x:Q", scale=scale, title=f"US dollars {unit}").axis(
        values=alt.Undefined if axis.ticks is None else axis.ticks,
        tickCount=alt.Undefined if axis.ticks else width // 90,
        labelExpr=f"datum.value == {axis.free_at!r} ? 'free' : format(datum.value, '$,.3~r')",
        labelOverlap=True,
    )
    top = max(standings.top_score, *(point["score"] for point in points)) or 1
    y = alt.Y("score:Q", title="Score").scale(domain=[0, top], nice=False).axis(tickCount=5)

    def layer(rows: list[dict[str, Any]], name: str) -> Any:
        return alt.Chart({"values": rows}, name=name).encode(x, y)

    others = [point for point in placed if not point["front"]]
    labels = _labels(
        front + (others if len(others) <= _FEW_OTHERS else []), axis, width, height / top
    )
    chart = alt.layer(
        layer(front, "steps").mark_line(interpolate="step-after", aria=False),
        layer(others, "others").mark_circle(opacity=1, size=70).encode(description="link:N"),
        layer(front, "front").mark_circle(opacity=1, size=100).encode(description="link:N"),
        layer(labels, "names")
        .mark_text(align=alt.expr("datum.align"), dy=-13, fontSize=12, aria=False)
        .encode(text="name:N"),
        width=width,
        height=height,
        background="transparent",
    ).configure_axis(
        labelFontSize=12, titleFontSize=12, titlePadding=10, ticks=False, labelPadding=8
    )
    # Vega escapes the text that it draws. Checking against its schema would take most of the time.
    return Markup(vl_convert.vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[]))


def _labels(
    points: list[dict[str, Any]], axis: _Axis, width: int, pixels_a_point: float
) -> list[dict[str, Any]]:
    """The names that have room. They go left if they can, since the front has no dots there."""
    labels = []
    taken: list[tuple[float, float, float]] = []
    for point in points:
        name = point["name"].rpartition("/")[2] or point["name"]
        if len(name) > _LONGEST_LABEL:
            name = f"{name[: _LONGEST_LABEL - 1]}…"
        x, y = axis.share(point["x"]) * width, point["score"] * pixels_a_point
        length = len(name) * _LETTER_WIDTH
        align, left, right = ("right", x - length, x) if x > length else ("left", x, x + length)
        # On a narrow chart, a name that runs to the right would hide the other dots.
        if taken and align == "left" and length > width / 3:
            continue
        if all(abs(level - y) >= _LABEL_HEIGHT or right < a or b < left for a, b, level in taken):
            taken.append((left, right, y))
            labels.append(point | {"name": name, "align": align})
    return labels
