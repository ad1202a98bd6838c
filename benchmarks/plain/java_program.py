"""javac and then java on a benchmark's program, as its own harness runs it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from assay_languages.java.jdk import find_jdk
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.plain.harness import Bench, Verdict
from benchmarks.workload import Answer


class JavacAndJava:
    """For tasks without libraries whose tests are an appended class `Main`, such as MBXP's."""

    name = "javac + java"

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        jdk = await find_jdk()
        self._programs = jdk.home / "bin"
        return jdk.files

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        await bench.prepare([self._programs / "javac", "-version"], {})
        return {}

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        bench.sandbox.reset(
            {"Main.java": f"{answer.code}\n{answer.task.program.appended}".encode()}
        )
        if (await bench.run([self._programs / "javac", "Main.java"], {})).ending.returncode:
            return "compile error"
        done = await bench.run([self._programs / "java", "-ea", "-cp", ".", "Main"], {})
        return "failure" if done.ending.returncode else "no failure"
