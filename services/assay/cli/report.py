"""The flags of `assay report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def report(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a finished run.")],
    model_table: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Prices, family, open weights and size, as CSV or TOML.  "
            "[default: models.csv, models.toml or prices.csv in RUN]",
        ),
    ] = None,
    profile: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="How to give points: assay, dqe-0.4, checklist, race or a TOML file.  "
            "[default: the run's]",
        ),
    ] = None,
    k: Annotated[
        list[str] | None, Option("--k", metavar="LIST", help="For pass@k.  [default: the run's]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where the report goes.  [default: RUN]")
    ] = None,
) -> None:
    """Rank a run's models, and write report.html, .md, .json and .csv.

    It runs no code, and leaves the run's results as they are.
    """
    from assay.cli import choices
    from assay.cli.reporting import show_standings, tell_paths
    from assay.model_table import read_model_table
    from assay.profiles import profile_named
    from assay.report.files import write_report

    standings = write_report(
        run,
        out or run,
        profile=None if profile is None else profile_named(profile),
        table=read_model_table(model_table) if model_table else None,
        ks=choices.ks(k),
    )
    show_standings(standings)
    tell_paths(out or run)
