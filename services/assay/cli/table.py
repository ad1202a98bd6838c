"""The tables that end a run."""

import sys
from collections.abc import Iterator, Sequence
from statistics import fmean

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from assay.escaping import printable
from assay.names import shown_name
from assay.orchestrator.pass_at_k import Attempts
from assay.orchestrator.summary import Line, Summary, Tally

_LONGEST_GROUP = 16
_NARROWEST_NAME = 12
_STRENGTH = {"covered": "Covered: statements, where tests ran", "killed": "Killed: mutants"}


def summary_table(summary: Summary) -> Table:
    profile = summary.profile
    counts = {"Responses": "responses"}
    if summary.runs_answers:
        counts |= {"Compiled": "compiled", "Passed": "passed"}
    if summary.repair:
        counts["With repair"] = "passed_with_repair"
    if summary.harness_errors:
        counts["Unjudged"] = "harness_errors"

    def by_task(tally: Tally, figure: str) -> list[float]:
        return [*summary.figures.by_task(tally.model, figure, tally.task_ids).values()]

    totals = [lines[0].every_task for lines in summary.models()]
    shares = [name for name in _STRENGTH if any(by_task(tally, name) for tally in totals)]
    total = "mean of the dimensions" if profile.aggregate == "race" else profile.aggregate
    caption = f"Score: the {total} under the profile {profile.name}"
    if shares:
        caption = f"{'. '.join(map(_STRENGTH.__getitem__, shares))}\n{caption}"
    if totals and all(summary.score(tally) is None for tally in totals):
        caption = "Nothing measured earns points"
    table = new_table("Language", [*counts, *map(str.title, shares), "Score"], caption)

    def cells(tally: Tally) -> list[str]:
        score = summary.score(tally)
        decimals = 0 if profile.aggregate == "sum" else 1
        figures = [f"{getattr(tally, field):,}" for field in counts.values()]
        figures += [_percent(by_task(tally, name)) for name in shares]
        return [*figures, "-" if score is None else f"{score:,.{decimals}f}"]

    for lines in summary.models():
        rows = []
        for line in lines:
            rows.append([line.language, *cells(line.every_task)])
            if line.has_suspects:
                rows.append([" not suspect", *cells(line.without_suspects)])
        add_model(table, lines[0].model, rows)
    return table


def pass_table(summary: Summary) -> Table | None:
    """None if no solution was judged."""
    ks = summary.ks()
    caption = "A dash: undefined, as a task has fewer than k samples"
    table = new_table("Language", ["Tasks", *(f"pass@{k}" for k in ks)], None)
    for lines in summary.models():
        rows = []
        for line in lines:
            given = summary.tasks_given(line.language)
            for label, attempts in _ways_of_counting(line, summary.repair):
                rates = [attempts.pass_at(k) for k in ks]
                shown = ["-" if rate is None else f"{rate:.1%}" for rate in rates]
                rows.append([label, f"{len(attempts.judged):,} of {given:,}", *shown])
                if None in rates:
                    table.caption = caption
        add_model(table, lines[0].model, rows)
    return table if table.rows else None


def _ways_of_counting(line: Line, repair: bool) -> Iterator[tuple[str, Attempts]]:
    for label, indent, tally in (
        (line.language, " ", line.every_task),
        (" not suspect", "  ", line.without_suspects if line.has_suspects else Tally(line.model)),
    ):
        if tally.strict.judged:
            yield label, tally.strict
            for name, group in tally.groups.items():
                yield f"{indent}{printable(name)[:_LONGEST_GROUP]} cases", group
            if repair:
                yield f"{indent}with repair", tally.with_repair


def new_table(label: str, figures: Sequence[str], caption: str | None) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        caption=caption,
        caption_justify="left",
    )
    table.add_column("Model", overflow="fold")
    table.add_column(label, no_wrap=True)
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def add_model(table: Table, model: str, rows: Sequence[Sequence[str]]) -> None:
    """As one row of several lines, so that a long name folds beside its figures."""
    name = printable(shown_name(model))
    if columns := [Text("\n".join(column)) for column in zip(*rows, strict=True)]:
        table.add_row(Text(name), *columns)


def print_table(table: Table) -> None:
    """Names fold to fit a terminal, but only so far: rich would go on to drop and cut cells."""
    console = Console()
    unbounded = console.options.update_width(sys.maxsize)
    width = console.measure(table, options=unbounded).maximum
    if console.is_terminal:
        names = (console.measure(name, options=unbounded) for name in table.columns[0].cells)
        width -= max([0, *(name.maximum - _NARROWEST_NAME for name in names)])
    console.width = max(console.width, width)
    console.print(table)


def _percent(values: Sequence[float]) -> str:
    """Rounded down, so that 100% means all, but not past the error of floats."""
    return f"{int(round(fmean(values), 9))}%" if values else "-"
