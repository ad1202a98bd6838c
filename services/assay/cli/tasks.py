"""The flags of `assay tasks`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from assay.cli.engine_flags import Runtime, RuntimeFlag
from assay.cli.terminal import EXIT_FELL_SHORT

tasks = typer.Typer(
    no_args_is_help=True, help="List, export, sample, expand, verify and build tasks."
)

Suite = Annotated[
    Path, Argument(metavar="TASKS", help="A JSON Lines file, a folder, or a starter suite.")
]
Seed = Annotated[int, Option(metavar="N", help="The same seed draws the same tasks.")]


@tasks.command("list")
def list_suites() -> None:
    """Show the starter suites, whose names can be given as TASKS."""
    from assay.cli.suites import show_suites

    show_suites()


@tasks.command(no_args_is_help=True)
def export(suite: Suite) -> None:
    """Print the tasks as JSON Lines."""
    from assay.cli.suites import print_tasks

    print_tasks(suite)


@tasks.command(no_args_is_help=True)
def sample(
    suite: Suite,
    size: Annotated[int, Option(metavar="N", min=1, help="How many tasks to draw.")],
    seed: Seed = 0,
) -> None:
    """Print a sample with equal shares of each difficulty.

    A difficulty with too few gives all that it has, and the others make up the rest.
    """
    from assay.cli.suites import print_sample

    print_sample(suite, size, seed)


@tasks.command(no_args_is_help=True)
def expand(
    suite: Suite,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help="Any of naming, length, comments, functions and loops, or all.  "
            "[default: the first four]",
        ),
    ] = None,
) -> None:
    """Print each task, and RACE's variants that add a demand to it."""
    from assay.cli.expanding import print_variants

    print_variants(suite, vary)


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
    runtime: RuntimeFlag = Runtime.LOCAL,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run the references unconfined.")
    ] = False,
) -> None:
    """Check that every reference passes steadily and covers its source.

    For a solution, the checks must also reject the task's stub or an empty file.
    It exits 1 if any task has a fault.
    """
    from assay.cli.suites import verify_and_show
    from assay.orchestrator.verification import Demands
    from assay_languages.limits import with_defaults

    demands = Demands(runs, min_coverage / 100, min_mutation / 100, with_defaults())
    if not verify_and_show(suite, demands, sandbox=not no_sandbox, runtime=runtime):
        raise typer.Exit(EXIT_FELL_SHORT)


@tasks.command(no_args_is_help=True)
def build(
    statement: Annotated[Path, Argument(metavar="STATEMENT", help="The problem, as text.")],
    generator: Annotated[
        Path,
        Argument(metavar="GENERATOR", help="Python, with generate(random, size) and edge_case()."),
    ],
    solutions: Annotated[
        list[Path], Argument(metavar="SOLUTION", help="Two or more, in one language.")
    ],
    entry_point: Annotated[str, Option(metavar="NAME", help="The function that each defines.")],
    task_id: Annotated[
        str | None, Option(metavar="ID", help="By default, LANGUAGE/ENTRY_POINT.")
    ] = None,
    sizes: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Of the workloads.  [default: 128,256,...,16384]"),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same task.")] = 0,
    time: Annotated[str | None, Option(metavar="BOUND", help="Demand it, such as nlogn.")] = None,
    space: Annotated[str | None, Option(metavar="BOUND", help="Likewise, of memory.")] = None,
    tolerance: Annotated[
        float, Option(metavar="X", min=0, help="How far apart floats may be.")
    ] = 0,
    any_order: Annotated[
        bool, Option("--any-order", help="The order of a returned list is free.")
    ] = False,
    runtime: RuntimeFlag = Runtime.LOCAL,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run the generator and the solutions unconfined.")
    ] = False,
) -> None:
    """Print an efficiency task made from solutions and a generator.

    It exits 1, and says why, unless the solutions agree on 100 random cases and an edge case,
    and their time or memory differ by more than 50%.
    """
    from assay.cli.building import build_and_print, read_draft, read_sizes
    from assay_proto.v1.task_pb2 import COMPARISON_ANY_ORDER

    task = read_draft(statement, solutions, entry_point, {"time": time, "space": space})
    task.task_id = task_id or f"{task.language}/{entry_point}"
    task.calls.tolerance = tolerance
    if any_order:
        task.calls.comparison = COMPARISON_ANY_ORDER
    if not build_and_print(
        task, generator, seed, read_sizes(sizes), sandbox=not no_sandbox, runtime=runtime
    ):
        raise typer.Exit(EXIT_FELL_SHORT)
