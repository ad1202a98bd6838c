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
from assay.report.standings import Standings

_MODELS_SHOWN = 20


def report_and_show(
    folder: Path, out: Path, *, profile: Profile | None = None, table: ModelTable | None = None
) -> None:
    show_standings(write_report(folder, out, profile=profile, table=table))
    tell_paths(out)


def show_standings(standings: Standings) -> None:
    columns = leaderboard(standings)
    shown = new_table("Rank", [*columns], None)
    for m in standings.models[:_MODELS_SHOWN]:
        add_model(shown, m.model, [[number(m.rank, 0), *(cell(m) for cell in columns.values())]])
    Console().print(shown)
    if unshown := standings.models[_MODELS_SHOWN:]:
        print(f"Further models, in the report: {len(unshown):,}")
    for note in standings.notes:
        print(printable(note), file=sys.stderr)


def tell_paths(out: Path) -> None:
    print(printable(f"The report is {out / PAGE_NAME}, and .md, .json and .csv"), file=sys.stderr)
