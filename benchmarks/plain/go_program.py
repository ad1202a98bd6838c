"""`go build`, and then the program, with Assay's Go and a warm build cache."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from assay_languages.go.libraries import standard_library
from assay_languages.go.toolchain import find_go
from assay_languages.sandbox.folders import write_files
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.plain.go import offline_environment
from benchmarks.plain.harness import Bench, Verdict
from benchmarks.workload import Answer


class GoBuildAndRun:
    name = "go build, then run"

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        self._go = await find_go()
        quoted = {text for task in tasks for text in re.findall(r'"([\w/]+)"', task.prompt)}
        self._imports = sorted(quoted & (await standard_library(self._go)).names)
        return [self._go.root, self._go.program, self._go.tools]

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        """Builds every package that any prompt imports."""
        imports = "".join(f'import _ "{name}"\n' for name in self._imports)
        program = f"package main\n{imports}func main() {{}}\n"
        write_files(bench.sandbox.folder, {task.source_path: program.encode()})
        await bench.prepare(*self._build(bench, task))
        return {}

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        task = answer.task
        bench.sandbox.reset({task.source_path: (answer.code + task.program.appended).encode()})
        if (await bench.run(*self._build(bench, task))).ending.returncode:
            return "compile error"
        done = await bench.run([bench.sandbox.folder / "program"], {})
        return "failure" if done.ending.returncode else "no failure"

    def _build(self, bench: Bench, task: Task) -> tuple[list[str], dict[str, str]]:
        argv = [str(self._go.program), "build", "-o", "program", task.source_path]
        return argv, offline_environment(self._go, bench)
