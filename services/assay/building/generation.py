"""Gets a task's inputs from a generator, and its values from a solution, in the sandbox."""

import asyncio
import json
from collections.abc import Sequence

from assay.building.draft import Inputs, case_draws, workload_draws
from assay.orchestrator.analyzers import Analyzer
from assay_analyzers.verdict import fault_in
from assay_languages.errors import InputError
from assay_languages.limits import REFERENCE_LIMITS
from assay_languages.python import language as python
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import (
    COMPARISON_ANY_VALUE,
    TASK_KIND_WRITE_CODE,
    Limits,
    Task,
    Workload,
)

GENERATOR_LANGUAGE = python

# It follows the generator, whose lines keep their numbers. A long text would come back as its
# digest, unless it is in a list.
_CALLER = """

def _assay_arguments(seed=None, size=None):
    import json, random

    random.seed(f"{seed}/module")
    arguments = edge_case() if seed is None else generate(random.Random(seed), size)
    if not isinstance(arguments, (list, tuple)):
        kind = type(arguments).__name__
        raise TypeError(f"it must return a list with an item for each argument, not {kind}")
    return [json.dumps(arguments)]
"""


async def generate(analyzer: Analyzer, generator: str, seed: int, sizes: Sequence[int]) -> Inputs:
    """Raises InputError if the generator fails, or does not follow from the seed."""
    cases = case_draws(seed, max(sizes))
    task = Task(
        task_id="generator",
        kind=TASK_KIND_WRITE_CODE,
        language=python.NAME,
        source_path="generator.py",
        entry_point="_assay_arguments",
    )
    task.calls.cases.add(name="edge_case()", input="[]")
    for draw in (*cases, *workload_draws(seed, sizes)):
        task.calls.cases.add(name=f"generate(random, {draw.size})", input=json.dumps(draw))
    runs = (values_of(analyzer, task, generator + _CALLER, REFERENCE_LIMITS) for _ in range(2))
    first, second = await asyncio.gather(*runs)
    if fault := fault_in(first) or fault_in(second):
        line = first.first_failure.line
        place = f" at line {line}" if 0 < line <= len(generator.splitlines()) else ""
        raise InputError(f"the generator gives {fault}{place}")
    for once, again in zip(first.tests.results, second.tests.results, strict=True):
        if once.actual != again.actual:
            raise InputError(
                f"the generator's {once.name} differs between two runs with one seed; "
                "take all randomness from its first argument"
            )
    edge_case, *drawn = (_arguments(test.name, test.actual) for test in first.tests.results)
    large = zip(sizes, drawn[len(cases) :], strict=True)
    return Inputs(edge_case, drawn[: len(cases)], [Workload(size=n, input=i) for n, i in large])


async def values_of(analyzer: Analyzer, task: Task, code: str, limits: Limits) -> Result:
    """Each case passes if it returns plain data, which is then its `actual`."""
    asking = Task()
    asking.CopyFrom(task)
    del asking.workloads[:]
    asking.calls.comparison, asking.calls.keep_values = COMPARISON_ANY_VALUE, True
    for case in asking.calls.cases:
        case.expected = "null"
    request = AnalyzeRequest(task=asking, code=code, measures=[MEASURE_RUN], limits=limits)
    return await analyzer.analyze(request)


def _arguments(call: str, value: str) -> str:
    try:
        match json.loads(value):
            case [str(text)] if isinstance(arguments := json.loads(text), list):
                return json.dumps(arguments)
            case {"$digest": _}:
                raise InputError(f"the inputs are too large by {call}; use smaller sizes")
    except (ValueError, RecursionError) as error:
        raise InputError(f"the generator's {call} cannot be read: {error}") from None
    raise InputError(f"the generator's {call} gives no list of arguments")
