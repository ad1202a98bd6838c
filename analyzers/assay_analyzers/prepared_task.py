"""What is the same for every kind of task, once it is ready to measure answers."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property

from assay_analyzers.diff import References
from assay_analyzers.engines import Choice
from assay_languages.language import Language, StockProject
from assay_languages.review import Review
from assay_proto.v1.analyzer_pb2 import MEASURE_DIFF, Measure
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Limits, Task

Measures = Collection[Measure.ValueType]


class PreparedTask(ABC):
    def __init__(
        self, language: Language, task: Task, choice: Choice, project: StockProject
    ) -> None:
        """Every kind of project can do what a stock one can."""
        self.language = language
        self.task = task
        self.choice = choice
        self.project = project

    @abstractmethod
    async def measure(
        self, code: str, measures: Measures, limits: Limits, *, list_units: bool = False
    ) -> Result:
        """`list_units` is as in AnalyzeRequest, and means nothing where there are no probes."""

    @abstractmethod
    async def reference_fault(self, limits: Limits) -> str | None:
        """Why the task's first reference does not pass here."""

    async def review(self, code: str) -> Review:
        return await self.project.review(code)

    def close(self) -> None:
        self.project.close()

    def _add_diff(self, result: Result, code: str, measures: Measures) -> None:
        if MEASURE_DIFF in measures and (diff := self._references.diff(code)) is not None:
            result.diff.CopyFrom(diff)

    @cached_property
    def _references(self) -> References:
        return References(self.language.GRAMMAR, self.task.references)
