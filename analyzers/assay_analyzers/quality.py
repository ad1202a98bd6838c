"""The measures that read an answer's code, whether it is a solution or a test file."""

from collections.abc import Awaitable, Callable, Collection

from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import Parsed, parse
from assay_analyzers.readability.checklist import readability_of
from assay_analyzers.readability.requirements import check_requirements
from assay_languages.language import Language
from assay_languages.review import Review
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_COMPLEXITY,
    MEASURE_MAINTAINABILITY,
    MEASURE_READABILITY,
    Measure,
)
from assay_proto.v1.result_pb2 import Finding, Result
from assay_proto.v1.task_pb2 import BOUND_UNKNOWN, Bound, Task, Thresholds

_REVIEWED = {MEASURE_READABILITY, MEASURE_MAINTAINABILITY}
_STATIC = {*_REVIEWED, MEASURE_COMPLEXITY}


async def add_quality(
    result: Result,
    language: Language,
    task: Task,
    code: str,
    measures: Collection[Measure.ValueType],
    thresholds: Thresholds,
    review: Callable[[str], Awaitable[Review]],
) -> None:
    stated = [field.name for field, _ in task.requirements.ListFields()]
    if not stated and _STATIC.isdisjoint(measures):
        return
    if (parsed := parse(language, code)) is None:
        for key in stated:
            _settle(result, key, fault="the code does not parse")
        return
    reviewed = Review() if _REVIEWED.isdisjoint(measures) else await review(code)
    if MEASURE_READABILITY in measures:
        result.readability.CopyFrom(readability_of(parsed, thresholds, reviewed, task))
    if MEASURE_MAINTAINABILITY in measures and (metrics := maintainability_of(parsed)):
        result.maintainability.CopyFrom(metrics)
        result.maintainability.smells.extend(reviewed.smells)
        result.maintainability.security.extend(reviewed.security)
    if MEASURE_COMPLEXITY in measures and not asks_for_tests(task):
        result.complexity.CopyFrom(complexity_of(parsed, result.entry_point or task.entry_point))
    if stated:
        met, unmet = check_requirements(parsed, task)
        result.requirements.MergeFrom(met)
        result.unmet_requirements.extend(unmet)
        _settle_growth(result, parsed, task)


def _settle_growth(result: Result, parsed: Parsed, task: Task) -> None:
    """The static bound judges the demands on time and space that no measurement has."""
    keys = [
        key
        for key in ("time", "space")
        if task.requirements.HasField(key) and not result.requirements.HasField(key)
    ]
    if not keys:
        return
    complexity = result.complexity
    if not result.HasField("complexity"):
        complexity = complexity_of(parsed, result.entry_point or task.entry_point)
    for key in keys:
        found, reason = getattr(complexity, key), getattr(complexity, f"{key}_reason")
        fault = None
        if all(node.is_extra for node in parsed.root.children):
            fault = "there is no code"
        elif found == BOUND_UNKNOWN:
            fault = f"its {key} cannot be told from the code: {reason}"
        elif found > (asked := getattr(task.requirements, key)):
            fault = f"its {key} is {_named(found)}, not {_named(asked)}: {reason}"
        _settle(result, key, fault)


def _settle(result: Result, key: str, fault: str | None) -> None:
    if result.requirements.HasField(key):
        return
    setattr(result.requirements, key, fault is None)
    if fault:
        result.unmet_requirements.append(Finding(rule=key, line=1, column=1, message=fault))


def _named(bound: Bound.ValueType) -> str:
    return Bound.Name(bound).removeprefix("BOUND_").lower()
