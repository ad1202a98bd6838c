"""Starts analyzers for the commands that have no run to keep a log in."""

import os

from assay.orchestrator.analyzers import Analyzer, start_analyzer
from assay_languages.cache import shelf


def own_analyzer(command: str, language: str, *, sandbox: bool) -> Analyzer:
    log = shelf("logs") / f"{command}-{language}.log"
    log.unlink(missing_ok=True)
    return start_analyzer(language, jobs=len(os.sched_getaffinity(0)), sandbox=sandbox, log=log)
