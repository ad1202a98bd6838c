"""Prepares Go tasks: reads their modules, fetches their libraries and compiles their packages."""

import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from assay_languages.cache import digest
from assay_languages.errors import InputError
from assay_languages.execution import InstrumentedSource
from assay_languages.go import native
from assay_languages.go.compiler import WORKER_PACKAGE, Compiler, Setting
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
from assay_languages.go.once import Once
from assay_languages.go.project import GoProject
from assay_languages.go.solution import GoSolution, files_beside_solution
from assay_languages.go.sources import BuildError, Source
from assay_languages.go.stock import StockSolution, StockTests
from assay_languages.go.toolchain import Go, find_go
from assay_languages.go.workers import CompilerLimitError, Worker, Workers
from assay_languages.sandbox import folders
from assay_languages.sandbox.site import Site
from assay_languages.tasks import answer_path, asks_for_tests
from assay_proto.v1.task_pb2 import Task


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
        self.pool = Workers(site, go)
        self.linker = Linker(site, self.pool, standard)
        self.linters = Linters(site, go, self.pool)
        self.site = site
        self.go = go
        self.build_caches = BuildCaches(site, go)
        self._standard = standard
        self._libraries = Once[Libraries]()
        self._kept = Kept(site.new_folder())
        self._modules = Once[Module]()

    async def prepare(self, task: Task, source: InstrumentedSource) -> GoProject:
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
                if complete and not stock:
                    await self._check(module, task, worker)
        except BaseException as error:
            module.close()
            if isinstance(error, BuildError):
                raise error.of_task() from error
            if isinstance(error, CompilerLimitError):
                raise InputError(f"compiling the task {error.stop.reason}") from error
            raise
        return module

    async def _check(self, module: Module, task: Task, worker: Worker) -> None:
        with self.scratch() as folder:
            setting = Setting(module, self._standard, task.test_path, folder)
            for package in {module.package_of(task.source_path), module.package_of(task.test_path)}:
                await Compiler(setting, worker, folder).check(package)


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
