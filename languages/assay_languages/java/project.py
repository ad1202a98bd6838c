"""A prepared Java task, which compiles and runs answers."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import PurePosixPath

from assay_languages.execution import Execution
from assay_languages.java.builds import Build
from assay_languages.java.compiler import Compiled, Compilers, Setting
from assay_languages.java.runners import Job, Runners, Runtime
from assay_languages.java.sharing import Footprint, may_share
from assay_proto.v1.task_pb2 import Limits, Task

# Surefire's default includes. It leaves nested classes to JUnit.
_TEST_CLASS = re.compile(r"Test[^$]*|[^$]*(Test|Tests|TestCase)")


@dataclass
class JavaProject:
    task: Task
    probe_count: int
    setting: Setting
    """For the answer. It sees the task's original classes, and no probes."""
    helpers: Mapping[str, bytes]
    """The task's other test sources."""
    builds: Sequence[Build]
    """What the answer runs against, in the order of the class path: helpers first."""
    runtime: Runtime
    needs_own_jvm: bool
    cores: asyncio.Semaphore
    compilers: Compilers
    runners: Runners
    held: ExitStack

    async def run(self, code: str, limits: Limits) -> Execution:
        answer = {self.task.test_path: code.encode(errors="replace")}
        async with self.cores:
            compiled = await self._compile(answer)
            if compiled.diagnostics:
                return Execution(compiled=False, diagnostics=compiled.diagnostics)
            tests = self._test_classes(compiled)
            if not tests:
                return Execution()
            job = Job(
                runtime=self.runtime,
                classes=compiled.classes,
                test_classes=tests,
                class_folders=[build.folder for build in self.builds],
                files=self.task.files,
                answer=answer,
                probe_count=self.probe_count,
                limits=limits,
            )
            if self.needs_own_jvm or not self._is_harmless(tests, compiled):
                return await self.runners.run_alone(job)
            return await self.runners.run_shared(job)

    def close(self) -> None:
        self.held.close()

    async def _compile(self, answer: Mapping[str, bytes]) -> Compiled:
        """Maven compiles all test sources together. That shows only if they affect each other."""
        helpers_need_the_answer = bool(self.builds[0].diagnostics)
        if not helpers_need_the_answer:
            compiled = await self.compilers.compile(answer, self.setting, reuse=True)
            shadows = any(build.classes & compiled.classes.keys() for build in self.builds)
            if not (shadows and self.helpers):
                return compiled
        return await self.compilers.compile({**self.helpers, **answer}, self.setting)

    def _test_classes(self, compiled: Compiled) -> list[str]:
        asked_for = PurePosixPath(self.task.test_path).stem
        own = (name for name, path in compiled.origins.items() if path == self.task.test_path)
        named = ((name, name.rpartition("/")[2]) for name in sorted(own))
        return [name for name, last in named if last == asked_for or _TEST_CLASS.fullmatch(last)]

    def _is_harmless(self, tests: Sequence[str], compiled: Compiled) -> bool:
        def footprint(name: str) -> Footprint | None:
            if name in compiled.classes:
                return Footprint(compiled.classes[name])
            return next((b.footprint(name) for b in self.builds if name in b.classes), None)

        return may_share(tests, footprint)
