"""Loads a solution and its rewritten tests, and keeps the first from changing the second."""

import builtins
import contextlib
import importlib
import marshal
import os
import re
import sys
import unittest
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any
from unittest import mock

import pytest

from assay_languages.python.worker import source
from assay_languages.python.worker.channel import Send
from assay_languages.python.worker.syntax import NOT_COMPILED, diagnostic_of
from assay_languages.python.worker.tampering import Watch

# This module's functions keep the real built-ins, whatever a solution rebinds.
globals()["__builtins__"] = dict(vars(builtins))

_UNITTEST = (
    *(unittest, unittest.case, unittest.TestCase, unittest.TestResult, unittest.TextTestResult),
    *(unittest.TestSuite, unittest.BaseTestSuite, unittest.TestLoader, unittest.TextTestRunner),
    *(unittest.TestProgram, unittest.case._Outcome, unittest.case._AssertRaisesContext),  # type: ignore[attr-defined]
)
_WAYS_TO_MOCK = re.compile(rb"unittest|\bANY\b|Mock\b|import +mock\b")
_PYTEST = (pytest, pytest.RaisesExc, *type(pytest.approx(0)).__mro__[:-1])


class Solution:
    def __init__(self, folder: str, job: dict[str, Any], send: Send, *, has_runner: bool) -> None:
        """Ends the process if the solution does not compile."""
        self.file = os.path.join(folder, job["source_path"])
        self._job = job
        with open(self.file, "rb") as file:
            text = file.read()
        try:
            self._code = compile(text, self.file, "exec", dont_inherit=True)
        except NOT_COMPILED as error:
            send("diagnostic", **diagnostic_of(error, job["source_path"]))
            send("done")
            os._exit(0)
        self.prelude = _unpacked(job["prelude"])
        packed = {os.path.join(folder, path): code for path, code in job["tests"].items()}
        self.tests = {path: source.filed_under(path, _unpacked(packed[path])) for path in packed}
        self.trusted_files = {os.path.join(folder, path) for path in job["modules"]}
        self.trusted_files.update(self.tests)
        # Unless it may reach that module, any wildcard from there is one that the tests made.
        if not (b"mock" in text and _WAYS_TO_MOCK.search(text)):
            self.trusted_files.add(mock.__file__)
        self._has_runner = has_runner
        self.tests_watch = Watch(self.file)
        self._modules_watch = Watch(self.file)
        self._runner_watch = Watch(self.file)

    def serve_imports(self) -> None:
        """Tests come from memory, whatever becomes of their files, and the solution by `load`."""
        source.substitute(self.tests)
        execute = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if os.path.realpath(loader.path) == self.file:
                # `exec` would hand on this module's copy, which no patch by the tests reaches.
                vars(module)["__builtins__"] = vars(builtins)
                exec(self.prelude, vars(module))
                self.load(module)
            else:
                execute(loader, module)

        SourceFileLoader.exec_module = exec_module  # type: ignore[assignment,method-assign]

    def load(self, module: ModuleType, given: dict[str, Any] | None = None) -> None:
        """Runs its top level, and undoes what that did to anything on which the tests rely."""
        self._watch_modules(given or {})
        # Those that are importing it at this moment.
        importers = [(vars(each), set(vars(each))) for each in self._test_modules()]
        try:
            exec(self._code, vars(module))
        finally:
            self._modules_watch.undo()
            self._runner_watch.undo()
            for members, names in importers:
                for added in members.keys() - names:
                    del members[added]
        if self._job["exports"] is not None:
            # `import *` must bring no tests, fixtures or new meanings for the tests' other names.
            vars(module)["__all__"] = sorted(vars(module).keys() & self._job["exports"])

    def watch_test_modules(self) -> None:
        for module in self._test_modules():
            self.watch_tests(module)

    def watch_tests(self, module: ModuleType) -> None:
        """Called once it has defined its tests."""
        self.tests_watch.add(module, [*self._job["builtins"], "@case", "@seen", "@screen"])
        self.tests_watch.add_callables(module, self._job["definitions"])
        for part in list(vars(module).values()):
            if isinstance(part, type) and part.__module__ == module.__name__:
                inherited = [name for name in dir(part) if name.startswith(("assert", "fail"))]
                self.tests_watch.add_callables(part)
                self.tests_watch.add(part, [*inherited, "run"])

    def undo_tampering(self) -> str | None:
        """Names something that the solution has replaced since it was loaded."""
        patches = self._job["patches"]
        in_modules = self._modules_watch.undo(tests_patch=patches)
        in_tests = self.tests_watch.undo(tests_patch=patches)
        return self._runner_watch.undo() or in_modules or in_tests

    def _watch_modules(self, given: dict[str, Any]) -> None:
        for name in self._job["imports"]:
            if name.partition(".")[0] not in self._job["top_level_names"]:
                with contextlib.suppress(Exception):  # The tests will meet it themselves.
                    importlib.import_module(name)
        names = {value.__name__ for value in given.values() if isinstance(value, ModuleType)}
        names.update(name for name in self._job["imports"] if _file_of(name) != self.file)
        self._modules_watch = Watch(self.file)
        self._modules_watch.add_callables(builtins)
        self._modules_watch.add_modules(names, self._job["attributes"])
        for module in self._test_modules():
            self._modules_watch.add_callables(module, self._job["definitions"])
        self._runner_watch = Watch(self.file)
        if self._has_runner:
            for owner in (*_UNITTEST, *_PYTEST):
                self._runner_watch.add_callables(owner)
            self._runner_watch.add(unittest.TestCase, ["__getattribute__"])

    def _test_modules(self) -> list[ModuleType]:
        if self._job["appended"]:
            return []
        stems = {os.path.basename(file).removesuffix(".py") for file in self.tests} | {"__main__"}
        names = [name for name in sys.modules if name.rpartition(".")[2] in stems]
        return [sys.modules[name] for name in names if _file_of(name) in self.tests]


def _file_of(module: str) -> str | None:
    return getattr(sys.modules.get(module), "__file__", None)


def _unpacked(code: str) -> CodeType:
    unpacked: CodeType = marshal.loads(bytes.fromhex(code))
    return unpacked
