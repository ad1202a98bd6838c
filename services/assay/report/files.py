"""Writes a run's report in every format."""

from collections.abc import Sequence
from pathlib import Path

from assay.model_table import ModelTable, find_model_table
from assay.profiles import Profile
from assay.report.data import csv_of, json_of
from assay.report.markdown import markdown_of
from assay.report.page import write_page
from assay.report.ranking import standings_of
from assay.report.standings import Standings
from assay.store import read_run
from assay.store.export import replace_file

PAGE_NAME = "report.html"
_FORMATS = {"report.md": markdown_of, "report.json": json_of, "report.csv": csv_of}


def write_report(
    folder: Path,
    out: Path,
    *,
    profile: Profile | None = None,
    table: ModelTable | None = None,
    ks: Sequence[int] = (),
) -> Standings:
    """Of the run in `folder`. What is not given is the run's own, or lies there."""
    with read_run(folder, profile) as run:
        standings = standings_of(run, table or find_model_table(folder), ks)
        out.mkdir(parents=True, exist_ok=True)
        for name, text_of in _FORMATS.items():
            replace_file(out / name, [text_of(standings)])
        write_page(out / PAGE_NAME, standings, run)
    return standings
