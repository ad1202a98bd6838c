"""Takes a test file through compiling, linking and running."""

import dataclasses
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from assay_languages.errors import WorkerError
from assay_languages.execution import Execution
from assay_languages.go.compiler import Compiler, Setting, Unit
from assay_languages.go.mutation import GoMutants
from assay_languages.go.runner import Suite, run_suite
from assay_languages.go.sources import BuildError, Source
from assay_languages.go.variants import Packer
from assay_languages.go.workers import CompilerLimitError
from assay_languages.mutants import MutantSet
from assay_languages.review import Review
from assay_languages.sandbox import folders
from assay_proto.v1.result_pb2 import Diagnostic, Finding
from assay_proto.v1.task_pb2 import Limits

if TYPE_CHECKING:
    from assay_languages.go.driver import GoDriver


@dataclasses.dataclass
class GoProject:
    driver: "GoDriver"
    setting: Setting
    probe_count: int
    close: Callable[[], None]

    async def run(self, code: str, limits: Limits) -> Execution:
        answer = {self.setting.test_path: code.encode()}
        with self.driver.scratch() as folder:
            try:
                unit = await self._compile(self.setting, answer, folder)
                return await self._link_and_run(unit, answer, limits) if unit else Execution()
            except BuildError as error:
                return Execution(compiled=False, diagnostics=error.diagnostics)
            except CompilerLimitError as error:
                return error.execution(self.setting.test_path)

    async def lint(self, code: str) -> list[Finding]:
        with self.driver.scratch() as folder:
            return await self.driver.linters.lint(self.setting, code, folder)

    async def review(self, code: str) -> Review:
        with self.driver.scratch() as folder:
            return await self.driver.linters.review(self.setting, code, folder, written=code)

    async def build_mutants(self, mutants: MutantSet) -> GoMutants:
        async with self.driver.pool.take() as worker:
            variants = await Packer(self.setting, mutants, worker).pack()
        return GoMutants(variants, self.driver.pool, self._built)

    @asynccontextmanager
    async def _built(self, code: str, variant: Setting) -> AsyncIterator[Suite]:
        answer = {variant.test_path: code.encode()}
        with self.driver.scratch() as folder:
            unit = await self._compile(variant, answer, folder)
            if not unit:
                raise BuildError(Diagnostic(message="a build constraint leaves the answer out"))
            async with self._linked(unit, answer) as suite:
                yield suite

    async def _compile(
        self, setting: Setting, answer: Mapping[str, bytes], folder: Path
    ) -> Unit | None:
        """None if a build constraint leaves the answer out."""
        path = self.setting.test_path
        async with self.driver.linker.worker_to_compile() as worker:
            folders.write_files(folder, answer)
            [facts] = await worker.inspect([folder / path])
            if not facts:
                return None
            source = Source(path, folder, facts)
            try:
                return await Compiler(setting, worker, folder).build(source)
            except BuildError as error:
                in_source = any(each.path in setting.stand_ins for each in error.diagnostics)
                if not in_source or setting is not self.setting:
                    raise
                # Without probes, the same fault is raised with its true columns.
                plain = dataclasses.replace(setting, folder=folder, stand_ins={})
                await Compiler(plain, worker, folder).build(source)
                message = error.diagnostics[0].message
                raise WorkerError(f"probes broke the source: {message}") from error

    async def _link_and_run(
        self, unit: Unit, answer: Mapping[str, bytes], limits: Limits
    ) -> Execution:
        if not unit.tests and unit.kin is not None:
            return Execution()
        async with self._linked(unit, answer) as suite, self.driver.pool.take() as worker:
            return await run_suite(worker, suite, limits)

    @asynccontextmanager
    async def _linked(self, unit: Unit, answer: Mapping[str, bytes]) -> AsyncIterator[Suite]:
        path = self.setting.test_path
        files = {**self.setting.module.files, **answer} if unit.sees_files else {}
        traced = f"{self.setting.top}/{path}"
        async with self.driver.linker.linked(unit) as (binary, number):
            yield Suite(binary, number, unit.tests, path, traced, files, self.probe_count)
