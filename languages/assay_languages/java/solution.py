"""A prepared Java task whose answer is a solution."""

from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from assay_languages.cache import digest
from assay_languages.execution import Execution, Stop
from assay_languages.java.assembly import Answer, Assembled
from assay_languages.java.cases import arguments_of, run_each_alone
from assay_languages.java.checks import MAIN, CheckedProgram, Rewritten
from assay_languages.java.compiler import Compiled, Setting
from assay_languages.java.exits import EXIT
from assay_languages.java.hiding import TrustedNames
from assay_languages.java.layout import Layout, in_working_folder
from assay_languages.java.project import TEST_CLASS
from assay_languages.java.runners import Job, Runtime
from assay_languages.java.sharing import Footprint, may_share
from assay_languages.java.stopwatch import JavaStopwatch
from assay_languages.java.tools import Tools
from assay_languages.review import Review
from assay_languages.stopwatch import UntimedError
from assay_proto.v1.result_pb2 import (
    OUTCOME_FAILED,
    OUTCOME_PASSED,
    STATUS_FAILED,
    Diagnostic,
    Finding,
)
from assay_proto.v1.task_pb2 import Limits, Task

_FIRST_LEVEL_WITH_VAR = 10
RULES_FOR_TESTS = {
    f"pmd/{name}"
    for name in (
        *("AssertStatementInTest", "SimplifiableTestAssertion", "AssertEqualsArgumentOrder"),
        *("DetachedTestCase", "DoNotTerminateVM", "JUnitJupiterTestNoPrivateModifier"),
        "TestClassWithoutTestCases",
    )
}


@dataclass(frozen=True)
class Workbench:
    """What the driver has made ready for a task."""

    main_setting: Setting
    test_setting: Setting
    resources: Sequence[Path]
    runtime: Runtime
    needs_own_jvm: bool
    tools: Tools


class JavaSolution:
    def __init__(self, task: Task, layout: Layout, bench: Workbench) -> None:
        self._task = task
        self._bench = bench
        self._tools = bench.tools
        self.held = ExitStack()
        self._check = task.WhichOneof("check")
        self._others = {p: s for p, s in layout.main.sources.items() if p != task.source_path}
        self._tests = {} if self._check in ("calls", "streams") else dict(layout.test.sources)
        if task.test_path in task.files and self._check in (None, "program"):
            self._tests[task.test_path] = task.files[task.test_path].removeprefix(BOM_UTF8)
        appended = task.program.appended.encode()
        self._program = self._appended = None
        if self._check == "program":
            has_var = self._tools.level >= _FIRST_LEVEL_WITH_VAR
            self._program = CheckedProgram(appended or self._tests[task.test_path], has_var=has_var)
            self._appended = self._program if appended else None
        self._arguments = arguments_of(task.calls.cases)
        in_one_file = [self._appended.parsable] if self._appended else []
        self._trusted = TrustedNames(task, [*in_one_file, *self._tests.values()])

    async def run(self, code: str, limits: Limits) -> Execution:
        answer = Answer(self._task, code, self._appended)
        async with self._tools.cores:
            if self._program:
                return await self._run_program(self._program, answer, digest(code), limits)
            file = answer.assemble()
            compiled = await self._compile_main(file)
            if not self._check and not compiled.diagnostics:
                compiled = await self._add_tests(file, compiled)
            if refusal := self._refusal(file, compiled):
                return refusal
            return with_own_lines(await self._run(self._job(file, compiled, limits)), file)

    @asynccontextmanager
    async def stopwatch(self, code: str) -> AsyncIterator[JavaStopwatch]:
        file = Answer(self._task, code, self._appended).assemble()
        async with self._tools.cores:
            compiled = await self._compile_main(file)
        if compiled.diagnostics:
            raise UntimedError("does not compile")
        job = self._job(file, compiled, Limits())
        yield JavaStopwatch(self._tools, job, self._task.entry_point)

    async def lint(self, code: str) -> list[Finding]:
        answer, bench = Answer(self._task, code, self._appended), self._bench
        whole = code + "\n}}" if answer.is_open else code
        found = await self._tools.linters.lint(
            answer.path, whole, bench.test_setting.class_path, self._tools.level
        )
        return [finding for finding in found if finding.rule not in RULES_FOR_TESTS]

    async def review(self, code: str) -> Review:
        answer, bench = Answer(self._task, code, self._appended), self._bench
        whole = code + "\n}}" if answer.is_open else code
        review = await self._tools.linters.review(
            answer.path, whole, bench.test_setting.class_path, self._tools.level
        )
        added = whole.count("\n") + 1 if answer.is_open else 0
        return review.only(lambda each: each.rule != "indentation" or each.line != added)

    def close(self) -> None:
        self.held.close()

    async def _compile_main(self, file: Assembled) -> Compiled:
        sources = {**self._others, file.path: file.text}
        return await self._tools.compilers.compile(sources, self._bench.main_setting, reuse=True)

    async def _compile_all(self, file: Assembled, tests: Mapping[str, bytes]) -> Compiled:
        sources = {**self._others, file.path: file.text, **tests}
        return await self._tools.compilers.compile(sources, self._bench.test_setting, reuse=True)

    async def _add_tests(self, file: Assembled, main: Compiled) -> Compiled:
        """As under Maven, the solution has had to compile without the tests' libraries."""
        compiled = await self._compile_all(file, self._tests)
        compiled.classes |= main.classes
        return compiled

    async def _run(self, job: Job) -> Execution:
        task, runners = self._task, self._tools.runners
        if self._check == "calls":
            owner, _, name = task.entry_point.rpartition(".")
            job = replace(job, orders=("calls", owner, name, *self._arguments))
        elif self._check == "streams":
            cases = task.streams.cases
            orders = ("streams", *(case.input for case in cases))
            shared = job.may_share and await runners.run_shared(replace(job, orders=orders))
            return shared or await run_each_alone(runners, job, cases)
        elif not job.test_classes:
            return Execution()
        return await runners.run(job)

    async def _run_program(
        self, program: CheckedProgram, answer: Answer, key: str, limits: Limits
    ) -> Execution:
        main, exit_class, task = f"main${key}", f"exit${key}", self._task
        # Where the rewriting itself could be why the tests do not compile, they get another try.
        for tests in (program.by_case, program.whole):
            text = tests.text.replace(MAIN, main.encode()).replace(EXIT, exit_class.encode())
            if self._appended:
                file = answer.assemble(text)
                path, lines = file.path, file.test_lines
                compiled = await self._compile_all(file, self._tests)
            else:
                file = answer.assemble()
                path, lines = task.test_path, range(1, text.count(b"\n") + 2)
                compiled = await self._compile_all(file, {**self._tests, path: text})
            errors = compiled.diagnostics
            if not errors or not all(e.path == path and e.line in lines for e in errors):
                break
        # Classes declared inside `main` name it too, and their own names are longer.
        holders = (name for name, data in compiled.classes.items() if main.encode() in data)
        host = min(holders, key=len, default="")
        if refusal := self._refusal(file, compiled, host if self._appended else ""):
            return refusal
        if program.is_idle:
            return Execution()
        if not host:
            return Execution(stops=[Stop(STATUS_FAILED, "the answer keeps the tests from running")])
        names = "\n".join(f"case {number}" for number, _ in enumerate(tests.checks, 1))
        place = (PurePosixPath(path).name, str(lines.start), str(lines.stop - 1))
        orders = ("program", host.replace("/", "."), main, exit_class, names, *place)
        job = replace(self._job(file, compiled, limits), orders=orders)
        return _explained(with_own_lines(await self._tools.runners.run(job), file), tests)

    def _refusal(self, file: Assembled, compiled: Compiled, host: str = "") -> Execution | None:
        if compiled.diagnostics:
            return not_compiled(compiled.diagnostics, file, self._task.source_path)
        return self._trusted.refusal(compiled.classes, _own_classes(file, compiled), host)

    def _job(self, file: Assembled, compiled: Compiled, limits: Limits) -> Job:
        def footprint(name: str) -> Footprint | None:
            return Footprint(compiled.classes[name]) if name in compiled.classes else None

        own, tests = _own_classes(file, compiled), self._test_classes(compiled)
        roots = compiled.classes if self._program else [*own, *tests]
        hidden = {*self._tests, self._task.source_path}
        shown = {path: data for path, data in self._task.files.items() if path not in hidden}
        return Job(
            runtime=self._bench.runtime,
            classes=compiled.classes,
            test_classes=tests,
            class_folders=self._bench.resources,
            files=in_working_folder(self._task, shown),
            answer={},
            probe_count=0,
            may_share=not self._bench.needs_own_jvm and may_share(roots, footprint),
            limits=limits,
            solution_classes=own,
        )

    def _test_classes(self, compiled: Compiled) -> list[str]:
        paths = {self._task.test_path} if self._task.test_path else self._tests.keys()
        stem = PurePosixPath(self._task.test_path).stem
        names = (name for name, path in sorted(compiled.origins.items()) if path in paths)
        named = ((name, name.rpartition("/")[2]) for name in names)
        return [name for name, last in named if last == stem or TEST_CLASS.fullmatch(last)]


def _own_classes(file: Assembled, compiled: Compiled) -> list[str]:
    """The one that the file is named after comes first, and nested ones last."""
    stem = PurePosixPath(file.path).stem
    own = (name for name, path in compiled.origins.items() if path == file.path)
    return sorted(own, key=lambda name: (name.rpartition("/")[2] != stem, "$" in name, name))


def not_compiled(diagnostics: list[Diagnostic], file: Assembled, source_path: str) -> Execution:
    for error in diagnostics:
        if error.path == file.path:
            error.path, error.line = source_path, file.own_line(error.line)
            error.column = error.column if error.line else 0
    return Execution(compiled=False, diagnostics=diagnostics)


def with_own_lines(execution: Execution, file: Assembled) -> Execution:
    for result in (test.result for test in execution.tests):
        if line := file.own_line(result.line):
            result.line = line
        else:
            result.ClearField("line")
    return execution


def _explained(execution: Execution, tests: Rewritten) -> Execution:
    """Adds what the tests' own text says about each case that did not pass."""
    execution.cases_told_apart = not tests.lumped
    for test, check in zip(execution.tests, tests.checks, strict=False):
        result = test.result
        if result.outcome != OUTCOME_PASSED and check.input:
            result.input = check.input
        if result.outcome == OUTCOME_FAILED and check.wanted is not None:
            result.expected, result.actual = ("true", "false")[:: 1 if check.wanted else -1]
        if result.HasField("actual") and result.message == "java.lang.AssertionError":
            result.message = f"expected {result.expected}, got {result.actual}"
    return execution
