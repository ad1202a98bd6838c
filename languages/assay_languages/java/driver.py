"""Prepares Java tasks: fetches their libraries and compiles their own sources."""

import asyncio
import copy
import posixpath
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, replace

from assay_languages.errors import InputError, UncompilableError, WorkerError
from assay_languages.execution import InstrumentedSource
from assay_languages.java.builds import Build, Builds
from assay_languages.java.compiler import Compilers
from assay_languages.java.declarations import users_of
from assay_languages.java.jdk import Jdk, Program, find_jdk
from assay_languages.java.language import SUFFIX
from assay_languages.java.layout import Layout, layout_of, manifest_above, tree_of
from assay_languages.java.libraries import DEFAULT_POM, JUNIT_VERSION, Maven
from assay_languages.java.linter import PMD, Linters
from assay_languages.java.manifests import Manifests, Settings, mock_agents
from assay_languages.java.modules import Module
from assay_languages.java.obstacles import obstacle_in
from assay_languages.java.pom import Pom
from assay_languages.java.project import JavaProject
from assay_languages.java.runners import Runners
from assay_languages.java.solution import JavaSolution, Workbench
from assay_languages.java.stock.coverage import JACOCO
from assay_languages.java.stock.preparing import Stock, default_manifest
from assay_languages.java.stock.project import MavenProject
from assay_languages.java.tools import Tools
from assay_languages.java.variants import Subject
from assay_languages.sandbox.site import Site
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.task_pb2 import Task

# With these a task changes what JUnit does, or brings code that no footprint shows.
_JUNIT_SETTINGS = ("junit-platform.properties", "META-INF/services/")


@asynccontextmanager
async def open_driver(site: Site) -> AsyncIterator["JavaDriver"]:
    jdk = await find_jdk()
    driver = JavaDriver(site, jdk, await jdk.compiler())
    try:
        yield driver
    finally:
        await driver.close()


@dataclass(frozen=True)
class _Ground:
    """What a task's own module is compiled against."""

    pom: Pom
    settings: Settings
    upstream: Sequence[Build]
    """The other modules that it runs with."""


class JavaDriver:
    def __init__(self, site: Site, jdk: Jdk, compiler: Program) -> None:
        self._jdk = jdk
        maven = Maven(jdk)
        cores, compilers = asyncio.Semaphore(site.jobs), Compilers(site, jdk, compiler)
        linters = Linters(site, jdk, maven)
        self._tools = Tools(site, cores, compilers, Runners(site, jdk), linters, jdk.feature)
        self._builds = Builds(site, compilers, cores)
        self._manifests = Manifests(jdk, maven)
        self._stock = Stock(site, jdk, maven, self._manifests)

    @property
    def versions(self) -> Mapping[str, str]:
        tools = {"default junit": JUNIT_VERSION, "pmd": PMD.version, "jacoco": JACOCO.version}
        return {"jdk": self._jdk.version, **tools}

    def why_not_warm(self, task: Task) -> str | None:
        return obstacle_in(task, self._jdk.feature)

    async def prepare(self, task: Task, source: InstrumentedSource) -> JavaProject:
        layout, path, hold = layout_of(task), task.source_path, self._builds.hold
        if path not in layout.main.sources:
            raise InputError(f"source_path {path!r} is not a Java class's source")
        with ExitStack() as held:
            ground = await self._ground(held, task, layout)
            runtime = await self._manifests.runtime(ground.pom, junit=True)
            self._tools.runners.warm_up(runtime)
            setting = ground.settings.main
            main = await hold(
                held, layout.main.sources, layout.main.resources, setting, shadowed=path
            )
            _require_compiled(main)

            # After one edit, more are likely.
            is_edit = main.sources[path] != layout.main.sources[path]
            folder = await self._builds.hold_without(held, main, path) if is_edit else main.folder
            setting = setting.after(folder, runtime.program.jar)
            probed_source = {path: source.text.removeprefix(BOM_UTF8)}
            probed = await hold(held, probed_source, {}, setting, reuse=is_edit)
            if probed.diagnostics:
                _require_compiled(await hold(held, {path: layout.main.sources[path]}, {}, setting))
                raise WorkerError(f"probes broke the task's code: {_first_error(probed)}")

            setting = ground.settings.test.after(main.folder)
            helpers = await hold(held, layout.test.sources, layout.test.resources, setting)
            entangled = users_of(task.test_path, layout.test.sources) if helpers.diagnostics else {}
            if entangled:
                rest = {p: text for p, text in layout.test.sources.items() if p not in entangled}
                helpers = await hold(held, rest, layout.test.resources, setting)
            others = {**layout.main.sources, **({} if helpers.diagnostics else helpers.sources)}
            del others[path]
            subject = Subject(
                path=path,
                others=others,
                helpers=layout.test.sources,
                main=main,
                setting=ground.settings.main.after(runtime.program.jar),
                test_setting=setting.after(runtime.program.jar),
                builds=self._builds,
                compilers=self._tools.compilers,
            )
            return JavaProject(
                task=task,
                probe_count=source.probe_count,
                setting=setting.after(helpers.folder),
                helpers=layout.test.sources,
                entangled=entangled,
                builds=(helpers, probed, main, *ground.upstream),
                runtime=runtime,
                needs_own_jvm=_configures_junit(task),
                tools=self._tools_for(ground.pom),
                subject=subject,
                held=held.pop_all(),
            )

    async def prepare_solution(self, task: Task) -> JavaSolution:
        _require_java(task)
        layout, junit = layout_of(task), not task.WhichOneof("check")
        with ExitStack() as held:
            ground = await self._ground(held, task, layout)
            runtime = await self._manifests.runtime(ground.pom, junit=junit)
            self._tools.runners.warm_up(runtime)
            main, test = ground.settings.main, ground.settings.test
            builds = list(ground.upstream)
            if files := {**layout.main.resources, **layout.test.resources}:
                builds.insert(0, await self._builds.hold(held, {}, files, main))
            bench = Workbench(
                main_setting=main,
                test_setting=test if junit else test.after(runtime.program.jar),
                resources=[build.folder for build in builds],
                runtime=runtime,
                needs_own_jvm=_configures_junit(task),
                tools=self._tools_for(ground.pom),
            )
            solution = JavaSolution(task, layout, bench)
            solution.held.push(held.pop_all())
            return solution

    async def prepare_stock(self, task: Task) -> MavenProject:
        _require_java(task)
        layout = layout_of(task)
        manifest = manifest_above(task.test_path or task.source_path, task.files) or layout.manifest
        if not manifest:
            manifest, text = default_manifest(task, layout, self._jdk.feature)
            task = copy.deepcopy(task)
            task.files[manifest] = text
        module = await self._manifests.module(task, manifest)
        settings = await self._manifests.settings(module.pom)
        selection, kit = await self._stock.fetch(task, module), await self._stock.kit()
        with ExitStack() as held:
            # The linter knows more if it has the classes, but only Maven may be able to make them.
            main = await self._builds.hold(
                held, layout.main.sources if asks_for_tests(task) else {}, {}, settings.main
            )
            return MavenProject(
                task=task,
                selection=selection,
                tests={task.test_path: task.files.get(task.test_path, b"")}
                if task.test_path
                else layout.test.sources,
                class_path=settings.test.after(main.folder).class_path,
                agents=mock_agents(await self._manifests.libraries(module.pom)),
                kit=kit,
                tools=self._tools_for(module.pom),
                held=held.pop_all(),
            )

    async def close(self) -> None:
        tools = self._tools
        parts = (tools.compilers, tools.runners, tools.linters, self._stock)
        await asyncio.gather(*(part.close() for part in parts))

    def _tools_for(self, pom: Pom) -> Tools:
        return replace(self._tools, level=pom.test_level.number) if pom.test_level else self._tools

    async def _ground(self, held: ExitStack, task: Task, layout: Layout) -> _Ground:
        if not layout.manifest:
            return _Ground(DEFAULT_POM, await self._manifests.settings(DEFAULT_POM), ())
        own = await self._manifests.module(task, layout.manifest)
        built: dict[str, Build] = {}

        async def settings_of(module: Module) -> Settings:
            alone = await self._manifests.settings(module.pom)
            scopes = {built[path].folder: scope for path, (_, scope) in module.needs.items()}
            seen = (folder for folder, scope in scopes.items() if scope in ("compile", "provided"))
            return Settings(alone.main.after(*seen), alone.test.after(*scopes))

        for module in own.and_upstream()[:-1]:
            path, setting = module.model.path, (await settings_of(module)).main
            tree = tree_of(task, posixpath.dirname(path), "main")
            built[path] = await self._builds.hold(held, tree.sources, tree.resources, setting)
            _require_compiled(built[path])
        return _Ground(own.pom, await settings_of(own), [built[path] for path in own.needs])


def _require_java(task: Task) -> None:
    if not task.source_path.endswith(SUFFIX):
        raise InputError(f"source_path {task.source_path!r} is not a Java class's source")


def _require_compiled(build: Build) -> None:
    if build.diagnostics:
        message = f"the task's own code does not compile: {_first_error(build)}"
        raise UncompilableError(message, build.diagnostics)


def _configures_junit(task: Task) -> bool:
    resources = (path.partition("/resources/")[2] for path in task.files)
    return any(path.startswith(_JUNIT_SETTINGS) or path.endswith(".class") for path in resources)


def _first_error(build: Build) -> str:
    error = build.diagnostics[0]
    place = f"{error.path}, line {error.line}: " if error.path else ""
    return place + " ".join(error.message.split())
