"""The flags of `assay doctor`."""

from typing import Annotated

import typer

from assay.cli.terminal import EXIT_FELL_SHORT


def doctor(
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Check only this language. May be repeated."),
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Show what holds without the sandbox.")
    ] = False,
) -> None:
    """Show the toolchains, and prove which guards and limits hold.

    It installs what is missing, and exits 1 unless everything holds.
    """
    from assay.cli.checkup import run_checkup

    if not run_checkup(language or [], sandbox=not no_sandbox):
        raise typer.Exit(EXIT_FELL_SHORT)
