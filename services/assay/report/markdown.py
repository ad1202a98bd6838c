"""The standings as Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from assay.escaping import code_span, printable
from assay.names import shown_name
from assay.report.columns import UNKNOWN, Columns, dollars, estimate, leaderboard, number
from assay.report.standings import Standing, Standings

_CAUSES_SHOWN = 3
_MARKUP = re.compile(r"[\\`*_\[\]<>&~$#!]")
# GitHub links addresses and mentions even when they are escaped, but never within a code span.
_LINKABLE = re.compile(r"://|www\.|@", re.IGNORECASE)
_TOTALS = {"sum": "the sum over responses", "mean": "the mean over tasks", "race": "the RACE score"}


def markdown_of(standings: Standings) -> str:
    edges = ", ".join(f"{edge:g}" for edge in standings.band_edges)
    lines = [
        "# Assay report",
        "",
        f"Models: {len(standings.models):,}. Tasks: {standings.tasks:,}. "
        f"Responses: {standings.responses:,}. A score is {_TOTALS[standings.aggregate]} under the "
        f"profile {code_span(standings.profile)}, out of {standings.top_score:,g}. "
        f"Bands 1 to 3 begin at {edges}. A dash means unknown.",
        "",
        *(f"- {_prose(note)}" for note in standings.notes),
    ]
    for title, columns in _sections(standings):
        cells = {heading: [*map(cell, standings.models)] for heading, cell in columns.items()}
        known = {heading: column for heading, column in cells.items() if set(column) - {UNKNOWN}}
        if known:
            names = [code_span(shown_name(m.model)) for m in standings.models]
            rows = zip(names, *known.values(), strict=True)
            lines += _table(title, ["Model", *map(_prose, known)], rows, texts=1)
    causes = [
        (code_span(shown_name(m.model)), _prose(c.status), code_span(c.cause), f"{c.responses:,}")
        for m in standings.models
        for c in m.causes[:_CAUSES_SHOWN]
    ]
    if causes:
        lines += _table(
            "Failure causes", ["Model", "Status", "Cause", "Responses"], causes, texts=3
        )
    unlisted = [f"- {code_span(shown_name(m.model))}" for m in standings.models if not m.facts]
    if 0 < len(unlisted) < len(standings.models):
        lines += ["", "## Not in the model table", "", *unlisted]
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def _sections(standings: Standings) -> Iterator[tuple[str, Columns]]:
    def each(names: Iterable[str], cell: Callable[[str, Standing], str]) -> Columns:
        return {name: partial(cell, name) for name in names}

    def in_language(name: str, m: Standing) -> str:
        return estimate(m.languages[name].score if name in m.languages else None)

    def measured(key: str, m: Standing) -> str:
        return estimate(m.overall.dimensions.get(key))

    def dimensions(*kinds: str) -> Columns:
        return {d.label: partial(measured, d.key) for d in standings.dimensions if d.kind in kinds}

    places: Columns = {"Rank": lambda m: number(m.rank, 0), "Band": lambda m: number(m.band, 0)}
    languages = standings.languages if len(standings.languages) > 1 else []
    yield "Leaderboard", places | leaderboard(standings) | each(languages, in_language)
    yield "Dimensions", dimensions("points", "quality")
    if shared := dimensions("shared"):
        counted: Columns = {"Tasks": lambda m: number(m.overall.shared_tasks, 0)}
        yield "Quality on the tasks that every model solved", counted | shared
    yield "Cost and chattiness", _COST
    yield "Stability and reliability", _STEADINESS
    judged: Columns = {"judged": lambda m: f"{m.overall.responses - m.overall.harness_errors:,}"}
    reached = each(standings.stages, lambda stage, m: f"{m.overall.funnel[stage]:,}")
    yield "How far responses got", judged | reached


def _spent(m: Standing) -> str:
    if not (spend := m.cost.spend):
        return UNKNOWN
    return f"{'at least ' if spend.unknown_responses else ''}{dollars(spend.total)}"


_COST: Columns = {
    "$ spent": _spent,
    "$ a point": lambda m: dollars(m.cost.per_point),
    "Cost-adjusted score": lambda m: number(m.cost.adjusted_score),
    "Characters an answer": lambda m: number(m.chattiness.characters if m.chattiness else None, 0),
    "% not code": lambda m: number(100 * m.chattiness.excess_share if m.chattiness else None),
    "$ for that": lambda m: dollars(m.chattiness.excess_cost if m.chattiness else None),
}
_STEADINESS: Columns = {
    "Runs": lambda m: number(len(m.stability.run_scores) if m.stability else None, 0),
    "Deviation": lambda m: number(m.stability.deviation if m.stability else None),
    "% agreement": lambda m: number(100 * m.stability.agreement if m.stability else None, 0),
    "Reliability": lambda m: number(m.reliability.score),
    "Provider errors": lambda m: number(m.reliability.provider_errors, 0),
    "Retries": lambda m: number(m.reliability.retries, 0),
    "Cut off": lambda m: number(m.reliability.cut_off, 0),
    "Median seconds": lambda m: number(m.reliability.median_latency_seconds),
}


def _table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], texts: int
) -> list[str]:
    rule = ["---"] * texts + ["--:"] * (len(headings) - texts)
    # A bar ends a cell even within a code span.
    escaped = ([cell.replace("|", r"\|") for cell in row] for row in (headings, rule, *rows))
    return ["", f"## {title}", "", *(f"| {' | '.join(row)} |" for row in escaped)]


def _prose(text: str) -> str:
    words = printable(text).split(" ")
    return " ".join(
        code_span(w) if _LINKABLE.search(w) else _MARKUP.sub(r"\\\g<0>", w) for w in words
    )
