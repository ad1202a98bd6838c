"""Prepares Java tasks: fetches their libraries and compiles their own sources."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from assay_languages.errors import InputError, SetupError, UncompilableError, WorkerError
from assay_languages.execution import InstrumentedSource
from assay_languages.java.builds import Build, Builds
from assay_languages.java.compiler import Compilers, Setting
from assay_languages.java.jdk import Jdk, Program, find_jdk
from assay_languages.java.language import SUFFIX
from assay_languages.java.layout import Layout, layout_of
from assay_languages.java.libraries import DEFAULT_POM, JUNIT_VERSION, Libraries, Maven
from assay_languages.java.linter import PMD, Linters
from assay_languages.java.pom import Level, Pom, read_pom
from assay_languages.java.project import JavaProject
from assay_languages.java.runners import Runners, Runtime
from assay_languages.java.solution import JavaSolution, Workbench
from assay_languages.java.tools import Tools
from assay_languages.java.variants import Subject
from assay_languages.sandbox.site import Site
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


class JavaDriver:
    def __init__(self, site: Site, jdk: Jdk, compiler: Program) -> None:
        self._jdk = jdk
        self._maven = Maven(jdk)
        cores, compilers = asyncio.Semaphore(site.jobs), Compilers(site, jdk, compiler)
        linters = Linters(site, jdk, self._maven)
        self._tools = Tools(site, cores, compilers, Runners(site, jdk), linters, jdk.feature)
        self._builds = Builds(site, compilers, cores)
        self._fetched: dict[tuple[Pom, bool], tuple[Libraries, Runtime]] = {}
        self._fetching = asyncio.Lock()

    @property
    def versions(self) -> Mapping[str, str]:
        return {"jdk": self._jdk.version, "default junit": JUNIT_VERSION, "pmd": PMD.version}

    async def prepare(self, task: Task, source: InstrumentedSource) -> JavaProject:
        layout = layout_of(task)
        if task.source_path not in layout.main.sources:
            raise InputError(f"source_path {task.source_path!r} is not a Java class's source")
        pom = await self._pom(task, layout)
        main_options, test_options = self._options(pom.main_level), self._options(pom.test_level)
        libraries, runtime = await self._libraries(pom, junit=True)
        hold = self._builds.hold

        with ExitStack() as held:
            setting = Setting(libraries.main, main_options)
            main = await hold(held, layout.main.sources, layout.main.resources, setting)
            if main.diagnostics:
                message = f"the task's own code does not compile: {_first_error(main)}"
                raise UncompilableError(message, main.diagnostics)

            probed_source = {task.source_path: source.text.removeprefix(BOM_UTF8)}
            setting = setting.after(main.folder, runtime.program.jar)
            probed = await hold(held, probed_source, {}, setting)
            if probed.diagnostics:
                raise WorkerError(f"probes broke the task's code: {_first_error(probed)}")

            setting = Setting(libraries.test, test_options).after(main.folder)
            helpers = await hold(held, layout.test.sources, layout.test.resources, setting)
            others = {**layout.main.sources, **({} if helpers.diagnostics else layout.test.sources)}
            del others[task.source_path]
            subject = Subject(
                path=task.source_path,
                others=others,
                helpers=layout.test.sources,
                main=main,
                setting=Setting(libraries.main, main_options).after(runtime.program.jar),
                test_setting=setting.after(runtime.program.jar),
                builds=self._builds,
                compilers=self._tools.compilers,
            )
            return JavaProject(
                task=task,
                probe_count=source.probe_count,
                setting=setting.after(helpers.folder),
                helpers=layout.test.sources,
                builds=(helpers, probed, main),
                runtime=runtime,
                needs_own_jvm=_configures_junit(layout),
                tools=self._tools_for(pom),
                subject=subject,
                held=held.pop_all(),
            )

    def why_not_warm(self, task: Task) -> str | None:
        return None

    async def prepare_solution(self, task: Task) -> JavaSolution:
        if not task.source_path.endswith(SUFFIX):
            raise InputError(f"source_path {task.source_path!r} is not a Java class's source")
        layout = layout_of(task)
        pom = await self._pom(task, layout)
        junit = not task.WhichOneof("check")
        libraries, runtime = await self._libraries(pom, junit=junit)
        main = Setting(libraries.main, self._options(pom.main_level))
        test = Setting(libraries.test, self._options(pom.test_level))
        with ExitStack() as held:
            resources = []
            if files := {**layout.main.resources, **layout.test.resources}:
                resources.append((await self._builds.hold(held, {}, files, main)).folder)
            bench = Workbench(
                main_setting=main,
                test_setting=test if junit else test.after(runtime.program.jar),
                resources=resources,
                runtime=runtime,
                needs_own_jvm=_configures_junit(layout),
                tools=self._tools_for(pom),
            )
            solution = JavaSolution(task, layout, bench)
            solution.held.push(held.pop_all())
            return solution

    async def close(self) -> None:
        tools = self._tools
        await asyncio.gather(tools.compilers.close(), tools.runners.close(), tools.linters.close())

    def _tools_for(self, pom: Pom) -> Tools:
        return replace(self._tools, level=pom.test_level.number) if pom.test_level else self._tools

    def _options(self, level: Level | None) -> tuple[str, ...]:
        if level and level.number > self._jdk.feature:
            raise SetupError(
                f"The task needs Java {level.number}, and the JDK is version {self._jdk.version}."
            )
        return level.options if level else ()

    async def _pom(self, task: Task, layout: Layout) -> Pom:
        if not layout.manifest:
            return DEFAULT_POM
        return await read_pom(layout.manifest, task.files, self._maven.fetch_pom)

    async def _libraries(self, pom: Pom, *, junit: bool) -> tuple[Libraries, Runtime]:
        if (pom, junit) not in self._fetched:
            async with self._fetching:
                if (pom, junit) not in self._fetched:
                    libraries = await self._maven.libraries(pom)
                    jars = libraries.runtime if junit else libraries.test
                    program = await (self._jdk.runner if junit else self._jdk.programs)(jars)
                    agents = tuple(filter(_is_mock_agent, jars))
                    self._fetched[pom, junit] = libraries, Runtime(program, agents)
        return self._fetched[pom, junit]


def _is_mock_agent(jar: Path) -> bool:
    """Mockito would attach it by a socket and a signal, which not every sandbox allows."""
    return jar.match("net/bytebuddy/byte-buddy-agent/*/*.jar")


def _configures_junit(layout: Layout) -> bool:
    resources = (*layout.main.resources, *layout.test.resources)
    return any(path.startswith(_JUNIT_SETTINGS) or path.endswith(".class") for path in resources)


def _first_error(build: Build) -> str:
    error = build.diagnostics[0]
    place = f"{error.path}, line {error.line}: " if error.path else ""
    return place + " ".join(error.message.split())
