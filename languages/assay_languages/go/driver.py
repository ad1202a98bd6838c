"""Prepares Go tasks, and takes each answer through compiling, linking and running."""

import dataclasses
import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from assay_languages.cache import digest
from assay_languages.errors import InputError, WorkerError
from assay_languages.execution import Execution, InstrumentedSource
from assay_languages.go import native
from assay_languages.go.compiler import WORKER_PACKAGE, Compiler, Setting, Unit
from assay_languages.go.gocommand import BuildCaches
from assay_languages.go.kept import Kept
from assay_languages.go.layout import Layout
from assay_languages.go.libraries import (
    Catalogue,
    Libraries,
    Manifest,
    resolve,
    standard_library,
)
from assay_languages.go.linker import Linker
from assay_languages.go.lint import VERSIONS, Linters
from assay_languages.go.module import Module
from assay_languages.go.mutation import GoMutants
from assay_languages.go.once import Once
from assay_languages.go.runner import Suite, run_suite
from assay_languages.go.solution import GoSolution, files_beside_solution
from assay_languages.go.sources import BuildError, Source
from assay_languages.go.stock import StockSolution, StockTests
from assay_languages.go.toolchain import Go, find_go
from assay_languages.go.variants import Packer
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.mutants import MutantSet
from assay_languages.pool import Pool
from assay_languages.review import Review
from assay_languages.sandbox import folders
from assay_languages.sandbox.site import Site
from assay_languages.tasks import answer_path, asks_for_tests
from assay_proto.v1.result_pb2 import Diagnostic, Finding
from assay_proto.v1.task_pb2 import Limits, Task


@asynccontextmanager
async def open_driver(site: Site) -> AsyncIterator["GoDriver"]:
    go = await find_go()
    standard = await standard_library(go)
    await standard.archives("testing")
    driver = GoDriver(site, go, standard)
    try:
        yield driver
    finally:
        await driver.linters.close()
        await driver.linker.close()
        await driver.pool.close()


class GoDriver:
    def __init__(self, site: Site, go: Go, standard: Catalogue) -> None:
        self.versions: Mapping[str, str] = {"go": go.version, **VERSIONS}
        self.pool = Pool(site.jobs, lambda: Worker(site, go).open())
        self.linker = Linker(site, self.pool, standard)
        self.linters = Linters(site, go, self.pool)
        self.site = site
        self.go = go
        self.build_caches = BuildCaches(site, go)
        self._standard = standard
        self._libraries = Once[Libraries]()
        self._kept = Kept(site.new_folder())
        self._modules = Once[Module]()

    async def prepare(self, task: Task, source: InstrumentedSource) -> "GoProject":
        module, release = await self._hold_module(task, _files_beside_tests(task))
        with ExitStack() as held:
            held.callback(release)
            folder = held.enter_context(self.scratch())
            original = _source_in(module, task.source_path)
            stand_ins = {task.source_path: _write_with_probes(folder, original, source)}
            setting = Setting(module, self._standard, task.test_path, folder, stand_ins)
            return GoProject(self, setting, source.probe_count, held.pop_all().close)

    async def prepare_solution(self, task: Task) -> GoSolution:
        return await self._prepare_solution(task, GoSolution)

    def why_not_warm(self, task: Task) -> str | None:
        return native.why_not_warm(task)

    async def prepare_stock(self, task: Task) -> StockTests | GoSolution:
        if not asks_for_tests(task):
            return await self._prepare_solution(task, StockSolution)
        module, release = await self._hold_module(task, _files_beside_tests(task), stock=True)
        try:
            _source_in(module, task.source_path)
            setting = Setting(module, self._standard, task.test_path, module.folder)
            project = StockTests(self, task, setting, release)
            await project.check()
        except BaseException:
            release()
            raise
        return project

    async def _prepare_solution(self, task: Task, kind: type[GoSolution]) -> GoSolution:
        files = files_beside_solution(task)
        module, release = await self._hold_module(task, files, stock=kind is StockSolution)
        try:
            setting = Setting(module, self._standard, task.source_path, module.folder)
            return kind(self, task, setting, release)
        except BaseException:
            release()
            raise

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = self.site.new_folder()
        try:
            yield folder
        finally:
            folders.remove(folder)

    async def _hold_module(
        self, task: Task, files: Mapping[str, bytes], *, stock: bool = False
    ) -> tuple[Module, Callable[[], None]]:
        """Also gives the function that lets go of it."""
        cgo = stock and native.why_not_warm(task) == native.CGO
        folders_used = (path.rpartition("/")[0] for path in (task.source_path, task.test_path))
        key = digest(
            str((asks_for_tests(task), stock, cgo)), *folders_used, *files, *files.values()
        )
        module = await self._modules.get(key, lambda: self._open_module(task, files, stock, cgo))
        module.users += 1

        def release() -> None:
            module.users -= 1
            if not module.users:
                self._modules.forget(key)
                module.close()

        return module, release

    async def _open_module(
        self, task: Task, files: Mapping[str, bytes], stock: bool, cgo: bool
    ) -> Module:
        layout = Layout(files, answer_path(task))
        manifest = Manifest.read(self.go, layout.go_mod(), layout.go_sum())
        libraries = await self._libraries.get(
            digest(manifest.rest, manifest.sums), lambda: resolve(self.go, manifest)
        )
        module = Module(files, layout, libraries, self._kept, self.site.new_folder(), cgo=cgo)
        try:
            async with self.pool.take() as worker:
                # Without its solution, a module need not compile.
                complete = asks_for_tests(task)
                await module.read(worker, outline=not complete)
                fault = complete and not stock and await self._first_fault(module, task, worker)
            if fault:
                raise fault.of_task()
        except BaseException as error:
            module.close()
            if isinstance(error, CompilerLimitError):
                raise InputError(f"compiling the task {error.stop.reason}") from error
            raise
        return module

    async def _first_fault(self, module: Module, task: Task, worker: Worker) -> BuildError | None:
        with self.scratch() as folder:
            setting = Setting(module, self._standard, task.test_path, folder)
            for package in {module.package_of(task.source_path), module.package_of(task.test_path)}:
                try:
                    await Compiler(setting, worker, folder).check(package)
                except BuildError as error:
                    return error
        return None


def _files_beside_tests(task: Task) -> dict[str, bytes]:
    if not task.test_path.endswith("_test.go"):
        raise InputError(f"test_path {task.test_path!r} does not end in _test.go")
    return {path: task.files[path] for path in sorted(task.files) if path != task.test_path}


def _source_in(module: Module, path: str) -> Source:
    for source in module.sources.get(module.package_of(path), ()):
        if source.path == path and source.facts:
            return source
    raise InputError(f"Go does not build {path!r} as part of the tests' module")


def _write_with_probes(folder: Path, original: Source, source: InstrumentedSource) -> list[str]:
    """An answer shares the source's package, so the hook gets a name that it cannot know."""
    hook = f"_assay{secrets.token_hex(8)}"
    files = {
        original.path: re.sub(rb"\b_assayHit(?=\(\d+\);)", hook.encode(), source.text),
        f"{hook}.go": f'package {original.package}; import {hook}_ "{WORKER_PACKAGE}"\n'
        f"func {hook}(probe int) {{ {hook}_.Hits[probe] = 1 }}\n".encode(),
    }
    folders.write_files(folder, files)
    return [str(folder / path) for path in files]


@dataclasses.dataclass
class GoProject:
    driver: GoDriver
    setting: Setting
    probe_count: int
    close: Callable[[], None]

    async def run(self, code: str, limits: Limits) -> Execution:
        answer = {self.setting.test_path: code.encode()}
        with self.driver.scratch() as folder:
            try:
                with self.driver.linker.expecting():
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
            with self.driver.linker.expecting():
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
        async with self.driver.pool.take() as worker:
            folders.write_files(folder, answer)
            [facts] = await worker.inspect([folder / path])
            if not facts:
                return None
            source = Source(path, folder, facts)
            try:
                return await Compiler(setting, worker, folder).build(source)
            except BuildError as error:
                fault = error
            in_source = any(each.path in setting.stand_ins for each in fault.diagnostics)
            if in_source and setting is self.setting:
                fault = await self._fault_without_probes(source, worker, folder, fault)
        # Raised out here, it does not cost the worker its place in the pool.
        raise fault

    async def _fault_without_probes(
        self, answer: Source, worker: Worker, folder: Path, with_probes: BuildError
    ) -> BuildError:
        plain = dataclasses.replace(self.setting, folder=folder, stand_ins={})
        try:
            await Compiler(plain, worker, folder).build(answer)
        except BuildError as error:
            return error
        raise WorkerError(f"probes broke the source: {with_probes.diagnostics[0].message}")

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
