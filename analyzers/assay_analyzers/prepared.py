"""A task made ready once, against which any number of answers are measured."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from assay_analyzers.coverage.instrument import Instrumented, instrument
from assay_analyzers.coverage.measure import coverage_of, reach_of, units_of
from assay_analyzers.credit import Tests, passing_tests
from assay_analyzers.diff import References
from assay_analyzers.engines import Choice, choose_engine
from assay_analyzers.lint.linter import Linter
from assay_analyzers.mutation.measure import Mutator
from assay_analyzers.quality import add_quality, quality_of
from assay_analyzers.repair.rounds import repair
from assay_analyzers.solutions.prepared import PreparedSolution
from assay_analyzers.stock import StockSubject
from assay_analyzers.verdict import fault_in, run_steadily, verdict_of
from assay_languages.errors import InputError, UncompilableError
from assay_languages.execution import Execution, InstrumentedSource
from assay_languages.language import Driver, Language, Project
from assay_languages.limits import with_defaults
from assay_languages.metrics import timed
from assay_languages.review import Review
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_DIFF,
    MEASURE_LINT,
    MEASURE_MUTATION,
    MEASURE_RUN,
    AnalyzeRequest,
    Measure,
)
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import ENGINE_STOCK, Limits, Task

MEASURES = tuple(Measure.ValueType(number) for number in Measure.values() if number)


@dataclass(frozen=True)
class PreparedSubject:
    """A task that asks for tests."""

    language: Language
    task: Task
    choice: Choice
    instrumented: Instrumented
    project: Project

    @classmethod
    async def prepare(cls, language: Language, driver: Driver, task: Task, choice: Choice) -> Self:
        try:
            instrumented = instrument(language, task.files[task.source_path])
        except InputError as error:
            message = f"{task.source_path}: {error}"
            # The compiler says better what is wrong, and may find nothing wrong.
            plain = InstrumentedSource(task.files[task.source_path], probe_count=0)
            try:
                (await driver.prepare(task, plain)).close()
            except UncompilableError as refusal:
                raise UncompilableError(message, refusal.diagnostics) from error
            raise InputError(message) from error
        project = await driver.prepare(task, instrumented.source)
        return cls(language, task, choice, instrumented, project)

    async def measure(
        self, code: str, measures: Collection[Measure.ValueType], limits: Limits
    ) -> Result:
        execution, result = None, Result()
        if MEASURE_RUN in measures or MEASURE_MUTATION in measures:
            execution = await run_steadily(self.project.run, code, limits)
            result = self._judge(execution)
        if MEASURE_DIFF in measures and (diff := self._references.diff(code)) is not None:
            result.diff.CopyFrom(diff)
        if MEASURE_LINT in measures:
            with timed("lint"):
                result.MergeFrom(self._linter.lint(code, result, await self.project.lint(code)))
        if execution and execution.compiled:
            checking = passing_tests(execution)
            if MEASURE_LINT in measures:
                checking = self._linter.checking(checking, result.lint)
                checked = _probes_of(execution, checking)
                result.checked_coverage.CopyFrom(coverage_of(self.instrumented, checked))
            if MEASURE_MUTATION in measures:
                with timed("mutation"):
                    mutation = await self._mutator.measure(code, execution, checking, limits)
                result.mutation.CopyFrom(mutation)
        return result

    async def reference_fault(self, limits: Limits) -> str | None:
        """Why the task's first reference does not pass here."""
        if not self.task.references:
            return None
        reference = self.task.references[0]
        return fault_in(verdict_of(await run_steadily(self.project.run, reference, limits)))

    async def review(self, code: str) -> Review:
        return await self.project.review(code)

    def close(self) -> None:
        self.project.close()

    @cached_property
    def _references(self) -> References:
        return References(self.language.GRAMMAR, self.task.references)

    @cached_property
    def _linter(self) -> Linter:
        return Linter(self.language, self.task)

    @cached_property
    def _mutator(self) -> Mutator:
        source = self.task.files[self.task.source_path]
        return Mutator(self.language, source, self.instrumented, self.project)

    def _judge(self, execution: Execution) -> Result:
        for test in execution.tests:
            test.result.coverage.CopyFrom(reach_of(self.instrumented, test.probes))
        result = verdict_of(execution)
        if execution.compiled:
            reached = execution.shared_probes.union(*(test.probes for test in execution.tests))
            result.coverage.CopyFrom(coverage_of(self.instrumented, reached))
            earned = _probes_of(execution, passing_tests(execution))
            result.passing_coverage.CopyFrom(coverage_of(self.instrumented, earned))
            result.passing_coverage.units.CopyFrom(units_of(self.instrumented, earned))
        return result


def _probes_of(execution: Execution, tests: Tests) -> set[int]:
    return execution.shared_probes.union(*tests.values()) if tests else set()


PreparedTask = PreparedSubject | StockSubject | PreparedSolution


async def prepare(language: Language, driver: Driver, task: Task) -> PreparedTask:
    choice = choose_engine(language, driver, task)
    with timed("prepare"):
        if not asks_for_tests(task):
            return await PreparedSolution.prepare(language, driver, task, choice)
        if choice.engine == ENGINE_STOCK:
            return StockSubject(language, task, choice, await driver.prepare_stock(task))
        return await PreparedSubject.prepare(language, driver, task, choice)


async def analyze(prepared: PreparedTask, request: AnalyzeRequest) -> Result:
    """Everything that the request asks of one answer."""
    language, task, code = prepared.language, prepared.task, request.code
    measures, limits = request.measures or MEASURES, with_defaults(request.limits)

    async def run(mended: str) -> Result:
        return await prepared.measure(mended, (MEASURE_RUN,), limits)

    # In this order, the linters' one pass for the review serves lint too.
    with timed("quality"):
        quality = await quality_of(language, task, request, prepared.review)
    result = await prepared.measure(code, measures, limits)
    add_quality(result, quality)
    if result.HasField("passing_coverage") and not request.list_units:
        result.passing_coverage.ClearField("units")
    if result.HasField("status"):
        result.MergeFrom(
            Result(engine=prepared.choice.engine, engine_reason=prepared.choice.reason)
        )
    if request.repair and (repaired := await repair(language, task, code, result, run)):
        result.repair.CopyFrom(repaired)
    return result
