"""Runs a test program against a solution, and reports each of its checks as a test."""

import builtins
import os
import sys
import unittest
from collections.abc import Callable
from os import _exit
from types import FrameType, ModuleType
from typing import Any, NoReturn

from assay_languages.python.worker import stack
from assay_languages.python.worker.answer import enter_task
from assay_languages.python.worker.channel import Send, flush
from assay_languages.python.worker.checks import Case, Checks
from assay_languages.python.worker.namespaces import Main, Scope
from assay_languages.python.worker.raised import Fault
from assay_languages.python.worker.solution import Solution

# This module's functions keep the real built-ins, whatever a solution rebinds.
globals()["__builtins__"] = dict(vars(builtins))

_MAX_CASES = 2000
_WHOLE = "the program"


class Program(Checks):
    def __init__(self, folder: str, job: dict[str, Any], send: Send) -> None:
        # The prelude, or even the solution, may have done the importing.
        words = {name.partition(".")[0] for name in (*job["imports"], *job["read"])}
        self._uses_unittest = not words.isdisjoint({"unittest", "TestCase"})
        has_runner = self._uses_unittest or "pytest" in words
        super().__init__(Solution(folder, job, send, has_runner=has_runner))
        self._folder = folder
        self._job = job
        self._send = send
        self._file = os.path.join(folder, job["entries"][0])
        self._streams = (sys.stdout, sys.stderr)
        self._scope = Scope(job["patched_builtins"])
        self._main = Main(self._scope)
        self._scope.update(self.hooks())
        self._count = 0
        self._has_failure = False
        self._running: Case | unittest.TestCase | None = None
        self._ending: dict[str, Any] = {}

    def run(self) -> NoReturn:
        enter_task(self._folder, self._job)
        sys.argv = [self._file]
        sys.stdin = open(os.devnull)  # noqa: SIM115
        if self._uses_unittest:
            self.screen_unittest()
            self._report_unittest()
        try:
            self._append() if self._job["appended"] else self._stand_beside()
        except BaseException as error:
            fault, _ = self.explain(error, self.solution.file)
            self._halt(fault._replace(line=None, message=f"loading the solution: {fault.message}"))
        self.solution.tests_watch.add(self._main.names, [*self._job["builtins"], *self.hooks()])
        self._main.begin(self._job["variables"])
        sys.modules["__main__"] = self._main.module
        stack.make_room()
        try:
            exec(self.solution.tests[self._file], self._main.names)
            self.require_no_tampering()
        except BaseException as error:
            self._end_by(error)
        if not self._count and self._job["is_one_check"] and not self._has_idle_test_case():
            self._send("lumped")
            self._send("end", test=_WHOLE, outcome="passed")
        self._halt(None)

    def hooks(self) -> dict[str, Callable[..., Any]]:
        return {**super().hooks(), "@share": self._main.share}

    def opened(self, case: Case, frame: FrameType) -> None:
        if case.stands_alone and self._running is None and self._is_called_by_program(frame):
            self._count += 1
            if self._count <= _MAX_CASES:
                self._running = case
                self._send("start", test=f"check {self._count}")
            elif self._count == _MAX_CASES + 1:
                self._send("lumped")

    def closed(self, case: Case, error: BaseException | None) -> bool:
        if case is not self._running:
            return False
        ending = {"outcome": "passed"} if error is None else self._ending_of(error)
        self._send("end", test=f"check {self._count}", **ending)
        self._running = None
        return True

    def _is_called_by_program(self, frame: FrameType) -> bool:
        """What a callback raises is for the solution or a library to catch."""
        while frame.f_back and frame.f_back.f_code.co_filename == self._file:
            frame = frame.f_back
        return frame.f_code is self.solution.tests[self._file]

    def _has_idle_test_case(self) -> bool:
        kinds = (each for each in self._main.names.values() if isinstance(each, type))
        return not self.has_compared and any(
            issubclass(kind, unittest.TestCase) and kind.__module__ == "__main__" for kind in kinds
        )

    def _append(self) -> None:
        """The tests see the solution's names, except those that had a meaning before it ran."""
        module = ModuleType(os.path.basename(self.solution.file).removesuffix(".py"))
        module.__file__ = self._main.names["__file__"] = self.solution.file
        sys.modules[module.__name__] = module
        scope = self._scope
        scope.solution = vars(module)
        given: dict[str, Any] = {"__builtins__": scope, "__name__": module.__name__}
        exec(self.solution.prelude, given)
        given = {name: value for name, value in given.items() if not name.startswith("__")}
        vars(module).update(given, __builtins__=builtins)
        # An answer that repeats one of the prelude's classes makes instances of its own.
        scope.update({name: value for name, value in given.items() if not _is_in(module, value)})
        self.solution.load(module, given)
        for name in vars(module).keys() & self._job["asked_for"]:
            scope.pop(name, None)

    def _stand_beside(self) -> None:
        vars(builtins).update(self.hooks())
        self.solution.serve_imports()
        sys.path.insert(0, os.path.dirname(self._file))
        self._main.names["__file__"] = self._file

    def _ending_of(self, error: BaseException) -> dict[str, Any]:
        fault, shown = self.explain(error, self._file)
        if self._is_own_signal(error, fault):
            fault = fault._replace(status="failed")
        elif fault.status in ("early_exit", "memory_limit"):
            self._halt(fault)
        self._has_failure = True
        outcome = "failed" if fault.status == "failed" else "errored"
        return {"outcome": outcome, "message": fault.message, "line": fault.line, **shown}

    def _is_own_signal(self, error: BaseException, fault: Fault) -> bool:
        """Whether the program raised or exited of its own accord."""
        return fault.line in self._job["signal_lines"] and not self.raised_in_solution(error)

    def _end_by(self, error: BaseException) -> None:
        is_signal = self._is_own_signal(error, self.explain(error, self._file)[0])
        if is_signal and isinstance(error, SystemExit) and (not error.code or self._has_failure):
            return
        ending = self._ending_of(error)
        self._count += 1
        if ending["outcome"] == "failed":
            self._send("lumped")
        self._send("end", test=_WHOLE, **ending)

    def _report_unittest(self) -> None:
        def start(test: unittest.TestCase) -> None:
            if not self._count:
                self.solution.watch_tests(self._main.module)
            self._count += 1
            self._running, self._ending = test, {"outcome": "passed"}
            self._send("start", test=_name_of(test))

        def settle(test: unittest.TestCase, ending: dict[str, Any]) -> None:
            if self._running is None:  # The set-up of a class or a module.
                self._count += 1
                self._send("end", test=_name_of(test), **ending)
            elif self._ending["outcome"] in ("passed", "skipped"):
                self._ending = ending

        def fail(test: unittest.TestCase, *details: Any) -> None:
            if details[-1]:
                settle(test, self._ending_of(details[-1][1]))

        def skip(test: unittest.TestCase, reason: object) -> None:
            settle(test, {"outcome": "skipped", "message": reason if type(reason) is str else ""})

        def stop(test: unittest.TestCase) -> None:
            self._send("end", test=_name_of(test), **self._ending)
            self._running = None

        listeners: dict[str, Callable[..., None]] = {
            "startTest": start,
            "stopTest": stop,
            "addSkip": skip,
            "addExpectedFailure": skip,
            **dict.fromkeys(("addError", "addFailure", "addSubTest"), fail),
        }
        for name, listener in listeners.items():
            method = _after(listener, getattr(unittest.TestResult, name))
            setattr(unittest.TestResult, name, method)

    def _halt(self, fault: Fault | None) -> NoReturn:
        flush(self._streams)
        if fault:
            status = "runtime_error" if fault.status == "failed" else fault.status
            self._send("stop", status=status, reason=fault.message)
        self._send("done")
        _exit(0)


def _after(listener: Callable[..., None], method: Callable[..., None]) -> Callable[..., None]:
    def both(result: unittest.TestResult, *arguments: Any) -> None:
        listener(*arguments)
        method(result, *arguments)

    return both


def _name_of(test: unittest.TestCase) -> str:
    return test.id().removeprefix("__main__.")


def _is_in(module: ModuleType, value: object) -> bool:
    return isinstance(value, type) and value.__module__ == module.__name__
