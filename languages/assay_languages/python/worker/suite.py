"""Runs a task's test files under pytest, against a solution."""

import builtins
import os
from typing import Any, NoReturn

from assay_languages.python.worker import session as sessions
from assay_languages.python.worker.answer import Runner
from assay_languages.python.worker.channel import Probes, Send
from assay_languages.python.worker.checks import Checks
from assay_languages.python.worker.raised import Fault
from assay_languages.python.worker.solution import Solution


def run_suite(runner: Runner, folder: str, job: dict[str, Any], send: Send) -> NoReturn:
    solution = Solution(folder, job, send, has_runner=True)
    checks = Checks(solution)
    vars(builtins).update(checks.hooks())
    checks.screen_unittest()
    solution.serve_imports()
    files = [os.path.join(folder, path) for path in job["entries"]]
    reporter = runner.reporter_for(job)
    reporter.begin(files[0], send, Probes(0, descriptor=-1))
    reporter.judge_solution(checks)
    fault: Fault | None
    try:
        sessions.run(runner.enter(job, files[0], reporter), files, reporter)
        fault = reporter.collection_fault
    except BaseException as error:
        fault, _ = checks.explain(error, files[0])
    reporter.halt(fault)
