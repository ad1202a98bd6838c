"""Gives a drafted task its expected values, and says whether it is worth keeping."""

from assay.building.generation import values_of
from assay.building.vetting import Vetted, vet
from assay.orchestrator.analyzers import Analyzer
from assay_analyzers.verdict import fault_in
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.result_pb2 import STATUS_FAILED, STATUS_PASSED, Result
from assay_proto.v1.task_pb2 import Limits, Task


async def complete(analyzer: Analyzer, task: Task, limits: Limits) -> Vetted:
    first = await values_of(analyzer, task, task.references[0], limits)
    if first.status != STATUS_PASSED:
        return Vetted([_failure(1, first)])
    for case, test in zip(task.calls.cases, first.tests.results, strict=True):
        case.expected = test.actual
    # The first is run again too, in case it gives other values each time.
    for number, code in enumerate(task.references, 1):
        request = AnalyzeRequest(task=task, code=code, measures=[MEASURE_RUN], limits=limits)
        result = await analyzer.analyze(request)
        if result.status == STATUS_FAILED:
            return Vetted([_disagreement(number, result)])
        if result.status != STATUS_PASSED:
            return Vetted([_failure(number, result)])
    if len({case.expected for case in task.calls.cases}) == 1:
        value = task.calls.cases[0].expected[:100]
        return Vetted([f"every case gives {value}, so an answer could pass by returning just that"])
    return await vet(analyzer, task, limits, "solution")


def _failure(number: int, result: Result) -> str:
    failure = result.first_failure
    if result.status == STATUS_FAILED:
        return f"solution {number} returns {failure.actual} on {failure.name}, not plain data"
    arguments = f" (the arguments of {failure.name} are {failure.input})" if failure.input else ""
    return f"solution {number} gives {fault_in(result)}{arguments}"


def _disagreement(number: int, result: Result) -> str:
    failure, tests = result.first_failure, result.tests
    other = "a second run of it" if number == 1 else f"solution {number}"
    return (
        f"solution 1 and {other} disagree on {tests.failed} of {len(tests.results)} cases. "
        f"On {failure.name}, with the arguments {failure.input}, "
        f"they give {failure.expected} and {failure.actual}"
    )
