"""A Java task under its own `mvn test`."""

import posixpath
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from assay_languages.execution import Execution
from assay_languages.java.assembly import Answer
from assay_languages.java.declarations import declared_classes
from assay_languages.java.hiding import TrustedNames
from assay_languages.java.language import SUFFIX
from assay_languages.java.project import TEST_CLASS
from assay_languages.java.solution import RULES_FOR_TESTS, not_compiled, with_own_lines
from assay_languages.java.stock.kit import Kit
from assay_languages.java.stock.run import MavenRun, Order
from assay_languages.java.tools import Tools
from assay_languages.review import Review
from assay_languages.tasks import answer_path, asks_for_tests
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Limits, Task


@dataclass
class MavenProject:
    task: Task
    """It has a pom."""
    selection: Sequence[str]
    tests: Mapping[str, bytes]
    """The test files that check a solution."""
    class_path: Sequence[Path]
    """For the linter."""
    agents: Sequence[Path]
    kit: Kit
    tools: Tools
    held: ExitStack

    async def run(self, code: str, limits: Limits) -> Execution:
        async with self.tools.cores:
            run = self._run_tests if asks_for_tests(self.task) else self._run_solution
            return await run(code, limits)

    async def lint(self, code: str) -> list[Finding]:
        path, level = answer_path(self.task), self.tools.level
        found = await self.tools.linters.lint(path, code, self.class_path, level)
        is_test = asks_for_tests(self.task)
        return [each for each in found if is_test or each.rule not in RULES_FOR_TESTS]

    async def review(self, code: str) -> Review:
        path, level = answer_path(self.task), self.tools.level
        return await self.tools.linters.review(path, code, self.class_path, level)

    def close(self) -> None:
        self.held.close()

    async def _run_tests(self, code: str, limits: Limits) -> Execution:
        task = self.task
        answer = {task.test_path: code.encode(errors="replace")}
        run = self._maven(answer, task.files[task.source_path], limits)
        execution = await run.run()
        if run.coverage:
            execution.native_coverage = await self.kit.jacoco.measure(
                posixpath.basename(task.source_path), run.coverage, run.classes.values()
            )
        return execution

    async def _run_solution(self, code: str, limits: Limits) -> Execution:
        file = Answer(self.task, code, None).assemble()
        run = self._maven(self.tests, file.text, limits)
        execution = await run.run()
        if not execution.compiled:
            return not_compiled(execution.diagnostics, file, self.task.source_path)
        trusted = TrustedNames(self.task, self.tests.values())
        return trusted.refusal(run.classes, list(run.classes)) or with_own_lines(execution, file)

    def _maven(self, tests: Mapping[str, bytes], source: bytes, limits: Limits) -> MavenRun:
        task = self.task
        classes = [name for path, text in tests.items() for name in declared_classes(path, text)]
        asked_for = PurePosixPath(task.test_path).stem
        named = ((name, name.rpartition(".")[2]) for name in classes)
        files = {**task.files, **tests, task.source_path: source}
        # javac rejects the mark, which some editors write unasked.
        files |= {p: text.removeprefix(BOM_UTF8) for p, text in files.items() if p.endswith(SUFFIX)}
        order = Order(
            files=files,
            selection=self.selection,
            agents=self.agents,
            run_classes=[
                name for name, last in named if last == asked_for or TEST_CLASS.fullmatch(last)
            ],
            test_classes=classes,
            source_classes=declared_classes(task.source_path, source),
            is_solution=not asks_for_tests(task),
            limits=limits,
        )
        return MavenRun(self.tools.site, self.kit, order)
