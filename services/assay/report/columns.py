"""The figures of a standing as text, for Markdown and the terminal."""

import math
from collections.abc import Callable

from assay.report.standings import Estimate, Standing, Standings

UNKNOWN = "-"
Columns = dict[str, Callable[[Standing], str]]

_COST_HEADINGS = {"spend": "$ a response", "list_price": "$ a million tokens"}


def leaderboard(standings: Standings) -> Columns:
    columns: Columns = {
        "Score": lambda m: estimate(m.overall.score),
        "95% interval": lambda m: _interval(m.overall.score),
    }
    if any(m.missing_tasks for m in standings.models):
        columns["Tasks"] = lambda m: f"{m.overall.tasks:,} of {standings.tasks:,}"
    if standings.cost_axis:
        columns[_COST_HEADINGS[standings.cost_axis]] = lambda m: (
            dollars(m.cost.on_axis)
            + (
                " (partly known)"
                if standings.cost_axis == "spend"
                and m.cost.spend
                and m.cost.spend.unknown_responses
                else ""
            )
        )
        columns["Pareto"] = lambda m: "yes" if m.on_pareto_front else ""
    return columns


def number(value: float | None, decimals: int = 1) -> str:
    return UNKNOWN if value is None else f"{value:,.{decimals}f}"


def estimate(found: Estimate | None) -> str:
    return number(found.value if found else None)


def dollars(value: float | None) -> str:
    """Three figures or more, and never an exponent."""
    if not value:
        return number(value, 0)
    return number(value, max(2, 2 - math.floor(math.log10(value))))


def _interval(found: Estimate | None) -> str:
    return f"{found.low:,.1f} to {found.high:,.1f}" if found and found.low is not None else UNKNOWN
