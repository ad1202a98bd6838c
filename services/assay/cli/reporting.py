"""Shows the top of a report's leaderboard, and where the rest is."""

from pathlib import Path

from assay.cli.table import add_model, new_table, print_table
from assay.cli.terminal import tell
from assay.report.columns import leaderboard, number
from assay.report.files import PAGE_NAME
from assay.report.standings import Standings

_MODELS_SHOWN = 20


def show_standings(standings: Standings) -> None:
    columns = leaderboard(standings)
    shown = new_table("Rank", [*columns], None)
    for m in standings.models[:_MODELS_SHOWN]:
        add_model(shown, m.model, [[number(m.rank, 0), *(cell(m) for cell in columns.values())]])
    print_table(shown)
    if unshown := standings.models[_MODELS_SHOWN:]:
        print(f"Further models, in the report: {len(unshown):,}")
    for note in standings.notes:
        tell(note)


def tell_paths(out: Path) -> None:
    tell(f"The report is {out / PAGE_NAME}, and .md, .json and .csv")
