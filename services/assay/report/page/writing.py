"""Puts the page together."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from assay.report.page.chart import cost_chart
from assay.report.page.details import Details
from assay.report.page.headline import headline
from assay.report.page.overview import bands, funnel, ranking
from assay.report.page.templating import template
from assay.report.standings import Standings
from assay.store import StoredRun
from assay.store.export import replace_file


def write_page(path: Path, standings: Standings, run: StoredRun) -> None:
    """`run` must be open, under the profile that gave `standings`."""
    # By name, so that a link still holds under another profile.
    names = sorted(standing.model for standing in standings.models)
    links = {name: f"model-{number}" for number, name in enumerate(names, 1)}
    details = Details(standings, run, links)
    languages = standings.languages if len(standings.languages) > 1 else []
    script = _static("leaderboard.js", "details.js")
    page = template("page.html").render(
        standings=standings,
        name=run.folder.resolve().name,
        links=links,
        headline=headline(standings, run),
        rankings={language: ranking(standings, language) for language in ["", *languages]},
        chart=cost_chart(standings, links),
        bands=bands(standings),
        funnel=funnel(standings),
        details=details,
        style=_static("page.css", "details.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    replace_file(path, [page])


def _static(*names: str) -> Markup:
    folder = files("assay.report.page") / "static"
    return Markup("".join((folder / name).read_text("ascii") for name in names))
