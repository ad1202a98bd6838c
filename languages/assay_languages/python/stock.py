"""The stock engine: pytest's own `main` under coverage.py, in a new interpreter for each answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assay_languages.errors import InputError
from assay_languages.execution import Execution
from assay_languages.limits import COMPILER_LIMITS, MIB
from assay_languages.python import jobs, libraries
from assay_languages.python.environment import OWN_INTERPRETER, Environment, read_environment
from assay_languages.python.layout import check_collectable, layout_of, test_files_of
from assay_languages.python.libraries import Installed
from assay_languages.review import Review
from assay_languages.sandbox import folders, paths
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.tasks import answer_path, asks_for_tests
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import Count, Coverage, Finding, NativeCoverage
from assay_proto.v1.task_pb2 import Limits, Task

if TYPE_CHECKING:
    from assay_languages.python.driver import PythonDriver

# What starting Python, pytest and coverage.py may use, on top of the answer's limits.
_OWN_SECONDS = 2
_OWN_BYTES = 64 * MIB
# The reporter is written for these.
_OLDEST = {"pytest": (7, 0), "pluggy": (1, 3)}
_NUMBA = re.compile(rb"^[ \t]*+(?:from|import) numba\b", re.MULTILINE)


def why_not_warm(task: Task) -> str | None:
    if asks_for_tests(task) and _NUMBA.search(task.files[task.source_path]):
        return "its source uses numba, which cannot compile probes"
    conftests = (task.files[path] for path in task.files if path.endswith("conftest.py"))
    if any(b"def pytest_cmdline_main" in text for text in conftests):
        return "its conftest.py hooks into pytest's main"
    if not task.environment:
        return None
    environment = read_environment(task.environment)
    if environment.interpreter.name != OWN_INTERPRETER.name:
        return f"its environment has {environment.interpreter.name}"
    version = environment.version_of("pytest")
    if version and not libraries.RUNNER["pytest"].startswith(f"{version[0]}."):
        return f"its environment has pytest {version[0]}"
    return None


async def prepare(driver: "PythonDriver", task: Task) -> "StockPytest":
    entries = [task.test_path] if task.test_path else test_files_of(task)
    if not entries:
        raise InputError("the task has no test file")
    for path in entries:
        check_collectable(path)
    installed = await libraries.installed_for(task)
    if installed.environment:
        _check_runner(installed.environment)
    # Another Python may know syntax that Assay's own would refuse.
    if asks_for_tests(task) and installed.interpreter.name == OWN_INTERPRETER.name:
        await driver.bytecode.check(task)
    job = {
        **layout_of(task, entries, installed),
        "entries": entries,
        "answer_path": answer_path(task),
        "prelude": task.prelude,
        "has_own_pytest": bool(
            installed.environment and installed.environment.version_of("pytest")
        ),
    }
    runner = await libraries.stock_environment(installed.interpreter)
    folder = driver.site.new_folder()
    folders.write_files(folder, _worker_files())
    return StockPytest(driver, {**installed.metadata, **task.files}, job, installed, runner, folder)


@dataclass(frozen=True)
class StockPytest:
    driver: "PythonDriver"
    files: Mapping[str, bytes]
    job: Mapping[str, Any]
    installed: Installed
    runner: Path
    folder: Path

    async def run(self, code: str, limits: Limits) -> Execution:
        files = {**self.files, self.job["answer_path"]: code.encode()}
        transcript = _Transcript()
        async with self.driver.sandboxes.for_programs(self.installed).take() as sandbox:
            sandbox.reset(files)
            process = await self._start(sandbox, "stock", _with_allowance(limits))
            process.allow(limits, enforced=_with_allowance(limits))
            execution = await jobs.perform(process, self.job, transcript)
            if execution.compiled and transcript.arcs is not None:
                # The answer may have changed the source, or coverage.py's settings.
                sandbox.reset(files)
                execution.native_coverage = await self._report(sandbox, transcript.arcs)
        return execution

    async def lint(self, code: str) -> list[Finding]:
        path, linter = self.job["answer_path"], self.driver.linter
        if self._answer_is_tests:
            return await linter.lint(path, code)
        return await linter.lint_solution(path, code, self.job["prelude"])

    async def review(self, code: str) -> Review:
        path = self.job["answer_path"]
        return await self.driver.linter.review(path, code, of_tests=self._answer_is_tests)

    def close(self) -> None:
        folders.remove(self.folder)

    @property
    def _answer_is_tests(self) -> bool:
        return bool(self.job["answer_path"] != self.job["source_path"])

    async def _start(self, sandbox: Sandbox, module: str, limits: Limits) -> Process:
        argv: list[str | Path] = [
            self.runner / "bin" / "python",
            "-sBm",
            f"assay_languages.python.worker.{module}",
        ]
        read = [self.runner, self.folder, *self.installed.interpreter.files, *self.installed.read]
        command = Command([*argv, sandbox.folder], read, cwd=self.folder)
        return await sandbox.start(command, limits)

    async def _report(self, sandbox: Sandbox, arcs: list[tuple[int, int]]) -> Coverage | None:
        """None if coverage.py can make none, as for a source that it cannot parse."""
        process = await self._start(sandbox, "native", COMPILER_LIMITS)
        transcript = _Transcript()
        await jobs.perform(process, {**self.job, "arcs": arcs}, transcript)
        return transcript.coverage


class _Transcript(Transcript):
    def __init__(self) -> None:
        super().__init__(probe_count=0)
        self.arcs: list[tuple[int, int]] | None = None
        self.coverage: Coverage | None = None

    def record(self, event: dict[str, Any]) -> None:
        if event["event"] == "arcs":
            self.arcs = [(int(start), int(end)) for start, end in event["arcs"]]
        elif event["event"] == "coverage":
            self.coverage = _coverage_of(event["report"])
        else:
            super().record(event)


def _coverage_of(report: Mapping[str, Any]) -> Coverage:
    """From one file's part of coverage.py's JSON report."""
    summary = report["summary"]
    statements = Count(covered=summary["covered_lines"], total=summary["num_statements"])
    # As its LCOV report counts them. The nameless one is the module's own code.
    functions = [each["summary"] for name, each in report["functions"].items() if name]
    entered = [each["covered_lines"] > 0 for each in functions if each["num_statements"]]
    native = NativeCoverage(
        tool="coverage.py",
        functions=Count(covered=sum(entered), total=len(entered)),
        statements=statements,
        lines=statements,
        branches=Count(covered=summary["covered_branches"], total=summary["num_branches"]),
        covered_lines=sorted({*report["executed_lines"]} - {*report["excluded_lines"]}),
    )
    return Coverage(
        native=native,
        uncovered_lines=report["missing_lines"],
        uncovered_branch_lines=sorted({start for start, _ in report["missing_branches"]}),
    )


def _with_allowance(limits: Limits) -> Limits:
    return Limits(
        cpu_seconds=limits.cpu_seconds + _OWN_SECONDS,
        wall_seconds=limits.wall_seconds + _OWN_SECONDS,
        memory_bytes=limits.memory_bytes + _OWN_BYTES,
        output_bytes=limits.output_bytes,
        processes=limits.processes,
    )


def _check_runner(environment: Environment) -> None:
    for name, oldest in _OLDEST.items() if environment.version_of("pytest") else ():
        if (environment.version_of(name) or oldest) < oldest:
            raise InputError(
                f"the stock engine needs {name} {oldest[0]}.{oldest[1]} or later in "
                f"{environment.folder}. Upgrade it, or pass --engine warm"
            )


@cache
def _worker_files() -> dict[str, bytes]:
    """They are copied, since the package around them holds the starter tasks' references."""
    files = [
        *paths.PACKAGE.glob("python/worker/*.py"),
        paths.PACKAGE / "sandbox/warden/messages.py",
    ]
    return {str(file.relative_to(paths.PACKAGE.parent)): file.read_bytes() for file in files}
