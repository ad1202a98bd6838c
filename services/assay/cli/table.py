"""The table that ends a run."""

from rich import box
from rich.table import Table
from rich.text import Text

from assay.cli.terminal import printable
from assay.orchestrator.summary import Summary, Tally

_LONGEST_NAME = 200


def summary_table(summary: Summary) -> Table:
    """The best model comes first. One with several languages has its total above them."""
    profile = summary.profile
    counts = {"Responses": "responses", "Compiled": "compiled", "Passed": "passed"}
    if summary.total.harness_errors:
        counts["Unjudged"] = "harness_errors"
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        caption=f"Score: the {profile.aggregate} under the profile {profile.name}",
        caption_justify="left",
    )
    table.add_column("Model", overflow="fold")
    table.add_column("Language", no_wrap=True)
    for heading in *counts, "Score":
        table.add_column(heading, justify="right", no_wrap=True)

    def cells(tally: Tally) -> list[str]:
        score = tally.score(profile)
        decimals = 1 if profile.aggregate == "mean" else 0
        figures = [f"{getattr(tally, field):,}" for field in counts.values()]
        return [*figures, "-" if score is None else f"{score:,.{decimals}f}"]

    def rank(model: str) -> tuple[float, str]:
        return -(summary.by_model[model].score(profile) or 0), model

    for model in sorted(summary.by_model, key=rank):
        lines = sorted(summary.by_model_and_language[model].items())
        if len(lines) > 1:
            lines.insert(0, ("all", summary.by_model[model]))
        # One row of several lines, so that a long name folds beside its figures.
        columns = zip(*([language, *cells(tally)] for language, tally in lines), strict=True)
        name = printable(model[:_LONGEST_NAME]) or "(unnamed)"
        table.add_row(Text(name), *(Text("\n".join(column)) for column in columns))
    return table
