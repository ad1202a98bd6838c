"""Turns the facts of a run into one status, the same way in every language."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator

from assay_languages.execution import Execution, Stop
from assay_languages.metrics import timed
from assay_proto.enums import name_of
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.task_pb2 import Limits

# From the weakest cause to the one that outranks all others.
_RANKS = (
    pb.STATUS_FAILED,
    pb.STATUS_RUNTIME_ERROR,
    pb.STATUS_EARLY_EXIT,
    pb.STATUS_COMPILE_ERROR,
    pb.STATUS_TIMEOUT,
    pb.STATUS_OUTPUT_LIMIT,
    pb.STATUS_MEMORY_LIMIT,
)
_STATUS_OF_OUTCOME = {
    pb.OUTCOME_FAILED: pb.STATUS_FAILED,
    pb.OUTCOME_ERRORED: pb.STATUS_RUNTIME_ERROR,
}
_REASON_CHARACTERS = 300


async def run_steadily(
    run: Callable[[str, Limits], Awaitable[Execution]], code: str, limits: Limits
) -> Execution:
    with timed("run"):
        execution = await run(code, limits)
        # A kill from outside is not the answer's fault. One that it deals itself happens again.
        return await run(code, limits) if execution.killed else execution


def fault_in(result: pb.Result) -> str | None:
    """Its status and reason, unless it passed."""
    if result.status == pb.STATUS_PASSED:
        return None
    return f"{name_of(pb.Status, result.status)}: {result.reason}"


def verdict_of(execution: Execution) -> pb.Result:
    result = pb.Result(compiled=execution.compiled, diagnostics=execution.diagnostics)
    if execution.compiled:
        result.tests.CopyFrom(_tally(execution))
        result.output.CopyFrom(execution.output)
        if execution.native_coverage:
            result.coverage.CopyFrom(execution.native_coverage)
    if faults := list(_faults(execution)):
        worst = max(faults, key=lambda fault: _RANKS.index(fault.status))
        result.status = worst.status
        result.reason = " ".join(worst.reason.split())[:_REASON_CHARACTERS]
    elif result.tests.passed:
        result.status = pb.STATUS_PASSED
    else:
        result.status = pb.STATUS_NO_TESTS
        result.reason = "every test was skipped" if result.tests.skipped else "no test ran"
    return result


def _faults(execution: Execution) -> Iterator[Stop]:
    yield from execution.stops
    if not execution.compiled:
        first = next(map(_located, execution.diagnostics), "the compiler rejected it")
        yield Stop(pb.STATUS_COMPILE_ERROR, first)
    for result in (test.result for test in execution.tests):
        if status := _STATUS_OF_OUTCOME.get(result.outcome):
            yield Stop(
                status, f"{result.name}: {result.message}" if result.message else result.name
            )
        elif result.outcome == pb.OUTCOME_NOT_RUN and not execution.stops:
            yield Stop(pb.STATUS_EARLY_EXIT, f"{result.name} never reported")


def _located(diagnostic: pb.Diagnostic) -> str:
    place = f"{diagnostic.path}:{diagnostic.line}" if diagnostic.line else diagnostic.path
    return f"{place}: {diagnostic.message}" if place else diagnostic.message


def _tally(execution: Execution) -> pb.Tests:
    results = [test.result for test in execution.tests]
    counts = Counter(result.outcome for result in results)
    return pb.Tests(
        passed=counts[pb.OUTCOME_PASSED],
        failed=counts[pb.OUTCOME_FAILED],
        errored=counts[pb.OUTCOME_ERRORED],
        skipped=counts[pb.OUTCOME_SKIPPED],
        not_run=counts[pb.OUTCOME_NOT_RUN],
        results=results,
    )
