"""Runs one answer, in a confined child of the zygote."""

import linecache
import os
import shutil
import sys
from typing import Any, NoReturn

import pytest

from assay_languages.python.worker import imports, options, shortcuts, source
from assay_languages.python.worker import session as sessions
from assay_languages.python.worker.channel import Probes, Send
from assay_languages.python.worker.faults import describe
from assay_languages.python.worker.guard import Guard
from assay_languages.python.worker.raised import Fault
from assay_languages.python.worker.reporter import Reporter
from assay_languages.python.worker.syntax import syntax_fault


class Runner:
    """All that can be made ready before any task or answer is known."""

    def __init__(self, folder: str) -> None:
        options.set_streams()
        shortcuts.take()
        _rehearse(folder)
        self._folder = folder
        self._blank_config = sessions.blank_config()
        self._guard = Guard()
        self._reporter = Reporter()
        self.session = sessions.start_default(folder, self._reporter)

    def run(self, job: dict[str, Any], send: Send) -> NoReturn:
        answer_file = os.path.join(self._folder, job["test_path"])
        # Read before it runs, since it can rewrite itself.
        with open(answer_file, "rb") as file:
            answer = file.read()
        probes = Probes(job["probe_count"])
        source_file = os.path.join(self._folder, job["source_path"])
        source.substitute_probed(source_file, job["compiled_source"], probes)
        reporter = self.reporter_for(job)
        reporter.begin(answer_file, send, probes)
        fault: Fault | None
        try:
            self._run_pytest(job, answer_file, reporter)
            fault = reporter.collection_fault
        except BaseException as error:
            fault = describe(error, answer_file)
        # Looked for only now, which spares the answers that do compile a second compilation.
        if fault and (diagnostic := syntax_fault(answer, job["test_path"])):
            send("diagnostic", **diagnostic)
            fault = None
        reporter.halt(fault)

    def reporter_for(self, job: dict[str, Any]) -> Reporter:
        return Reporter() if job["configured"] else self._reporter

    def enter(self, job: dict[str, Any], answer_file: str, reporter: Reporter) -> pytest.Session:
        """The task's session, ready to collect the answer."""
        session = self.session
        if job["configured"]:
            session.config._ensure_unconfigure()
        sys.argv[1:] = [job["test_path"]]
        os.environ["PYTEST_VERSION"] = pytest.__version__
        enter_task(self._folder, job)
        if job["configured"]:
            arguments = [*options.ini_options(self._folder, job["ini_files"]), answer_file]
            session = sessions.start_configured(self._blank_config, arguments, reporter)
            self._guard.accept_patches()
        task_files = [os.path.join(self._folder, path) for path in job["modules"]]
        self._guard.trust(task_files, [sys.prefix, *job["libraries"]])
        reporter.defend(self._guard)
        return session

    def _run_pytest(self, job: dict[str, Any], answer_file: str, reporter: Reporter) -> None:
        session = self.enter(job, answer_file, reporter)
        sessions.run(session, [answer_file], reporter)
        if job["configured"]:
            session.config.hook.pytest_sessionfinish(session=session, exitstatus=session.exitstatus)


def enter_task(folder: str, job: dict[str, Any]) -> None:
    """Makes the task's modules and libraries importable."""
    imports.add_libraries(job)
    imports.add_task(folder, job)
    options.rewrite_no_asserts_in(job["libraries"])


def _rehearse(folder: str) -> None:
    """Runs a few tests of our own, and leaves only warm caches of them."""
    import_path = sys.path.copy()
    file = shutil.copy(os.path.join(os.path.dirname(__file__), "rehearsal.py"), folder)
    reporter = Reporter()
    reporter.begin(file, lambda event, **fields: None, Probes(1, descriptor=-1))
    session = sessions.start_default(folder, reporter)
    sessions.run(session, [file], reporter)
    session.config._ensure_unconfigure()
    del sys.modules["rehearsal"]
    sys.path[:] = import_path
    sys.path_importer_cache.pop(folder)
    linecache.clearcache()
