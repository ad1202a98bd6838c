"""Decides whether a task's references agree, and differ enough to make a scale."""

import re
from dataclasses import dataclass, field

from assay.orchestrator.analyzers import Analyzer
from assay_analyzers.efficiency.resources import SPACE, TIME, Resource
from assay_analyzers.verdict import fault_in
from assay_proto.v1.analyzer_pb2 import MEASURE_EFFICIENCY, MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.result_pb2 import Consumption, Efficiency, Result
from assay_proto.v1.task_pb2 import Limits, Task

_LEAST_GAP = 1.5


@dataclass
class Vetted:
    faults: list[str] = field(default_factory=list)
    figures: str = ""


async def vet(analyzer: Analyzer, task: Task, limits: Limits, noun: str) -> Vetted:
    """Measures each reference as if it were an answer. Each must already pass the cases."""
    measures, results = [MEASURE_RUN, MEASURE_EFFICIENCY], []
    for code in task.references:
        request = AnalyzeRequest(task=task, code=code, measures=measures, limits=limits)
        results.append(await analyzer.analyze(request))
    return judge_references(results, noun)


def judge_references(results: list[Result], noun: str) -> Vetted:
    named = {f"{noun} {number}": result for number, result in enumerate(results, 1)}
    for name, result in named.items():
        if not result.efficiency.time.HasField("used"):
            # The analyzer words it for an answer and its references.
            cause = re.sub("^the solution", name, result.efficiency.reason)
            return Vetted([re.sub("^reference", noun, cause) or f"{name} gives {fault_in(result)}"])
    measured = [result.efficiency for result in results]
    vetted = Vetted(figures=_figures(measured[0]))
    # Each measurement has all the references in it, so a gap must show every time.
    in_time, in_space = (
        [_gap(m.time, TIME) for m in measured],
        [_gap(m.space, SPACE) for m in measured],
    )
    if min(in_time) <= _LEAST_GAP and min(in_space) <= _LEAST_GAP:
        closest = min(measured, key=lambda m: max(_gap(m.time, TIME), _gap(m.space, SPACE)))
        vetted.faults.append(
            f"neither time nor memory differs by more than 50%: {_figures(closest)} (anything "
            f"less counts as {_milliseconds(TIME.floor)} ms and {_kibibytes(SPACE.floor)} KiB)"
        )
    unmet = {name: _unmet_bound(result) for name, result in named.items()}
    if all(unmet.values()):
        causes = (f"for {name}, {cause}" for name, cause in unmet.items())
        vetted.faults.append(f"no {noun} meets the requirements: {'; '.join(causes)}")
    return vetted


def _unmet_bound(result: Result) -> str | None:
    """Demands on form do not count, since the references of a variant need not obey them."""
    unmet = (each for each in result.unmet_requirements if each.rule in ("time", "space"))
    return next((each.message for each in unmet), None)


def _gap(consumption: Consumption, resource: Resource) -> float:
    return resource.seen(consumption.worst_reference) / resource.seen(consumption.best_reference)


def _figures(efficiency: Efficiency) -> str:
    time, space = efficiency.time, efficiency.space
    return (
        f"time from {_milliseconds(time.best_reference)} to "
        f"{_milliseconds(time.worst_reference)} ms, memory from "
        f"{_kibibytes(space.best_reference)} to {_kibibytes(space.worst_reference)} KiB"
    )


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.2f}"


def _kibibytes(size: float) -> str:
    return f"{size / 1024:,.0f}"
