"""Writes a run's report, and shows the top of its leaderboard."""

import sys
from pathlib import Path

from rich.console import Console

from assay.cli.table import add_model, new_table
from assay.cli.terminal import printable
from assay.model_table import ModelTable
from assay.profiles import Profile
from assay.report.columns import leaderboard, number
from assay.report.files import PAGE_NAME, write_report

_MODELS_SHOWN = 20


def report_and_show(
    folder: Path, out: Path, *, profile: Profile | None = None, table: ModelTable | None = None
) -> None:
    standings = write_report(folder, out, profile=profile, table=table)
    columns = leaderboard(standings)
    shown = new_table("Rank", [*columns], None)
    for m in standings.models[:_MODELS_SHOWN]:
        add_model(shown, m.model, [[number(m.rank, 0), *(cell(m) for cell in columns.values())]])
    Console().print(shown)
    if unshown := standings.models[_MODELS_SHOWN:]:
        print(f"Further models, in the report: {len(unshown):,}")
    for line in *standings.notes, f"The report is {out / PAGE_NAME}, and .md, .json and .csv":
        print(printable(line), file=sys.stderr)
