"""Calls pytest's own `main`, and learns by its hooks how that went."""

import contextlib
import os
import sys
from collections.abc import Generator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

import pytest
from coverage import Coverage

from assay_languages.python.worker import imports, options
from assay_languages.python.worker.channel import Probes, Send
from assay_languages.python.worker.faults import describe
from assay_languages.python.worker.guard import Guard
from assay_languages.python.worker.raised import Fault
from assay_languages.python.worker.reporter import Reporter
from assay_languages.python.worker.syntax import syntax_fault

if TYPE_CHECKING:
    from assay_languages.python.worker.checks import Shown


class StockSession(Reporter):
    def __init__(self, job: dict[str, Any], send: Send, tracer: Coverage) -> None:
        super().__init__()
        self._job, self._tracer = job, tracer
        self._folder = os.getcwd()
        self._source_file = os.path.abspath(job["source_path"])
        self._entries = [*map(os.path.abspath, job["entries"])]
        self._fault: Fault | None = None
        options.set_streams()
        self.begin(self._entries[0], send, Probes(0, descriptor=-1))

    def run(self) -> NoReturn:
        job = self._job
        if diagnostic := syntax_fault(Path(job["answer_path"]).read_bytes(), job["answer_path"]):
            self._send("diagnostic", **diagnostic)
            super().halt(None)
        sys.argv = ["pytest", *job["entries"]]
        imports.add_task(self._folder, job)
        options.rewrite_no_asserts_in(job["libraries"])
        if job["prelude"]:
            _precede(self._source_file, job["prelude"])
        self._tracer.start()
        try:
            ini = options.ini_options(self._folder, job["ini_files"])
            pytest.main([*options.OPTIONS, *ini, *self._entries], [self, options.Overrides()])
        except BaseException as error:
            self._note(error)
        self.halt(self.collection_fault or self._fault)

    def halt(self, fault: Fault | None) -> NoReturn:
        with contextlib.suppress(Exception):  # A test may have broken what coverage.py needs.
            self._tracer.stop()
            self._send("arcs", arcs=self._tracer.get_data().arcs(self._source_file) or [])
        super().halt(fault)

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, object, object]:
        """`main` would turn an error here into no more than an exit code."""
        try:
            return (yield)
        except BaseException as error:
            self._note(error)
            raise

    pytest_cmdline_main = pytest_cmdline_parse

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._note(excinfo.value)

    pytest_keyboard_interrupt = pytest_internalerror

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        guard = Guard()
        task_files = [os.path.join(self._folder, path) for path in self._job["modules"]]
        guard.trust(task_files, [sys.prefix, *self._job["libraries"]])
        self.defend(guard)

    def _note(self, error: BaseException) -> None:
        self._fault = self._fault or self._explain(error, self._entries[0])[0]

    def _explain(self, error: BaseException, test_file: str) -> tuple[Fault, "Shown"]:
        fault = describe(error, test_file)
        is_solution = self._job["answer_path"] == self._job["source_path"]
        # A solution's own assert is no check of the tests.
        if is_solution and fault.status == "failed" and describe(error, self._source_file).line:
            fault = fault._replace(status="runtime_error")
        return fault, {}


def _precede(file: str, prelude: str) -> None:
    """The file stays as it is, so that its lines keep their numbers."""
    execute = SourceFileLoader.exec_module

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        if os.path.realpath(loader.path) == file:
            exec(compile(prelude, "<prelude>", "exec", dont_inherit=True), vars(module))
        execute(loader, module)

    SourceFileLoader.exec_module = exec_module  # type: ignore[assignment,method-assign]
