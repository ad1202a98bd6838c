"""Checks that the references of a suite pass, do so every time, and cover their source.

For a solution, it also checks that the task is not passed by writing nothing.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field

from assay.building.vetting import vet
from assay.orchestrator.analyzers import Analyzer
from assay_analyzers.verdict import fault_in
from assay_languages.errors import InputError
from assay_languages.tasks import asks_for_tests, cases_of
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_MUTATION,
    MEASURE_RUN,
    AnalyzeRequest,
    Measure,
    PrepareTaskRequest,
)
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result
from assay_proto.v1.task_pb2 import Limits, Task


@dataclass(frozen=True)
class Demands:
    runs: int
    coverage: float
    """The least share of functions, of statements and of branches."""
    mutation: float
    limits: Limits


@dataclass
class Verified:
    task_id: str
    faults: list[str] = field(default_factory=list)
    result: Result = field(default_factory=Result)
    """Of its first reference."""
    figures: str = ""
    """What its references use on its workloads."""


async def verify(
    analyzer: Analyzer, tasks: Sequence[Task], demands: Demands
) -> AsyncIterator[Verified]:
    """In the order of `tasks`. A few are checked at once, so that Go can share links."""
    step = max(1, analyzer.description.queue_capacity // (2 * demands.runs))
    for first in range(0, len(tasks), step):
        batch = tasks[first : first + step]
        checks = (_verify(analyzer, task, demands) for task in batch)
        for task, verified in zip(batch, await asyncio.gather(*checks), strict=True):
            # Timing takes seconds and a core of its own, so it is done for one task at a time.
            if task.workloads and len(task.references) > 1 and not verified.faults:
                vetted = await vet(analyzer, task, demands.limits, "reference")
                verified.faults, verified.figures = vetted.faults, vetted.figures
            yield verified


async def _verify(analyzer: Analyzer, task: Task, demands: Demands) -> Verified:
    try:
        verified = await _verify_references(analyzer, task, demands)
        if not asks_for_tests(task):
            verified.faults += [f async for f in _faults_of_checks(analyzer, task, demands.limits)]
    except InputError as error:
        return Verified(task.task_id, [str(error)])
    return verified


async def _verify_references(analyzer: Analyzer, task: Task, demands: Demands) -> Verified:
    verified = Verified(task.task_id, [] if task.references else ["it has no reference"])

    async def measure(code: str, measures: Sequence[Measure.ValueType]) -> Result:
        request = AnalyzeRequest(task=task, code=code, measures=measures, limits=demands.limits)
        return await analyzer.analyze(request)

    for number, reference in enumerate(task.references, 1):
        first, *again = await asyncio.gather(
            measure(reference, [MEASURE_RUN, MEASURE_MUTATION]),
            *(measure(reference, [MEASURE_RUN]) for _ in range(demands.runs - 1)),
        )
        if number == 1:
            verified.result = first
        which = f"reference {number}" if len(task.references) > 1 else "the reference"
        verified.faults += (f"{which} {fault}" for fault in _faults(first, again, demands))
    return verified


async def _faults_of_checks(analyzer: Analyzer, task: Task, limits: Limits) -> AsyncIterator[str]:
    # The cases on which the reference gives no value are skipped, so its own runs hide them.
    if not all(case.HasField("expected") for case in cases_of(task).cases):
        prepared = await analyzer.prepare(PrepareTaskRequest(task=task, limits=limits))
        if prepared.HasField("reference_fault"):
            yield f"the reference cannot supply the expected values: {prepared.reference_fault}"
    given = task.files.get(task.source_path, b"").decode(errors="replace")
    request = AnalyzeRequest(task=task, code=given, measures=[MEASURE_RUN], limits=limits)
    if (await analyzer.analyze(request)).status == STATUS_PASSED:
        yield f"{task.source_path} passes as it is given" if given else "an empty answer passes"


def _faults(first: Result, again: Sequence[Result], demands: Demands) -> Iterator[str]:
    if any(_behaviour(other) != _behaviour(first) for other in again):
        yield f"is flaky: its outcomes or coverage differ within {demands.runs} runs"
    elif fault := fault_in(first):
        yield f"gives {fault}"
    else:
        coverage = first.coverage
        for unit, lines in (
            ("functions", ()),
            ("statements", coverage.uncovered_lines),
            ("branches", coverage.uncovered_branch_lines),
        ):
            count = getattr(coverage, unit)
            if count.covered < demands.coverage * count.total:
                where = f" (see line {', '.join(map(str, lines[:10]))})" if lines else ""
                yield f"covers {count.covered} of {count.total} {unit}{where}"
        if first.mutation.killed < demands.mutation * first.mutation.total:
            yield f"kills {first.mutation.killed} of {first.mutation.total} mutants"


def _behaviour(result: Result) -> object:
    outcomes = sorted((test.name, test.outcome) for test in result.tests.results)
    return result.status, outcomes, result.coverage
