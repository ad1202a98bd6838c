"""`mvn -o test`, and javac with JUnit's console launcher, with Assay's JDK and Maven."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

from assay_languages.cache import built_once, digest, shelf
from assay_languages.java.jdk import TOOLCHAIN, find_jdk
from assay_languages.java.libraries import Maven
from assay_languages.java.pom import Dependency, Pom, read_pom
from assay_languages.limits import COMPILER_LIMITS, with_defaults
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Limits, Task
from benchmarks.plain.harness import Bench, Verdict
from benchmarks.workload import Answer

_MAVENS_OWN = "org.apache.maven.plugins"
_TEST_PHASE_PLUGINS = ("maven-resources-plugin", "maven-compiler-plugin", "maven-surefire-plugin")
_FIRST_CONSOLE_WITH_COMMANDS = (1, 10)
# Maven's own work can take more than the 10 s that an answer has.
_MAVEN_LIMITS = with_defaults(
    Limits(
        cpu_seconds=30,
        memory_bytes=COMPILER_LIMITS.memory_bytes,
        processes=COMPILER_LIMITS.processes,
    )
)


class _JavaTool:
    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        self._jdk = await find_jdk()
        self._maven = Maven(self._jdk)
        self._mvn = await TOOLCHAIN.find("mvn")
        for task in tasks:
            await self._fetch(task, await read_pom("pom.xml", task.files, self._maven.fetch_pom))
        return [*self._jdk.files, self._mvn.parent.parent, shelf("java")]

    async def _fetch(self, task: Task, pom: Pom) -> None:
        raise NotImplementedError

    def _env(self, bench: Bench) -> dict[str, str]:
        private = bench.sandbox.temporary
        options = f"-Djava.io.tmpdir={private} -Duser.home={private}"
        return {"JAVA_HOME": str(self._jdk.home), "JAVA_TOOL_OPTIONS": options}


class MavenTest(_JavaTool):
    name = "mvn -o test"

    async def _fetch(self, task: Task, pom: Pom) -> None:
        """Surefire fetches parts of itself only as it runs, so it runs here on a stand-in."""
        stand_in = _stand_in(task.files["pom.xml"], pom)

        async def build(folder: Path) -> None:
            for part, name in (("main", "Empty"), ("test", "EmptyTest")):
                (folder / "src" / part / "java").mkdir(parents=True)
                (folder / "src" / part / "java" / f"{name}.java").write_text(f"class {name} {{}}")
            await self._maven.run(folder, stand_in, ["test"], "fetch Maven's plugins")

        await built_once(shelf("java") / f"benchmark-{digest(stand_in)}", build)

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        await bench.prepare(self._line("compile"), self._env(bench))
        return bench.files("target/**/*")

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        done = await bench.run(self._line("test"), self._env(bench), _MAVEN_LIMITS)
        if not done.ending.returncode:
            return "no failure"
        return "compile error" if b"COMPILATION ERROR" in done.stdout else "failure"

    def _line(self, phase: str) -> list[str | Path]:
        repository = shelf("java") / "repository"
        return [self._mvn, "-o", "-B", "-q", f"-Dmaven.repo.local={repository}", phase]


class JavacAndLauncher(_JavaTool):
    name = "javac + JUnit launcher"

    def __init__(self) -> None:
        self._javac: dict[str, list[str | Path]] = {}
        self._launcher: dict[str, list[str | Path]] = {}

    async def _fetch(self, task: Task, pom: Pom) -> None:
        libraries = await self._maven.libraries(pom)
        version = next(jar.parent.name for jar in libraries.runtime if "launcher" in jar.name)
        console = Dependency("org.junit.platform", "junit-platform-console-standalone", version)
        (console_jar, *_) = (await self._maven.libraries(Pom((console,)))).test
        level = pom.test_level.options if pom.test_level else ()
        programs = self._jdk.home / "bin"
        self._javac[task.task_id] = [
            programs / "javac",
            *("-proc:none", *level),
            *("-cp", _joined("classes", *libraries.test)),
        ]
        has_commands = tuple(map(int, version.split(".")[:2])) >= _FIRST_CONSOLE_WITH_COMMANDS
        self._launcher[task.task_id] = [
            *(programs / "java", "-ea"),
            *("-cp", _joined(console_jar, "classes", "tests", *libraries.test)),
            "org.junit.platform.console.ConsoleLauncher",
            *(["execute"] if has_commands else []),
            *("--scan-classpath", "tests"),
        ]

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        sources = [f"./{path}" for path in task.files if path.endswith(".java")]
        line = [*self._javac[task.task_id], "-d", "classes", *sources]
        await bench.prepare(line, self._env(bench))
        return bench.files("classes/**/*")

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        task, env = answer.task, self._env(bench)
        line = [*self._javac[task.task_id], "-d", "tests", f"./{task.test_path}"]
        if (await bench.run(line, env)).ending.returncode:
            return "compile error"
        done = await bench.run(self._launcher[task.task_id], env)
        return "failure" if done.ending.returncode else "no failure"


def _joined(*class_path: str | Path) -> str:
    return os.pathsep.join(map(str, class_path))


def _stand_in(original: bytes, pom: Pom) -> str:
    """A pom with the task's libraries and its versions of Maven's own plugins, and nothing else."""
    plugins = "".join(
        f"<plugin><groupId>{_MAVENS_OWN}</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version></plugin>"
        for plugin in ElementTree.fromstring(original).iterfind(".//{*}plugin")
        if (name := plugin.findtext("{*}artifactId")) in _TEST_PHASE_PLUGINS
        and (version := plugin.findtext("{*}version", "")).replace(".", "").isalnum()
    )
    declared, managed = ("".join(d.xml() for d in each) for each in (pom.dependencies, pom.managed))
    return (
        "<project><modelVersion>4.0.0</modelVersion>"
        "<groupId>assay</groupId><artifactId>stand-in</artifactId><version>1</version>"
        f"<dependencyManagement><dependencies>{managed}</dependencies></dependencyManagement>"
        f"<dependencies>{declared}</dependencies><build><plugins>{plugins}</plugins></build>"
        "</project>"
    )
