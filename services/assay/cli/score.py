"""The flags of `assay score`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

_EXIT_HARNESS_ERRORS = 1
_MAX_MIB = 1 << 30
_MAX_PROCESSES = 1 << 22


class Engine(StrEnum):
    AUTO = "auto"
    WARM = "warm"


def score(
    tasks: Annotated[
        Path, Argument(metavar="TASKS", help="A JSON Lines file, a folder, or a starter suite.")
    ],
    responses: Annotated[
        Path, Argument(metavar="RESPONSES", help="A JSON Lines file, a folder, or - for stdin.")
    ],
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder, new or to be resumed.")],
    measure: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="Any of run, diff, lint, mutation, readability, maintainability, complexity and "
            "efficiency.  [default: all that apply]",
        ),
    ] = None,
    extract: Annotated[
        str, Option(metavar="RULE", help="How to find the code: smart, dqe-0.4 or dqe-0.5.")
    ] = "smart",
    profile: Annotated[
        str,
        Option(
            metavar="NAME",
            help="How to give points: assay, dqe-0.4, checklist, race or a TOML file.",
        ),
    ] = "assay",
    threshold: Annotated[
        list[str] | None,
        Option(metavar="RULE=N", help="A limit of the readability checklist. May be repeated."),
    ] = None,
    k: Annotated[
        str | None,
        Option("--k", metavar="LIST", help="For pass@k.  [default: 1, 10 and 100 where defined]"),
    ] = None,
    repair: Annotated[
        bool, Option("--repair", help="Also show how answers fare with trivial slips mended.")
    ] = False,
    jobs: Annotated[
        int | None,
        Option(metavar="N", min=1, max=1024, help="Responses run at once.  [default: one a core]"),
    ] = None,
    no_cache: Annotated[
        bool, Option("--no-cache", help="Reuse no result of a finished run.")
    ] = False,
    replace: Annotated[
        bool, Option("--replace", help="Drop the run's responses that RESPONSES lacks.")
    ] = False,
    engine: Annotated[Engine, Option(help="What runs the tests; auto picks warm.")] = Engine.AUTO,
    cpu_seconds: Annotated[
        float | None, Option(metavar="S", help="CPU time for a response.  [default: 10]")
    ] = None,
    wall_seconds: Annotated[
        float | None, Option(metavar="S", help="Time for one that waits.  [default: 3 x CPU time]")
    ] = None,
    memory_mib: Annotated[
        int | None,
        Option(metavar="N", min=1, max=_MAX_MIB, help="Memory for a response.  [default: 1024]"),
    ] = None,
    output_mib: Annotated[
        int | None,
        Option(metavar="N", min=1, max=_MAX_MIB, help="What it may print.  [default: 8]"),
    ] = None,
    processes: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=_MAX_PROCESSES,
            help="Its threads and processes.  [default: 256]",
        ),
    ] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run model code unconfined, with all your rights.")
    ] = False,
    analyzer: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGE=ADDRESS", help="Use a running analyzer. May be repeated."),
    ] = None,
) -> None:
    """Score responses, and write RUN/results.jsonl and RUN/summary.json.

    The same command resumes an interrupted run.
    """
    from assay.cli import choices
    from assay.cli.scoring import score_and_show
    from assay.orchestrator.options import Options
    from assay.profiles import profile_named
    from assay_languages.limits import MIB, with_defaults
    from assay_proto.v1.task_pb2 import Limits

    limits = Limits(
        cpu_seconds=cpu_seconds,
        wall_seconds=wall_seconds,
        memory_bytes=memory_mib and memory_mib * MIB,
        output_bytes=output_mib and output_mib * MIB,
        processes=processes,
    )
    options = Options(
        measures=choices.measures(measure),
        extract=choices.extraction_rule(extract),
        profile=profile_named(profile),
        limits=with_defaults(limits),
        jobs=jobs or len(os.sched_getaffinity(0)),
        sandbox=not no_sandbox,
        reuse=not no_cache,
        replace=replace,
        addresses=choices.addresses(analyzer or []),
        repair=repair,
        thresholds=choices.thresholds(threshold or []),
        ks=choices.ks(k),
    )
    if score_and_show(tasks, responses, out, options).harness_errors:
        raise typer.Exit(_EXIT_HARNESS_ERRORS)
