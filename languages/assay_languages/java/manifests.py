"""What a task's poms come to. Each edit makes a new task, so this is kept by their content."""

from dataclasses import dataclass
from pathlib import Path

from assay_languages.cache import digest
from assay_languages.errors import SetupError
from assay_languages.java.compiler import Setting
from assay_languages.java.jdk import Jdk
from assay_languages.java.language import MANIFEST
from assay_languages.java.libraries import Libraries, Maven
from assay_languages.java.modules import Module, Reactor
from assay_languages.java.pom import Level, Pom
from assay_languages.java.runners import Runtime
from assay_proto.v1.task_pb2 import Task

_KEPT_MODULES = 64


@dataclass(frozen=True)
class Settings:
    main: Setting
    test: Setting


class Manifests:
    def __init__(self, jdk: Jdk, maven: Maven) -> None:
        self._jdk = jdk
        self._maven = maven
        self._modules: dict[str, Module] = {}
        self._libraries: dict[Pom, Libraries] = {}
        self._runtimes: dict[tuple[Pom, bool], Runtime] = {}

    async def module(self, task: Task, manifest: str) -> Module:
        paths = sorted(task.files)  # A profile can depend on whether a file exists.
        poms = (task.files[path] for path in paths if path.endswith(MANIFEST))
        key = digest(manifest, "\n".join(paths), *poms)
        if key not in self._modules:
            files = {path: task.files[path] if path.endswith(".xml") else b"" for path in paths}
            reactor = Reactor(manifest, files, self._maven.fetch_pom, self._jdk.feature)
            self._modules[key] = await reactor.module(manifest)
        module = self._modules[key] = self._modules.pop(key)
        if len(self._modules) > _KEPT_MODULES:
            del self._modules[next(iter(self._modules))]
        return module

    async def libraries(self, pom: Pom) -> Libraries:
        if pom not in self._libraries:
            self._libraries[pom] = await self._maven.libraries(pom)
        return self._libraries[pom]

    async def settings(self, pom: Pom) -> Settings:
        main, test = self._options(pom.main_level), self._options(pom.test_level)
        libraries = await self.libraries(pom)
        return Settings(Setting(libraries.main, main), Setting(libraries.test, test))

    async def runtime(self, pom: Pom, *, junit: bool) -> Runtime:
        if (pom, junit) not in self._runtimes:
            libraries = await self.libraries(pom)
            jars = libraries.runtime if junit else libraries.test
            program = await (self._jdk.runner if junit else self._jdk.programs)(jars)
            self._runtimes[pom, junit] = Runtime(program, mock_agents(libraries))
        return self._runtimes[pom, junit]

    def _options(self, level: Level | None) -> tuple[str, ...]:
        if level and level.number > self._jdk.feature:
            raise SetupError(
                f"The task needs Java {level.number}, and the JDK is version {self._jdk.version}."
            )
        return level.options if level else ()


def mock_agents(libraries: Libraries) -> tuple[Path, ...]:
    """Mockito would attach its own by a socket and a signal, which not every sandbox allows."""
    return tuple(j for j in libraries.test if j.match("net/bytebuddy/byte-buddy-agent/*/*.jar"))
