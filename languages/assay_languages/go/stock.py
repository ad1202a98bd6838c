"""The stock engine: `go test -c` builds the tests, and the binary runs as `go test` runs it."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from assay_languages.errors import InputError
from assay_languages.execution import Execution
from assay_languages.go.compiler import Setting, refuse_links_to_worker
from assay_languages.go.cover import native_coverage
from assay_languages.go.gocommand import GoCommand
from assay_languages.go.runner import Suite, run_suite
from assay_languages.go.solution import GoSolution, joined
from assay_languages.go.sources import BuildError, Source
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.review import Review
from assay_languages.sandbox import folders
from assay_proto.v1.result_pb2 import Diagnostic, Finding
from assay_proto.v1.task_pb2 import Limits, Task

if TYPE_CHECKING:
    from assay_languages.go.driver import GoDriver


class _Folder:
    """The tests in the folder of `test_path`."""

    def __init__(self, driver: "GoDriver", setting: Setting, covered: str = "") -> None:
        """`covered` is the file to measure."""
        self._driver = driver
        self._setting = setting
        self._module = setting.module
        self._covered = covered
        self._package = self._module.package_of(setting.test_path)
        self._beside = self._module.sources.get(self._package, [])
        self._go = GoCommand(driver.go, driver.build_caches, setting)

    async def check(self) -> None:
        """Raises InputError unless the task's own packages compile."""
        own = {self._package, self._module.package_of(self._covered)}
        own = {name for name in own if self._module.plain_sources(name)}
        await self._go.stock(own)
        with self._driver.scratch() as folder:
            async with self._driver.pool.take() as worker:
                await self._go.compile_task(worker, own, folder)

    async def run(
        self, answer: Source, text: bytes, suites: Sequence[Source], limits: Limits
    ) -> Execution:
        """Runs the tests in `suites`. Raises BuildError or CompilerLimitError."""
        refuse_links_to_worker(answer)
        imports = {each["text"] for source in (answer, *self._beside) for each in source.imports}
        unbuilt = await self._go.stock(imports) - {self._package}
        files = {answer.path: text}
        covered = self._covered and self._module.package_of(self._covered)
        with self._driver.scratch() as folder:
            async with self._driver.pool.take() as worker:
                with suppress(InputError):  # The build says so again, if it matters.
                    await self._go.compile_task(worker, unbuilt, folder)
                try:
                    binary = await self._go.build_tests(worker, files, covered, folder)
                except BuildError as error:
                    raise _placed(error, answer) from None
                return await self._run_binary(worker, binary, files, suites, limits)

    async def _run_binary(
        self,
        worker: Worker,
        binary: Path,
        answer: Mapping[str, bytes],
        suites: Sequence[Source],
        limits: Limits,
    ) -> Execution:
        path, profile = self._setting.test_path, worker.running.temporary / "cover.out"
        tests = [name for source in suites for name in source.tests]
        others = {name for source in self._beside for name in source.tests} - set(tests)
        suite = Suite(
            binary,
            0,
            tests,
            path,
            f"{self._setting.top}/{path}",
            {**self._module.files, **answer},
            0,
            mode="" if self._covered else "solution",
            flags=[f"-test.coverprofile={profile}"] if self._covered else [],
        )
        execution = await run_suite(worker, suite, limits, stock=True, left_out=others)
        if self._covered and not execution.stops:
            name = f"{self._module.package_of(self._covered)}/{Path(self._covered).name}"
            lines = self._module.files[self._covered].count(b"\n") + 1
            execution.native_coverage = native_coverage(profile, name, lines)
        return execution


def _placed(error: BuildError, answer: Source) -> BuildError:
    """Under -cover, the go command does not say where a refused import is."""
    for each in error.diagnostics:
        if not each.path:
            words = {word.strip('":;') for word in each.message.split()}
            place = next((i for i in answer.imports if i["text"] in words), None)
            each.CopyFrom(answer.fault(each.message, place))
    return error


class StockTests:
    def __init__(
        self, driver: "GoDriver", task: Task, setting: Setting, close: Callable[[], None]
    ) -> None:
        self.close = close
        self._driver = driver
        self._setting = setting
        self._folder = _Folder(driver, setting, task.source_path)
        self.check = self._folder.check

    async def run(self, code: str, limits: Limits) -> Execution:
        path, text = self._setting.test_path, code.encode()
        with self._driver.scratch() as folder:
            try:
                folders.write_files(folder, {path: text})
                async with self._driver.pool.take() as worker:
                    [facts] = await worker.inspect([folder / path], cgo=self._setting.module.cgo)
                answer = Source(path, folder, facts)
                return (
                    await self._folder.run(answer, text, [answer], limits) if facts else Execution()
                )
            except BuildError as error:
                return Execution(compiled=False, diagnostics=error.diagnostics)
            except CompilerLimitError as error:
                return error.execution(path)

    async def lint(self, code: str) -> list[Finding]:
        with self._driver.scratch() as folder:
            return await self._driver.linters.lint(self._setting, code, folder)

    async def review(self, code: str) -> Review:
        with self._driver.scratch() as folder:
            return await self._driver.linters.review(self._setting, code, folder, written=code)


class StockSolution(GoSolution):
    """A solution that is checked by test files. It is fitted and vetted as on the warm path."""

    def __init__(
        self, driver: "GoDriver", task: Task, setting: Setting, close: Callable[[], None]
    ) -> None:
        super().__init__(driver, task, setting, close)
        self._folders = [
            _Folder(driver, dataclasses.replace(setting, test_path=group[0].path))
            for group in self._test_files
        ]

    async def _run_checks(self, code: str, limits: Limits, folder: Path) -> Execution:
        async with self._driver.pool.take() as worker:
            text, read = await self._read(code, worker, folder)
        text, solution = self._fit(code, text, read, folder)
        self._refuse_meddling(solution, self._test_files[0])
        runs: list[Execution] = []
        for tests, group in zip(self._folders, self._test_files, strict=True):
            if not any(source.facts for source in group):
                raise BuildError(Diagnostic(message="build constraints exclude the tests"))
            runs.append(await tests.run(solution, text, group, limits))
            if runs[-1].stops:
                break
        return joined(runs)
