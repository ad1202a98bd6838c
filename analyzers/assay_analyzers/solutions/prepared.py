"""A task that asks for a solution, made ready once."""

from functools import cached_property
from typing import Self, cast

from assay_analyzers.efficiency.measure import Timekeeper
from assay_analyzers.engines import Choice
from assay_analyzers.entry_point.discovery import Discoverer
from assay_analyzers.prepared_task import Measures, PreparedTask
from assay_analyzers.solutions.cases import groups_of, require_tests, settle_cases
from assay_analyzers.solutions.level import level_of
from assay_analyzers.verdict import fault_in, run_steadily, verdict_of
from assay_languages.errors import WorkerError
from assay_languages.execution import Execution
from assay_languages.language import Driver, Language, SolutionProject, StockProject
from assay_languages.limits import REFERENCE_LIMITS
from assay_languages.metrics import timed
from assay_languages.tasks import cases_of, has_checks
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.analyzer_pb2 import MEASURE_EFFICIENCY, MEASURE_LINT, MEASURE_RUN
from assay_proto.v1.task_pb2 import ENGINE_STOCK, Limits, Task


class PreparedSolution(PreparedTask):
    def __init__(
        self, language: Language, task: Task, choice: Choice, project: StockProject
    ) -> None:
        super().__init__(language, task, choice, project)
        self._has_checks = has_checks(task, language)
        self._discoverer = Discoverer(language, task)
        self._expected = [
            c.expected if c.HasField("expected") else None for c in cases_of(task).cases
        ]
        self._optional_tests: set[str] | None = None
        self._reference: pb.Result | None = None

    @classmethod
    async def prepare(cls, language: Language, driver: Driver, task: Task, choice: Choice) -> Self:
        bare = _without_answers(task)
        if not has_checks(task, language):
            # A driver wants checks, though here it will only lint. Streams presume the least.
            bare.streams.cases.add()
        open_project = (
            driver.prepare_stock if choice.engine == ENGINE_STOCK else driver.prepare_solution
        )
        prepared = cls(language, task, choice, await open_project(bare))
        try:
            if None in prepared._expected:
                await prepared._learn_from_reference()
        except BaseException:
            prepared.close()
            raise
        return prepared

    async def measure(
        self, code: str, measures: Measures, limits: Limits, *, list_units: bool = False
    ) -> pb.Result:
        runs = (MEASURE_RUN in measures or MEASURE_EFFICIENCY in measures) and self._has_checks
        result = await self._run(code, limits) if runs else pb.Result()
        if (
            MEASURE_EFFICIENCY in measures
            and self.task.workloads
            and result.status == pb.STATUS_PASSED
        ):
            with timed("efficiency"):
                await self._timekeeper.measure(self._discoverer.discover(code).code, limits, result)
        self._add_diff(result, code, measures)
        if MEASURE_LINT in measures:
            result.lint.SetInParent()
            with timed("lint"):
                result.findings.extend(await self.project.lint(code))
        return result

    async def reference_fault(self, limits: Limits) -> str | None:
        if not self.task.references or not self._has_checks:
            return None
        return fault_in(self._reference or await self._run(self.task.references[0], limits))

    @cached_property
    def _timekeeper(self) -> Timekeeper:
        references = [self._discoverer.discover(each).code for each in self.task.references]
        # Workloads need calls, which the stock engine never gets.
        return Timekeeper(self.task, cast(SolutionProject, self.project), references)

    async def _run(self, code: str, limits: Limits) -> pb.Result:
        discovery = self._discoverer.discover(code)
        execution = await run_steadily(self.project.run, discovery.code, limits)
        if not self._expected and _skipped(execution):
            require_tests(execution, await self._tests_that_may_skip())
        result = self._judge(execution)
        if discovery.found:
            result.entry_point = discovery.found
        elif discovery.problem and result.status != pb.STATUS_PASSED:
            result.reason = f"{discovery.problem}; {result.reason}"
        return result

    def _judge(self, execution: Execution) -> pb.Result:
        if self._expected and execution.compiled:
            settle_cases(execution, self.task, self._expected)
        result = verdict_of(execution)
        result.groups.extend(groups_of(self.task, result.tests.results))
        if execution.compiled:
            result.cases_told_apart = execution.cases_told_apart
            failures = (pb.OUTCOME_FAILED, pb.OUTCOME_ERRORED)
            if first := next((t for t in result.tests.results if t.outcome in failures), None):
                result.first_failure.CopyFrom(first)
        result.level = level_of(result)
        return result

    async def _run_reference(self) -> Execution:
        reference = self._discoverer.discover(self.task.references[0]).code
        # What the reference shows must not depend on the limits of one run.
        execution = await run_steadily(self.project.run, reference, REFERENCE_LIMITS)
        if stall := next((stop for stop in execution.stops if stop.is_stall), None):
            raise WorkerError(f"the reference has no verdict: {stall.reason}")
        return execution

    async def _learn_from_reference(self) -> None:
        execution = await self._run_reference()
        values = {test.result.name: test.actual for test in execution.tests}
        self._expected = [
            values.get(str(number)) if given is None else given
            for number, given in enumerate(self._expected)
        ]
        # Cases without a value are about to be skipped, which would hide the reference's fault.
        faulty = None in self._expected
        self._reference = verdict_of(execution) if faulty else self._judge(execution)

    async def _tests_that_may_skip(self) -> set[str]:
        if self._optional_tests is None:
            has_reference = bool(self.task.references)
            self._optional_tests = _skipped(await self._run_reference()) if has_reference else set()
        return self._optional_tests


def _skipped(execution: Execution) -> set[str]:
    return {t.result.name for t in execution.tests if t.result.outcome == pb.OUTCOME_SKIPPED}


def _without_answers(task: Task) -> Task:
    bare = Task()
    bare.CopyFrom(task)
    del bare.references[:]
    for case in cases_of(bare).cases:
        case.ClearField("expected")
        case.ClearField("also_right")
    return bare
