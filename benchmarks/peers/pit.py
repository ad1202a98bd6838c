"""PIT by its command line, with its JUnit 5 plugin and default mutators.

It is spared Maven, is told the one class and its tests, writes only a CSV report, and its JVMs
get the flags with which they start fastest. The task's own code is compiled beforehand.
"""

import csv
import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from assay_languages.java.jdk import find_jdk
from assay_languages.java.libraries import DEFAULT_POM, Libraries, Maven
from assay_languages.java.pom import Dependency, read_pom
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.peers.peer import LIMITS, Tally
from benchmarks.plain.harness import Bench
from benchmarks.workload import Answer

_PIT = Dependency("org.pitest", "pitest-command-line", "1.22.0")
_PLUGIN = Dependency("org.pitest", "pitest-junit5-plugin", "1.2.3")
_QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
_STATUS_COLUMN = 5
_KILLED = ("KILLED", "TIMED_OUT", "MEMORY_ERROR", "RUN_ERROR")


class Pit:
    name = f"PIT {_PIT.version}"

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        jdk = await find_jdk()
        maven = Maven(jdk)
        self._programs = jdk.home / "bin"
        self._jars = [*await maven.jars(_PIT), *await maven.jars(_PLUGIN)]
        self._libraries: dict[str, Libraries] = {}
        self._levels: dict[str, Sequence[str]] = {}
        for task in tasks:
            pom = DEFAULT_POM
            if "pom.xml" in task.files:
                pom = await read_pom("pom.xml", task.files, maven.fetch_pom)
            self._libraries[task.task_id] = await maven.libraries(pom)
            self._levels[task.task_id] = pom.test_level.options if pom.test_level else ()
        return jdk.files

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        sources = [f"./{path}" for path in task.files if path.endswith(".java")]
        await bench.prepare([*self._javac(task), "-d", "classes", *sources], _env(bench))
        return bench.files("classes/**/*")

    async def mutate(self, bench: Bench, answer: Answer) -> Tally | None:
        task, env = answer.task, _env(bench)
        javac = [*self._javac(task), "-d", "tests", f"./{task.test_path}"]
        if (await bench.run(javac, env, LIMITS)).ending.returncode:
            return None
        subject = _class_in(task.source_path)
        tests = (path.removesuffix(".class") for path in bench.files("tests/**/*.class"))
        class_path: list[str | Path] = ["classes", "tests", *self._libraries[task.task_id].runtime]
        options = {
            "targetClasses": f"{subject},{subject}$*",
            "targetTests": ",".join(name.partition("/")[2].replace("/", ".") for name in tests),
            "mutableCodePaths": bench.sandbox.folder / "classes",
            "sourceDirs": ".",
            "reportDir": "report",
            "outputFormats": "CSV",
            "verbosity": "QUIET",
            "skipFailingTests": "true",
        }
        line: list[str | Path] = [
            self._programs / "java",
            *("-cp", _joined(*self._jars, *class_path)),
            "org.pitest.mutationtest.commandline.MutationCoverageReport",
            *(f"--{name}={value}" for name, value in options.items()),
        ]
        done = await bench.run(line, env, LIMITS)
        report = bench.files("report/mutations.csv").get("report/mutations.csv")
        if done.ending.returncode or not report:
            return None
        rows = csv.reader(report.decode(errors="replace").splitlines(), quoting=csv.QUOTE_NONE)
        statuses = [row[_STATUS_COLUMN] for row in rows if row[_STATUS_COLUMN] != "NON_VIABLE"]
        return Tally(sum(status in _KILLED for status in statuses), len(statuses))

    def _javac(self, task: Task) -> list[str | Path]:
        return [
            self._programs / "javac",
            *("-g", "-proc:none", *self._levels[task.task_id]),
            *("-cp", _joined("classes", *self._libraries[task.task_id].test)),
        ]


def _env(bench: Bench) -> dict[str, str]:
    """The JVMs that PIT starts inherit these."""
    folders = (f"-D{name}={bench.sandbox.temporary}" for name in ("java.io.tmpdir", "user.home"))
    return {"JAVA_TOOL_OPTIONS": " ".join([*_QUICK_JVM, *folders])}


def _class_in(source_path: str) -> str:
    inside = PurePosixPath(source_path.rpartition("src/main/java/")[2])
    return ".".join(inside.with_suffix("").parts)


def _joined(*class_path: str | Path) -> str:
    return os.pathsep.join(map(str, class_path))


PEER = Pit()
