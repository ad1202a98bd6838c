"""Runs the checks of `assay doctor`, and prints each part as it finishes."""

import asyncio
from collections.abc import Sequence

import structlog
from rich.console import Console
from rich.text import Text

from assay.doctor import Check, try_limits
from assay.escaping import printable
from assay.orchestrator.analyzers import start_analyzer
from assay_languages import settings
from assay_languages.cache import shelf
from assay_languages.errors import AssayError
from assay_languages.language import Language
from assay_languages.registry import LANGUAGES, language_named
from assay_languages.sandbox.guards import try_guards
from assay_languages.sandbox.site import open_site
from assay_languages.sandbox.warden import landlock
from assay_proto.v1 import analyzer_pb2 as pb

_RINGS = {
    pb.CONFINEMENT_BOTH_RINGS: "bubblewrap, seccomp and Landlock ABI {}",
    pb.CONFINEMENT_INNER_RING: "seccomp and Landlock ABI {}, without namespaces",
    pb.CONFINEMENT_NONE: "switched off",
}

Section = tuple[str, list[Check]]


def run_checkup(names: Sequence[str], *, sandbox: bool) -> bool:
    """Whether everything holds."""
    languages = [*map(language_named, names)] or [*LANGUAGES.values()]
    console = Console(highlight=False, markup=False, soft_wrap=True)
    structlog.configure(processors=[structlog.dev.ConsoleRenderer(colors=False, pad_event_to=0)])
    kind = "this machine's" if settings.uses_system_toolchains() else "pinned"
    console.print(f"Cache: {settings.cache_folder()}\nToolchains: {kind}")
    holds = True
    for language in (None, *languages):
        title = language.NAME if language else "sandbox"
        with console.status(f"Checking {title}"):
            try:
                work = _language(language, sandbox) if language else _sandbox(sandbox)
                about, checks = asyncio.run(work)
            except AssayError as error:
                about, checks = "not available", [Check("starts", False, str(error))]
        console.print(Text.assemble("\n", (title, "bold"), f": {about}"))
        for check in checks:
            mark = ("  ok     ", "green") if check.holds else ("  FAILS  ", "bold red")
            evidence = check.evidence and f": {printable(check.evidence)}"
            console.print(Text.assemble(mark, check.name, (evidence, "dim")))
            holds &= check.holds
    return holds


async def _sandbox(confined: bool) -> Section:
    async with open_site(1, confined=confined) as site:
        guards = await try_guards(site)
    checks = [Check(f"a sample cannot {name}", held) for name, held in guards.items()]
    return _RINGS[site.confinement].format(landlock.version()), checks


async def _language(language: Language, sandbox: bool) -> Section:
    log = shelf("logs") / f"doctor-{language.NAME}.log"
    log.unlink(missing_ok=True)
    async with start_analyzer(language.NAME, jobs=2, sandbox=sandbox, log=log) as analyzer:
        versions = sorted(analyzer.description.tool_versions.items())
        return ", ".join(map(" ".join, versions)), await try_limits(language, analyzer)
