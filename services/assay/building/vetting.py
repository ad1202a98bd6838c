"""Decides whether a task's references agree, and differ enough to make a scale."""

from dataclasses import dataclass, field

from assay.inputs.requirements import requirements_row
from assay.orchestrator.analyzers import Analyzer
from assay_proto.v1.analyzer_pb2 import MEASURE_EFFICIENCY, MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.result_pb2 import Consumption, Efficiency, Result
from assay_proto.v1.task_pb2 import Bound, Limits, Task

_LEAST_RATIO = 1.5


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
    return judge_references(task, results, noun)


def judge_references(task: Task, results: list[Result], noun: str) -> Vetted:
    if faults := [
        f"{noun} {number} was not measured in full: {result.efficiency.reason or result.reason}"
        for number, result in enumerate(results, 1)
        if not result.HasField("efficiency") or result.efficiency.HasField("reason")
    ]:
        return Vetted(faults)
    measured = [result.efficiency for result in results]
    figures = _figures(measured[0])
    # Each measurement has all the references in it, so a difference must show every time.
    if not any(all(_differs(getattr(m, key)) for m in measured) for key in ("time", "space")):
        closest = min(measured, key=lambda m: (_differs(m.time), _differs(m.space)))
        faults.append(
            f"neither time nor memory differs measurably by more than 50%: {_figures(closest)}"
        )
    demands = requirements_row(task.requirements)
    keys = [key for key in ("time", "space") if key in demands]
    if not any(all(getattr(result.requirements, key) for key in keys) for result in results):
        wanted = " and ".join(f"{demands[key]} {key}" for key in keys)
        found = ", ".join(f"{noun} {n} has {_growth(m, keys)}" for n, m in enumerate(measured, 1))
        faults.append(f"no {noun} grows within {wanted}: {found}")
    return Vetted(faults, figures)


def _differs(resource: Consumption) -> bool:
    # There is no index where the gap is within the noise, as between 0 bytes and 100.
    apart = resource.worst_reference > _LEAST_RATIO * resource.best_reference
    return apart and resource.HasField("index")


def _figures(efficiency: Efficiency) -> str:
    time, space = efficiency.time, efficiency.space
    return (
        f"time from {time.best_reference * 1e3:,.3f} to {time.worst_reference * 1e3:,.3f} ms, "
        f"memory from {space.best_reference / 1024:,.0f} to {space.worst_reference / 1024:,.0f} KiB"
    )


def _growth(efficiency: Efficiency, keys: list[str]) -> str:
    names = {key: Bound.Name(getattr(efficiency, key).growth) for key in keys}
    return " and ".join(f"{name.removeprefix('BOUND_').lower()} {k}" for k, name in names.items())
