"""A prepared Java task, which compiles and runs answers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from assay_languages.errors import WorkerError
from assay_languages.execution import Execution
from assay_languages.java.builds import Build
from assay_languages.java.compiler import Compiled, Setting
from assay_languages.java.layout import in_working_folder
from assay_languages.java.runners import Job, Runtime
from assay_languages.java.sharing import Footprint, may_share
from assay_languages.java.tools import Tools
from assay_languages.java.trials import JavaMutants
from assay_languages.java.variants import Subject
from assay_languages.mutants import MutantSet
from assay_languages.review import Review
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Limits, Task

# Surefire's default includes. It leaves nested classes to JUnit.
TEST_CLASS = re.compile(r"Test[^$]*|[^$]*(Test|Tests|TestCase)")
# Trials follow an answer's run closely, and need not compile it again.
_RECENT_ANSWERS = 16
_MAX_RECENT_BYTES = 1 << 16


@dataclass
class JavaProject:
    task: Task
    probe_count: int
    setting: Setting
    """For the answer. It sees the task's original classes, and no probes."""
    helpers: Mapping[str, bytes]
    """The task's other test sources."""
    entangled: Mapping[str, bytes]
    """Those of them that compile only together with the answer."""
    builds: Sequence[Build]
    """What the answer runs against, in the order of the class path: helpers first."""
    runtime: Runtime
    needs_own_jvm: bool
    tools: Tools
    subject: Subject
    held: ExitStack
    _recent: dict[str, Job] = field(default_factory=dict)

    async def run(self, code: str, limits: Limits) -> Execution:
        async with self.tools.cores:
            compiled = await self._compile(self._answer(code))
            if compiled.diagnostics:
                return Execution(compiled=False, diagnostics=compiled.diagnostics)
            job = self._job(code, compiled, limits)
            self._remember(code, job)
            return await self.tools.runners.run(job) if job.test_classes else Execution()

    async def build_mutants(self, mutants: MutantSet) -> JavaMutants:
        setting = await self.subject.prepare(self.held)
        async with self.tools.cores:
            control, variants = await self.subject.compile(mutants, setting)
        return JavaMutants(self.subject, control, variants, self._job_for, self.tools)

    async def lint(self, code: str) -> list[Finding]:
        path, class_path = self.task.test_path, self.setting.class_path
        return await self.tools.linters.lint(path, code, class_path, self.tools.level)

    async def review(self, code: str) -> Review:
        path, class_path = self.task.test_path, self.setting.class_path
        return await self.tools.linters.review(path, code, class_path, self.tools.level)

    def close(self) -> None:
        self.held.close()

    def _answer(self, code: str) -> dict[str, bytes]:
        return {self.task.test_path: code.encode(errors="replace")}

    def _job(self, code: str, compiled: Compiled, limits: Limits) -> Job:
        tests = self._test_classes(compiled)
        return Job(
            runtime=self.runtime,
            classes=compiled.classes,
            test_classes=tests,
            class_folders=[build.folder for build in self.builds],
            files=in_working_folder(self.task, self.task.files),
            answer=in_working_folder(self.task, self._answer(code)),
            probe_count=self.probe_count,
            may_share=not self.needs_own_jvm and self._is_harmless(tests, compiled),
            limits=limits,
        )

    def _remember(self, code: str, job: Job) -> None:
        if len(code) + sum(map(len, job.classes.values())) <= _MAX_RECENT_BYTES:
            self._recent[code] = job
        if len(self._recent) > _RECENT_ANSWERS:
            del self._recent[next(iter(self._recent))]

    async def _job_for(self, code: str, limits: Limits) -> Job:
        if job := self._recent.pop(code, None):
            return replace(job, limits=limits)
        async with self.tools.cores:
            compiled = await self._compile(self._answer(code))
        if compiled.diagnostics:
            raise WorkerError(f"an answer no longer compiles: {compiled.diagnostics[0].message}")
        return self._job(code, compiled, limits)

    async def _compile(self, answer: Mapping[str, bytes]) -> Compiled:
        """Maven compiles all test sources together. That shows only if they affect each other."""
        if not self.builds[0].diagnostics:
            sources = {**self.entangled, **answer}
            compiled = await self.tools.compilers.compile(sources, self.setting, reuse=True)
            shadows = any(build.classes.keys() & compiled.classes.keys() for build in self.builds)
            if not (shadows and self.helpers):
                return compiled
        return await self.tools.compilers.compile({**self.helpers, **answer}, self.setting)

    def _test_classes(self, compiled: Compiled) -> list[str]:
        asked_for = PurePosixPath(self.task.test_path).stem
        own = (name for name, path in compiled.origins.items() if path == self.task.test_path)
        named = ((name, name.rpartition("/")[2]) for name in sorted(own))
        return [name for name, last in named if last == asked_for or TEST_CLASS.fullmatch(last)]

    def _is_harmless(self, tests: Sequence[str], compiled: Compiled) -> bool:
        def footprint(name: str) -> Footprint | None:
            if name in compiled.classes:
                return Footprint(compiled.classes[name])
            return next((b.footprint(name) for b in self.builds if name in b.classes), None)

        return may_share(tests, footprint)
