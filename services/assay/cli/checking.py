"""Takes a check through its stages, and prints or writes what they find."""

import asyncio
import sys
import tempfile
from collections.abc import Callable, Collection
from contextlib import aclosing
from io import TextIOWrapper
from pathlib import Path

from rich.console import Console

from assay.checking.fleet import Fleet
from assay.checking.output.documents import as_json, as_junit, as_lcov, as_sarif
from assay.checking.output.floors import read_floors, shortfalls
from assay.checking.output.outcome import Outcome
from assay.checking.output.text import Printer
from assay.checking.stages import check
from assay.cli import choices
from assay.cli.check import CheckFlags
from assay.cli.terminal import tell
from assay.machine import core_count
from assay.projects.pairing import UnpairedError
from assay.projects.subject import subject_of
from assay.projects.tree import Tree
from assay_languages.errors import InputError
from assay_languages.registry import LANGUAGES
from assay_proto.v1 import analyzer_pb2 as analyzer
from assay_proto.v1.assay_pb2 import STAGE_LINT, STAGE_MUTATION, STAGE_RUN, STAGE_STATIC, Stage

_STDOUT = Path("-")
_STAGES_FOR = {
    analyzer.MEASURE_RUN: (STAGE_RUN,),
    analyzer.MEASURE_MUTATION: (STAGE_MUTATION,),
    analyzer.MEASURE_LINT: (STAGE_STATIC, STAGE_LINT),
    analyzer.MEASURE_READABILITY: (STAGE_STATIC,),
    analyzer.MEASURE_MAINTAINABILITY: (STAGE_STATIC,),
    analyzer.MEASURE_COMPLEXITY: (STAGE_STATIC,),
}


def check_and_show(file: Path, flags: CheckFlags) -> bool:
    """Whether all is well."""
    floors, stages = read_floors(flags.fail_under or []), _stages(flags.measure)
    if (floors or flags.junit or flags.lcov) and STAGE_RUN not in stages:
        raise InputError("--fail-under, --junit and --lcov need run in --measure")
    if "mutation" in floors and STAGE_MUTATION not in stages:
        raise InputError("--fail-under mutation needs mutation in --measure")
    asked = (flags.sarif, as_sarif), (flags.junit, as_junit), (flags.lcov, as_lcov)
    documents = [(path, write) for path, write in asked if path]
    destinations = [path for path, _ in documents] + [_STDOUT] * flags.json
    _check_destinations(destinations)
    outcome = _open(file, flags)
    if outcome.subject.tests is None:
        stages.discard(STAGE_MUTATION)

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    console = Console(quiet=_STDOUT in destinations, highlight=False)
    printer = Printer(console, outcome, show_all=flags.show_all)
    with console.status("Checking. A first check also fetches tools and libraries."):
        asyncio.run(_run(outcome, stages, flags, printer.print_news))
    missed = list(shortfalls(outcome, floors))
    printer.print_summary(missed)
    if flags.json:
        _write(_STDOUT, as_json(outcome, missed))
    for path, write in documents:
        _write(path, write(outcome))
    if console.quiet and not flags.json:
        for shortfall in missed:
            print(f"assay: {shortfall}", file=sys.stderr)
    return not (missed or outcome.is_broken)


async def _run(
    outcome: Outcome,
    stages: Collection[Stage.ValueType],
    flags: CheckFlags,
    on_stage: Callable[[], None],
) -> None:
    limits, jobs = flags.limits(), core_count()
    with tempfile.TemporaryDirectory(prefix="assay-check-") as scratch:
        log = Path(scratch, "analyzers.log")
        async with (
            Fleet(jobs=jobs, sandbox=not flags.no_sandbox, log=log) as fleet,
            aclosing(check(fleet, outcome.subject, stages, limits)) as finished,
        ):
            async for stage in finished:
                outcome.add(stage)
                on_stage()


def _stages(listed: list[str] | None) -> set[Stage.ValueType]:
    measures = choices.measures(listed) if listed else _STAGES_FOR.keys()
    if not _STAGES_FOR.keys() >= set(measures):
        raise InputError("diff and efficiency need reference answers, which a project lacks")
    return {stage for measure in measures for stage in _STAGES_FOR[measure]}


def _check_destinations(paths: list[Path]) -> None:
    """Before the work, so that none of it is lost."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("two formats would be written to the same place")
    for path in paths:
        if path.suffix in (language.SUFFIX for language in LANGUAGES.values()):
            raise InputError(f"{path} is the name of code, which a report may not replace")
        if path != _STDOUT and (path.is_dir() or not path.parent.is_dir()):
            raise InputError(
                f"{path} cannot be written: it must name a file in a folder that exists"
            )


def _open(file: Path, flags: CheckFlags) -> Outcome:
    top = Path(file.resolve().anchor)
    paths = []
    for path in filter(None, (file, flags.partner)):
        if not path.is_file():
            raise InputError(f"{path} is not a file" if path.exists() else f"there is no {path}")
        if path.is_symlink():
            tell(f"{path} is a link, and is checked where it leads: {path.resolve()}")
        paths.append(path.resolve().relative_to(top).as_posix())
    try:
        subject = subject_of(Tree(top, {}), *paths)
    except UnpairedError as error:
        raise InputError(f"{error}\nName the other file with --partner FILE.") from error
    subject.task.engine = choices.engine(flags.engine)
    if flags.environment:
        mark = LANGUAGES[subject.task.language].WORKSPACE.ENVIRONMENT_FILE
        if mark is None:
            raise InputError(f"--environment does not apply to {subject.task.language}")
        if not (flags.environment / mark).is_file():
            raise InputError(f"{flags.environment} is no virtual environment: it lacks {mark}")
        subject.task.environment = str(flags.environment.resolve())
    return Outcome(top / subject.root, subject)


def _write(path: Path, text: str) -> None:
    if path == _STDOUT:
        sys.stdout.buffer.write(text.encode())
    else:
        path.write_bytes(text.encode())
