"""A task that asks for tests, made ready once."""

from functools import cached_property
from typing import Self

from assay_analyzers.coverage.instrument import Instrumented, instrument
from assay_analyzers.coverage.measure import coverage_of, reach_of, units_of
from assay_analyzers.credit import passing_tests, probes_earned
from assay_analyzers.engines import Choice
from assay_analyzers.lint.linter import Linter
from assay_analyzers.mutation.measure import Mutator
from assay_analyzers.prepared_task import Measures, PreparedTask
from assay_analyzers.verdict import fault_in, run_steadily, verdict_of
from assay_languages.errors import InputError, UncompilableError
from assay_languages.execution import Execution, InstrumentedSource
from assay_languages.language import Driver, Language, Project
from assay_languages.metrics import timed
from assay_proto.v1.analyzer_pb2 import MEASURE_LINT, MEASURE_MUTATION, MEASURE_RUN
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Limits, Task


class Subject(PreparedTask):
    """All that can be measured without probes, and so under the stock engine."""

    async def measure(
        self, code: str, measures: Measures, limits: Limits, *, list_units: bool = False
    ) -> Result:
        execution = await self._run(code, measures, limits)
        result = verdict_of(execution) if execution else Result()
        await self._add_diff_and_lint(result, code, measures)
        return result

    async def reference_fault(self, limits: Limits) -> str | None:
        if not self.task.references:
            return None
        reference = self.task.references[0]
        return fault_in(verdict_of(await run_steadily(self.project.run, reference, limits)))

    async def _run(self, code: str, measures: Measures, limits: Limits) -> Execution | None:
        if MEASURE_RUN in measures or MEASURE_MUTATION in measures:
            return await run_steadily(self.project.run, code, limits)
        return None

    async def _add_diff_and_lint(self, result: Result, code: str, measures: Measures) -> None:
        self._add_diff(result, code, measures)
        if MEASURE_LINT in measures:
            with timed("lint"):
                result.MergeFrom(self._linter.lint(code, result, await self.project.lint(code)))

    @cached_property
    def _linter(self) -> Linter:
        return Linter(self.language, self.task)


class ProbedSubject(Subject):
    """Its probes add the coverage of single tests, and mutation."""

    def __init__(
        self,
        language: Language,
        task: Task,
        choice: Choice,
        project: Project,
        instrumented: Instrumented,
    ) -> None:
        super().__init__(language, task, choice, project)
        self._instrumented = instrumented
        self._mutator = Mutator(language, task.files[task.source_path], instrumented, project)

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
        return cls(language, task, choice, project, instrumented)

    async def measure(
        self, code: str, measures: Measures, limits: Limits, *, list_units: bool = False
    ) -> Result:
        execution = await self._run(code, measures, limits)
        result = self._judge(execution, list_units) if execution else Result()
        await self._add_diff_and_lint(result, code, measures)
        if execution and execution.compiled:
            checking = passing_tests(execution)
            if MEASURE_LINT in measures:
                checking = self._linter.checking(checking, result.lint)
                checked = probes_earned(execution, checking)
                result.checked_coverage.CopyFrom(coverage_of(self._instrumented, checked))
            if MEASURE_MUTATION in measures:
                with timed("mutation"):
                    mutation = await self._mutator.measure(code, execution, checking, limits)
                result.mutation.CopyFrom(mutation)
        return result

    def _judge(self, execution: Execution, list_units: bool) -> Result:
        for test in execution.tests:
            test.result.coverage.CopyFrom(reach_of(self._instrumented, test.probes))
        result = verdict_of(execution)
        if execution.compiled:
            result.coverage.CopyFrom(coverage_of(self._instrumented, execution.probes_reached()))
            earned = probes_earned(execution, passing_tests(execution))
            result.passing_coverage.CopyFrom(coverage_of(self._instrumented, earned))
            if list_units:
                result.passing_coverage.units.CopyFrom(units_of(self._instrumented, earned))
        return result
