"""A task that asks for tests, made ready for its project's real test command."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from assay_analyzers.diff import References
from assay_analyzers.engines import Choice
from assay_analyzers.lint.linter import Linter
from assay_analyzers.verdict import fault_in, run_steadily, verdict_of
from assay_languages.language import Language, StockProject
from assay_languages.metrics import timed
from assay_languages.review import Review
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_DIFF,
    MEASURE_LINT,
    MEASURE_MUTATION,
    MEASURE_RUN,
    Measure,
)
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Limits, Task


@dataclass(frozen=True)
class StockSubject:
    """It has no probes, so there is no mutation, and no coverage of single tests."""

    language: Language
    task: Task
    choice: Choice
    project: StockProject

    async def measure(
        self, code: str, measures: Collection[Measure.ValueType], limits: Limits
    ) -> Result:
        runs = MEASURE_RUN in measures or MEASURE_MUTATION in measures
        result = await self._run(code, limits) if runs else Result()
        if MEASURE_DIFF in measures and (diff := self._references.diff(code)) is not None:
            result.diff.CopyFrom(diff)
        if MEASURE_LINT in measures:
            with timed("lint"):
                result.MergeFrom(self._linter.lint(code, result, await self.project.lint(code)))
        return result

    async def reference_fault(self, limits: Limits) -> str | None:
        if not self.task.references:
            return None
        return fault_in(await self._run(self.task.references[0], limits))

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

    async def _run(self, code: str, limits: Limits) -> Result:
        return verdict_of(await run_steadily(self.project.run, code, limits))
