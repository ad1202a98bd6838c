"""The flags of `assay check`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from assay.cli.engine_flags import EngineFlags
from assay.cli.flag_groups import with_flag_groups
from assay.cli.terminal import EXIT_FELL_SHORT


@dataclass(frozen=True)
class CheckFlags(EngineFlags):
    partner: Annotated[
        Path | None,
        Option(metavar="FILE", help="The other file of the two, where convention cannot tell."),
    ] = None
    environment: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="A virtual environment.  [default: the project's own]"),
    ] = None
    measure: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help="Any of run, mutation, lint, readability, maintainability and complexity.  "
            "[default: all]",
        ),
    ] = None
    fail_under: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]N",
            help="The least percentage of statements, or else of branches, functions or "
            "mutation. May be repeated.",
        ),
    ] = None
    show_all: Annotated[bool, Option("--all", help="Print every message in full.")] = False
    json: Annotated[bool, Option("--json", help="Print JSON in place of text.")] = False
    sarif: Annotated[
        Path | None, Option(metavar="FILE", help="Write the messages as SARIF; - is stdout.")
    ] = None
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Write the test results as JUnit XML.")
    ] = None
    lcov: Annotated[Path | None, Option(metavar="FILE", help="Write line coverage as LCOV.")] = None


@with_flag_groups
def check(
    file: Annotated[Path, Argument(metavar="FILE", help="A source file or a test file.")],
    flags: CheckFlags,
) -> None:
    """Check a file of a real project, with its tests.

    It exits 1 if the code does not compile, a test does not pass or --fail-under is not met.
    """
    from assay.cli.checking import check_and_show

    if not check_and_show(file, flags):
        raise typer.Exit(EXIT_FELL_SHORT)
