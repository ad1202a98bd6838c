"""Takes a solution through fitting, compiling, linking and one of the four checks."""

import dataclasses
import posixpath
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from assay_languages.errors import InputError
from assay_languages.execution import Execution
from assay_languages.go import fitting, harness
from assay_languages.go.cases import Rewritten, rewrite
from assay_languages.go.compiler import Compiler, Setting, Unit
from assay_languages.go.runner import Suite, run_suite
from assay_languages.go.sources import BuildError, Source
from assay_languages.go.stopwatch import GoStopwatch
from assay_languages.go.streams import run_streams
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.review import Review
from assay_languages.sandbox import folders
from assay_languages.stopwatch import UntimedError
from assay_proto.v1.result_pb2 import OUTCOME_FAILED, Diagnostic, Finding, TestResult
from assay_proto.v1.task_pb2 import Limits, Task

if TYPE_CHECKING:
    from assay_languages.go.driver import GoDriver

_ONLY_ABOUT_TESTS = ("test-name", "vet/tests", "vet/testinggoroutine", "staticcheck/SA3001")
_WITHOUT_GENERICS = re.compile(r"go1\.(\d|1[0-7])")
# testify's wording, and the two that are usual without it.
_SHOWN_VALUES = [
    re.compile(r"expected: (?P<expected>.*)\n\s*actual  : (?P<actual>.*)"),
    re.compile(r"(?i)(?:\bgot:?| =) (?P<actual>.+?)[,;]? (?:want|expected):? (?P<expected>.+)"),
    re.compile(r"(?i)\b(?:want|expected):? (?P<expected>.+?)[,;]? (?:but )?got:? (?P<actual>.+)"),
]


def files_beside_solution(task: Task) -> dict[str, bytes]:
    """Those that are built as they are."""
    if not task.source_path.endswith(".go") or task.source_path.endswith("_test.go"):
        raise InputError(f"source_path {task.source_path!r} must end in .go, and not in _test.go")
    files = {path: task.files[path] for path in sorted(task.files) if path != task.source_path}
    if task.WhichOneof("check"):
        return {p: files[p] for p in files if p != task.test_path and not p.endswith("_test.go")}
    return files


class GoSolution:
    def __init__(
        self, driver: "GoDriver", task: Task, setting: Setting, close: Callable[[], None]
    ) -> None:
        """The `test_path` of `setting` is the solution's path."""
        self.close = close
        self._driver = driver
        self._task = task
        self._setting = setting
        self._check = task.WhichOneof("check")
        self._prelude = fitting.Prelude.read(task.prelude)
        self._arguments = harness.arguments_of(task.calls.cases) if self._check == "calls" else b""
        self._harness_path = f"{task.source_path.removesuffix('.go')}_test.go"
        self._program = b""
        self._split: Rewritten | None = None
        self._program_source: Source | None = None
        if self._check == "program":
            self._read_program()
        self._test_files = [] if self._check else self._find_test_files()

    async def run(self, code: str, limits: Limits) -> Execution:
        with self._driver.scratch() as folder:
            try:
                execution = await self._run_checks(code, limits, folder)
            except BuildError as error:
                return Execution(compiled=False, diagnostics=error.diagnostics)
            except CompilerLimitError as error:
                return error.execution(self._task.source_path)
        if self._split and self._split.is_idle:
            return Execution()
        for test in execution.tests:
            _read_values(test.result)
        return execution

    @asynccontextmanager
    async def stopwatch(self, code: str) -> AsyncIterator[GoStopwatch]:
        async with AsyncExitStack() as stack:
            try:
                [unit], _ = await self._compile(code, stack.enter_context(self._driver.scratch()))
                # In a shared binary, the place of its code would depend on who else was waiting.
                alone = dataclasses.replace(unit, kin=None)
                suite = await stack.enter_async_context(self._linked(alone, code))
            except (BuildError, CompilerLimitError):
                raise UntimedError("does not compile") from None
            yield GoStopwatch(self._driver.site, self._driver.pool, suite)

    async def lint(self, code: str) -> list[Finding]:
        with self._driver.scratch() as folder:
            text = await self._for_linters(code, folder)
            findings = await self._driver.linters.lint(self._setting, text.decode(), folder)
        return [*filter(_applies_to(code), findings)]

    async def review(self, code: str) -> Review:
        with self._driver.scratch() as folder:
            text = await self._for_linters(code, folder)
            if not fitting.PACKAGE_LINE.match(text):
                text = fitting.with_package(text, "main")
            review = await self._driver.linters.review(self._setting, text.decode(), folder, code)
        return review.only(_applies_to(code))

    async def _run_checks(self, code: str, limits: Limits, folder: Path) -> Execution:
        runs: list[Execution] = []
        units, told_apart = await self._compile(code, folder)
        for unit in units:
            runs.append(await self._link_and_run(unit, code, limits))
            runs[-1].cases_told_apart &= told_apart
            if runs[-1].stops:
                break
        return joined(runs)

    async def _for_linters(self, code: str, folder: Path) -> bytes:
        try:
            async with self._driver.pool.take() as worker:
                text, read = await self._read(code, worker, folder)
            return self._fit(code, text, read, folder)[0]
        except (BuildError, CompilerLimitError):  # The linters will say what they can.
            return code.encode()

    def _read_program(self) -> None:
        task = self._task
        if task.program.appended:
            text = fitting.with_package(f"{task.program.appended}\n".encode(), "main")
        else:
            text = task.files[task.test_path]
            self._harness_path = (
                task.test_path.removesuffix(".go").removesuffix("_test") + "_test.go"
            )
        generics = not _WITHOUT_GENERICS.fullmatch(self._setting.module.libraries.language)
        self._program, self._split = text, rewrite(text, generics=generics)

    def _find_test_files(self) -> list[list[Source]]:
        """By folder."""
        wanted, found = self._task.test_path, defaultdict(list)
        for package, sources in self._setting.module.sources.items():
            for source in sources:
                hidden = any(
                    part.startswith(("_", ".")) or part in ("testdata", "vendor")
                    for part in source.path.split("/")
                )
                if source.is_test and (source.path == wanted if wanted else not hidden):
                    found[package].append(source)
        if not found:
            raise InputError("the task has no _test.go file in the solution's module")
        return list(found.values())

    async def _read(self, code: str, worker: Worker, folder: Path) -> tuple[bytes, Source]:
        """The solution in the package that the task wants. The first call reads the program too."""
        path, text = self._task.source_path, code.encode()
        if self._prelude.package:
            text = fitting.with_package(text, self._prelude.package)
        elif self._check == "calls" and not fitting.PACKAGE_LINE.match(text):
            module = self._setting.module
            beside = (each.package for each in module.sources.get(module.package_of(path), ()))
            text = fitting.with_package(text, next(filter(None, beside), "main"))
        files = {path: text + self._prelude.declarations}
        if self._program and not self._program_source:
            files[self._harness_path] = self._program
        folders.write_files(folder, files)
        paths, cgo = [folder / each for each in files], self._setting.module.cgo
        facts, *others = await worker.inspect(paths, outline=True, cgo=cgo)
        if others:
            self._program_source = Source(self._harness_path, folder, others[0])
        return files[path], Source(path, folder, facts)

    def _fit(self, code: str, text: bytes, read: Source, folder: Path) -> tuple[bytes, Source]:
        for source in filter(None, (read, self._program_source)):
            source.raise_problems()
            if not source.package:
                raise BuildError(source.fault("build constraints exclude the file"))
        task, program = self._task, self._program_source
        dropped, shared = [], program.free if program and task.program.appended else frozenset()
        # A completion that brings a second main does not build under a benchmark's own harness.
        completes = task.prompt and code.startswith(task.prompt)
        if program and not (completes and "main" in program.declares):
            dropped = fitting.own_checks(read, program, task.entry_point)
        text, facts = fitting.fit(text, read, self._prelude, dropped, shared)
        return text, Source(read.path, folder, facts)

    async def _compile(self, code: str, folder: Path) -> tuple[list[Unit], bool]:
        """Also gives whether the cases are told apart."""
        async with self._driver.linker.worker_to_compile() as worker:
            text, read = await self._read(code, worker, folder)
            fitted, solution = self._fit(code, text, read, folder)
            if fitted != text:
                folders.write_files(folder, {solution.path: fitted})
            if not (split := self._split):
                return await self._build(solution, b"", worker, folder), True
            try:
                return await self._build(solution, split.text, worker, folder), split.told_apart
            except BuildError as error:
                if not all(map(self._may_come_of_splitting, error.diagnostics)):
                    raise
            whole = rewrite(self._program, generics=False, split=False)
            return await self._build(solution, whole.text, worker, folder), False

    def _may_come_of_splitting(self, fault: Diagnostic) -> bool:
        owed = self._program_source.free if self._program_source else ()
        is_missing = fault.message.removeprefix("undefined: ") in owed
        return fault.path == self._harness_path and not is_missing

    async def _build(
        self, solution: Source, program: bytes, worker: Worker, folder: Path
    ) -> list[Unit]:
        groups = self._test_files or [[self._harness(solution, program, folder)]]
        module = self._setting.module.with_solution(solution)
        self._refuse_meddling(solution, groups[0])
        units = []
        for group in groups:
            setting = dataclasses.replace(self._setting, module=module, test_path=group[0].path)
            units.append(await Compiler(setting, worker, folder).build(*group))
        return units

    def _refuse_meddling(self, solution: Source, suites: Sequence[Source]) -> None:
        module = self._setting.module
        beside = [*module.sources.get(module.package_of(solution.path), ()), *suites]
        checks = {each for each in beside if each.is_test and each.package == solution.package}
        # A test file has its own imports, and the compiler refuses a clash with those.
        borrows = self._check == "program"
        packages = _package_names(self._setting.standard.names) if borrows else set()
        fitting.refuse_meddling(solution, checks, self._task.entry_point, packages)

    def _harness(self, solution: Source, text: bytes, folder: Path) -> Source:
        path, program = self._harness_path, self._program_source
        if self._check == "calls":
            module = self._setting.module
            beside = module.plain_sources(module.package_of(solution.path))
            return harness.calls_harness(path, folder, solution, beside, self._task.entry_point)
        if not program:
            return harness.streams_harness(path, folder, solution)
        facts = program.facts
        if self._task.program.appended:
            # It is a file of its own, with the imports that it would have had in the solution's.
            offered = {**fitting.imports_of(solution), **self._prelude.imports}
            needed = (offered.keys() & program.free) - fitting.imports_of(program).keys()
            text = fitting.with_package(text, solution.package)
            facts = facts | {"package": solution.package}
            text, facts = fitting.with_imports(text, facts, {n: offered[n] for n in needed})
        return harness.program_harness(path, folder, text, facts)

    async def _link_and_run(self, unit: Unit, code: str, limits: Limits) -> Execution:
        async with self._linked(unit, code) as suite, self._driver.pool.take() as worker:
            if self._check == "streams":
                inputs = (case.input for case in self._task.streams.cases)
                return await run_streams(worker, suite, inputs, limits)
            return await run_suite(worker, suite, limits)

    @asynccontextmanager
    async def _linked(self, unit: Unit, code: str) -> AsyncIterator[Suite]:
        if not unit.suites:
            raise BuildError(Diagnostic(message="build constraints exclude the tests"))
        path = next(iter(unit.suites)).path
        traced = f"{dataclasses.replace(self._setting, test_path=path).top}/{path}"
        files: Mapping[str, bytes] = {}
        if unit.sees_files:
            files = {**self._setting.module.files, self._task.source_path: code.encode()}
        mode = "program" if self._check == "streams" else "solution"
        async with self._driver.linker.linked(unit) as (binary, number):
            yield Suite(binary, number, unit.tests, path, traced, files, 0, mode, self._arguments)


def joined(runs: Sequence[Execution]) -> Execution:
    """The runs of several folders, of which only the last can have been stopped."""
    tests = [test for run in runs for test in run.tests]
    return dataclasses.replace(runs[0], tests=tests, stops=runs[-1].stops, killed=runs[-1].killed)


def _applies_to(code: str) -> Callable[[Finding], bool]:
    """The prelude's declarations come after the solution's last line."""
    lines = code.count("\n") + 1
    return lambda finding: finding.rule not in _ONLY_ABOUT_TESTS and finding.line <= lines


@cache
def _package_names(paths: frozenset[str]) -> set[str]:
    return {posixpath.basename(path) for path in paths if "internal" not in path}


def _read_values(result: TestResult) -> None:
    """Takes the expected and actual values from a failure's message, if nothing else gave them."""
    if result.outcome == OUTCOME_FAILED and not result.HasField("actual"):
        for pattern in _SHOWN_VALUES:
            if shown := pattern.search(result.message):
                result.expected, result.actual = shown["expected"], shown["actual"]
                return
