"""The flags of `assay run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from assay.cli.flag_groups import with_flag_groups
from assay.cli.generate import AskingFlags
from assay.cli.score import ScoringFlags
from assay.cli.tasks import Seed, Suite
from assay.cli.terminal import EXIT_FELL_SHORT
from assay_languages.errors import InputError


def _read_config(context: typer.Context, path: Path | None) -> None:
    if path:
        from assay.cli.config_file import defaults_in

        context.default_map = defaults_in(path, context)


@with_flag_groups
def run(
    *,
    tasks: Suite,
    config: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            callback=_read_config,
            is_eager=True,
            help="TOML that gives TASKS and flags. Those given here override it.",
        ),
    ] = None,
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder, new or to be resumed.")],
    sample: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Use N tasks, with equal shares of each difficulty."),
    ] = None,
    screen: Annotated[
        int | None, Option(metavar="N", min=1, help="First try every model on N of the tasks.")
    ] = None,
    finalists: Annotated[
        int | None, Option(metavar="N", min=1, help="The best N then get all.  [default: 2]")
    ] = None,
    seed: Seed = 0,
    asking: AskingFlags,
    scoring: ScoringFlags,
) -> None:
    """Ask models, score their responses, and write RUN/report.html.

    The same command resumes, and pays for no response twice. It exits 1 unless every response
    has an answer and a verdict.
    """
    from assay.campaign.screening import Screening
    from assay.cli.running import Plan, run_and_show

    if finalists and not screen:
        raise InputError("--finalists needs --screen, the number of tasks in the first stage")
    screening = Screening(screen, finalists or 2) if screen else None
    plan = Plan(tasks, sample, screening, seed, check=not asking.no_check)
    if not run_and_show(plan, asking.settings(), scoring.options(), out):
        raise typer.Exit(EXIT_FELL_SHORT)
