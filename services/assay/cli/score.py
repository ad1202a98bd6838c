"""The flags of `assay score`, most of which `assay run` shares."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from assay.cli.credential_flags import CredentialFlags
from assay.cli.engine_flags import EngineFlags, Runtime, RuntimeFlag
from assay.cli.flag_groups import with_flag_groups
from assay.cli.tasks import Suite
from assay.cli.terminal import EXIT_FELL_SHORT, tell
from assay.loading import loading_for_good
from assay.machine import core_count

if TYPE_CHECKING:
    from assay.orchestrator.options import Options


@dataclass(frozen=True)
class ScoringFlags(CredentialFlags, EngineFlags):
    measure: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help="Any of run, diff, lint, mutation, readability, maintainability, complexity and "
            "efficiency.  [default: all that apply]",
        ),
    ] = None
    extract: Annotated[
        str, Option(metavar="RULE", help="How to find the code: smart, dqe-0.4 or dqe-0.5.")
    ] = "smart"
    profile: Annotated[
        str,
        Option(
            metavar="NAME",
            help="How to give points: assay, dqe-0.4, checklist, race or a TOML file.",
        ),
    ] = "assay"
    threshold: Annotated[
        list[str] | None,
        Option(metavar="RULE=N", help="A limit of the readability checklist. May be repeated."),
    ] = None
    k: Annotated[
        list[str] | None,
        Option("--k", metavar="LIST", help="For pass@k.  [default: 1, 10 and 100 where defined]"),
    ] = None
    repair: Annotated[
        bool, Option("--repair", help="Also show how answers fare with trivial slips mended.")
    ] = False
    jobs: Annotated[
        int | None,
        Option(metavar="N", min=1, max=1024, help="Responses run at once.  [default: one a core]"),
    ] = None
    no_cache: Annotated[bool, Option("--no-cache", help="Reuse no result of a finished run.")] = (
        False
    )
    replace: Annotated[
        bool, Option("--replace", help="Drop the run's responses that the input lacks.")
    ] = False
    runtime: RuntimeFlag = Runtime.LOCAL
    analyzer: Annotated[
        list[str] | None,
        Option(
            metavar="LANGUAGE=ADDRESS",
            help="Use running analyzers: a list with commas, or dns:///NAME:PORT. May be repeated.",
        ),
    ] = None
    server: Annotated[
        str | None, Option(metavar="ADDRESS", help="Have a running `assay serve` run the code.")
    ] = None
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Host the analyzers on this Ray cluster.")
    ] = None

    def options(self) -> "Options":
        from assay.cli import choices
        from assay.orchestrator.options import Options
        from assay.profiles import profile_named

        return Options(
            measures=choices.measures(self.measure),
            extract=choices.extraction_rule(self.extract),
            profile=profile_named(self.profile),
            engine=choices.engine(self.engine),
            limits=self.limits(),
            jobs=self.jobs or core_count(),
            sandbox=not self.no_sandbox,
            reuse=not self.no_cache,
            replace=self.replace,
            addresses=choices.addresses(self.analyzer or []),
            in_docker=self.runtime == Runtime.DOCKER,
            server=self.server,
            credentials=self.credentials(),
            tell=tell,
            cluster=choices.cluster(self.ray, self.jobs, sandbox=not self.no_sandbox),
            repair=self.repair,
            thresholds=choices.thresholds(self.threshold or []),
            ks=choices.ks(self.k),
        )


@with_flag_groups
def score(
    tasks: Suite,
    responses: Annotated[
        Path, Argument(metavar="RESPONSES", help="A JSON Lines file, a folder, or - for stdin.")
    ],
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder, new or to be resumed.")],
    scoring: ScoringFlags,
) -> None:
    """Score responses, and write RUN/results.jsonl and summary.json.

    The same command resumes an interrupted run. It exits 1 if Assay could not judge a response.
    """
    from assay.orchestrator.processes import analyzer_ahead

    elsewhere = scoring.analyzer or scoring.server or scoring.ray
    with nullcontext() if elsewhere or scoring.runtime != Runtime.LOCAL else analyzer_ahead():
        with loading_for_good():
            from assay.cli.scoring import score_and_show
        if score_and_show(tasks, responses, out, scoring.options()).harness_errors:
            raise typer.Exit(EXIT_FELL_SHORT)
