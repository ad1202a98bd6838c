"""report.html: one file that needs no network."""

from pathlib import Path

from assay.report.standings import Standings
from assay.store import StoredRun


def write_page(path: Path, standings: Standings, run: StoredRun) -> None:
    """`run` must be open, under the profile that gave `standings`."""
