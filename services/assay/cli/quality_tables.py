"""The tables of what a run measured beyond passing. Each model has its total over languages."""

from collections.abc import Iterator, Mapping

from rich.table import Table

from assay.cli.table import add_model, new_table
from assay.orchestrator.figures import Quality
from assay.orchestrator.summary import Summary
from assay.profiles.race import DIMENSIONS

_READINGS = {
    "grade": "Grade",
    "index": "MI",
    "index_without_comments": "Bare MI",
    "cyclomatic": "Cycl.",
    "cognitive": "Cogn.",
    "smells": "Smells",
    "security": "Security",
}
_KEY = (
    "Means for a file. Grade: readability, out of 100\n"
    "MI: maintainability index, and bare of its term for comments\n"
    "Cycl., Cogn.: cyclomatic and cognitive complexity"
)
_GROWTH = {"time": "Time", "space": "Space", "ni_t": "NI_T", "ni_s": "NI_S"}
_SHARED = "shared: on the tasks that every model solved"

_Cells = dict[str, list[dict[str, str]]]
"""For each model its rows, by column."""


def quality_tables(summary: Summary) -> Iterator[Table]:
    """Those that have something to show."""
    cells = {lines[0].model: _quality_rows(summary.quality(lines[0])) for lines in summary.models()}
    tables = (
        _requirements_table(summary),
        _race_table(summary),
        _quality_table(cells, _READINGS, _KEY),
        _quality_table(cells, _GROWTH, "Time and space: the commonest Big-O"),
    )
    return (table for table in tables if table.rows)


def _requirements_table(summary: Summary) -> Table:
    caption = "In percent. Acc: passes. IF: obeys"
    table = new_table("Requirement", ["Tasks", "Acc", "IF", "Acc.IF"], caption)
    for line, *_ in summary.models():
        rows = [
            [
                " ".join(f"{key}={value}" for key, value in rates.requirement.items()),
                f"{rates.tasks:,}",
                *map(_figure, (rates.passing, rates.obeying, rates.both)),
            ]
            for rates in summary.figures.requirements(line.model, line.every_task.task_ids)
        ]
        add_model(table, line.model, rows)
    return table


def _race_table(summary: Summary) -> Table:
    table = new_table("Dimension", ["Score"], "Parts without tasks are left out")
    table.add_column("Parts", no_wrap=True)
    for line, *_ in summary.models():
        race, rows = summary.race(line.every_task), []
        for name, parts in DIMENSIONS.items():
            shown = (f"{p.upper()} {race[p]:.1f}" for p in parts if p in race and p != name)
            if name in race:
                rows.append([name, _figure(race[name]), "  ".join(shown)])
        if race:
            add_model(table, line.model, [["RACE", _figure(race["score"]), ""], *rows])
    return table


def _quality_rows(views: tuple[Quality, Quality | None]) -> list[dict[str, str]]:
    rows = []
    for label, quality in zip(("all", "shared"), views, strict=True):
        if quality and quality.tasks:
            row = {"label": label, "tasks": f"{quality.tasks:,}"}
            row |= {name: _figure(mean) for name, mean in quality.means.items()}
            for resource in quality.shares.keys() & _GROWTH:
                bound, share = max(quality.shares[resource].items(), key=lambda pair: pair[1])
                row[resource] = f"{bound} {share:.0%}"
            rows.append(row)
    return rows


def _quality_table(cells: _Cells, headings: Mapping[str, str], caption: str) -> Table:
    every_row = [row for rows in cells.values() for row in rows]
    names = [name for name in headings if any(name in row for row in every_row)]
    if any(row["label"] == "shared" for row in every_row):
        caption += f"\n{_SHARED}"
    elif len(cells) > 1:
        caption += "\nNo task was solved by every model"
    table = new_table("Over", ["Tasks", *(headings[name] for name in names)], caption)
    if names:
        for model, rows in cells.items():
            columns = "label", "tasks", *names
            add_model(table, model, [[row.get(name, "-") for name in columns] for row in rows])
    return table


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.1f}"
