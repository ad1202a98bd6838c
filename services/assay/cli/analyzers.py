"""Starts analyzers for the commands that have no run to keep a log in."""

from assay.cli.engine_flags import Runtime
from assay.machine import core_count
from assay.orchestrator.analyzers import Analyzer, start_analyzer
from assay_languages.cache import shelf
from assay_languages.limits import with_defaults


def own_analyzer(command: str, language: str, *, sandbox: bool, runtime: Runtime) -> Analyzer:
    log = shelf("logs") / f"{command}-{language}.log"
    log.unlink(missing_ok=True)
    if runtime == Runtime.DOCKER:
        from assay.containers.launcher import start_container

        return start_container(
            language, jobs=core_count(), sandbox=sandbox, log=log, limits=with_defaults()
        )
    return start_analyzer(language, jobs=core_count(), sandbox=sandbox, log=log)
