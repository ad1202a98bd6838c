"""Runs Python answers under pytest, each in a fork of a zygote that has it ready."""

import platform
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay_languages.execution import Execution, InstrumentedSource
from assay_languages.language import SolutionProject, StockProject
from assay_languages.mutants import MutantBuild, MutantSet
from assay_languages.pool import Pool
from assay_languages.python import jobs, libraries, stock, trials
from assay_languages.python.bytecode import Bytecode
from assay_languages.python.cases import prepare_cases
from assay_languages.python.layout import check_collectable, layout_of
from assay_languages.python.libraries import Installed
from assay_languages.python.linter import Linter
from assay_languages.python.sandboxes import Sandboxes
from assay_languages.python.solutions import prepare_tested
from assay_languages.review import Review
from assay_languages.sandbox import folders, paths
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import Site
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Limits, Task

_LONG_LIVED = ("stopwatch", "try")


@asynccontextmanager
async def open_driver(site: Site) -> AsyncIterator["PythonDriver"]:
    driver = PythonDriver(site, await libraries.runner_environment())
    try:
        yield driver
    finally:
        await driver.sandboxes.close()
        await driver.linter.close()


class PythonDriver:
    def __init__(self, site: Site, environment: Path) -> None:
        self.site = site
        self._environment = environment
        self.sandboxes = Sandboxes(site, environment)
        self.bytecode = Bytecode(self)
        self.linter = Linter(site)
        self.versions = {"python": platform.python_version(), **libraries.RUNNER}
        self.versions |= {"coverage": libraries.COVERAGE_VERSION, "ruff": libraries.RUFF_VERSION}

    async def prepare(self, task: Task, source: InstrumentedSource) -> "PythonProject":
        check_collectable(task.test_path)
        installed = await libraries.installed_for(task)
        layout = layout_of(task, [task.test_path], installed)
        code = await self.bytecode.of_source(task, source)
        files = {**installed.metadata, **await self.bytecode.of_imports(task), **task.files}
        folder = self.site.new_folder()
        (folder / "source").write_bytes(code)
        job = {
            **layout,
            "compiled_source": str(folder / "source"),
            "probe_count": source.probe_count,
        }
        return PythonProject(self, files, job, folder, installed)

    def why_not_warm(self, task: Task) -> str | None:
        return stock.why_not_warm(task)

    async def prepare_stock(self, task: Task) -> StockProject:
        return await stock.prepare(self, task)

    async def prepare_solution(self, task: Task) -> SolutionProject:
        if task.WhichOneof("check") in ("calls", "streams"):
            return await prepare_cases(self, task)
        return await prepare_tested(self, task)

    async def start(
        self, zygote: Sandbox, kind: str, read: Sequence[Path], limits: Limits
    ) -> Process:
        read = [*paths.PYTHON_FILES, self._environment, *read]
        command = Command(
            [kind], read, may_fork=kind != "stopwatch", is_brief=kind not in _LONG_LIVED
        )
        return await zygote.start(command, limits)

    async def perform(
        self,
        zygote: Sandbox,
        kind: str,
        job: Mapping[str, Any],
        read: Sequence[Path],
        limits: Limits,
    ) -> Execution:
        process = await self.start(zygote, kind, read, limits)
        return await jobs.perform(process, job, Transcript(job.get("probe_count", 0)))


@dataclass(frozen=True)
class PythonProject:
    driver: PythonDriver
    files: Mapping[str, bytes]
    job: Mapping[str, Any]
    folder: Path
    installed: Installed

    @property
    def zygotes(self) -> Pool[Sandbox]:
        return self.driver.sandboxes.zygotes(self.installed)

    async def run(self, code: str, limits: Limits) -> Execution:
        async with self.zygotes.take() as zygote:
            zygote.reset({**self.files, self.job["test_path"]: code.encode()})
            read = [self.folder, *self.installed.read]
            return await self.driver.perform(zygote, "run", self.job, read, limits)

    async def lint(self, code: str) -> list[Finding]:
        return await self.driver.linter.lint(self.job["test_path"], code)

    async def review(self, code: str) -> Review:
        return await self.driver.linter.review(self.job["test_path"], code, of_tests=True)

    async def build_mutants(self, mutants: MutantSet) -> MutantBuild:
        return await trials.build(self, mutants)

    def close(self) -> None:
        folders.remove(self.folder)
