"""The flags of `assay tasks`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

tasks = typer.Typer(no_args_is_help=True, help="List, export and verify suites of tasks.")

Suite = Annotated[
    Path, Argument(metavar="TASKS", help="A JSON Lines file, a folder, or a starter suite.")
]


@tasks.command("list")
def list_suites() -> None:
    """Show the starter suites, which can be named wherever TASKS is asked for."""
    from assay.cli.suites import show_suites

    show_suites()


@tasks.command(no_args_is_help=True)
def export(suite: Suite) -> None:
    """Print the tasks as JSON Lines."""
    from assay.cli.suites import print_tasks

    print_tasks(suite)


@tasks.command(no_args_is_help=True)
def verify(
    suite: Suite,
    runs: Annotated[int, Option(metavar="N", min=1, max=32, help="Runs of each reference.")] = 5,
    min_coverage: Annotated[
        float, Option(metavar="PERCENT", min=0, max=100, help="Of each unit of coverage.")
    ] = 100,
    min_mutation: Annotated[
        float, Option(metavar="PERCENT", min=0, max=100, help="Of the mutants to be killed.")
    ] = 0,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run the references unconfined.")
    ] = False,
) -> None:
    """Check that every reference passes, is not flaky, and covers its source.

    For a solution, the checks must also reject the task's stub or an empty file.
    It exits 1 if any task has a fault.
    """
    from assay.cli.suites import verify_and_show
    from assay.orchestrator.verification import Demands
    from assay_languages.limits import with_defaults

    demands = Demands(runs, min_coverage / 100, min_mutation / 100, with_defaults())
    jobs = len(os.sched_getaffinity(0))
    if not verify_and_show(suite, demands, jobs=jobs, sandbox=not no_sandbox):
        raise typer.Exit(1)
