"""The measures that read an answer's code, whether it is a solution or a test file."""

from collections.abc import Awaitable, Callable
from functools import cache

from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import Parsed, parse
from assay_analyzers.readability.checklist import readability_of
from assay_analyzers.readability.requirements import check_requirements
from assay_languages.language import Language
from assay_languages.review import Review
from assay_languages.tasks import asks_for_tests
from assay_proto.enums import name_of
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_COMPLEXITY,
    MEASURE_MAINTAINABILITY,
    MEASURE_READABILITY,
    AnalyzeRequest,
)
from assay_proto.v1.result_pb2 import Complexity, Finding, Result
from assay_proto.v1.task_pb2 import BOUND_UNKNOWN, Bound, Task

_REVIEWED = {MEASURE_READABILITY, MEASURE_MAINTAINABILITY}
_STATIC = {*_REVIEWED, MEASURE_COMPLEXITY}
_UNPARSED = "the code does not parse, or is too costly to parse"


async def quality_of(
    language: Language,
    task: Task,
    request: AnalyzeRequest,
    review: Callable[[str], Awaitable[Review]],
) -> Result:
    """Its verdicts on `time` and `space` come from the static bound."""
    result, measures = Result(), request.measures or _STATIC
    stated = [field.name for field, _ in task.requirements.ListFields()]
    if not stated and _STATIC.isdisjoint(measures):
        return result
    if (parsed := parse(language, request.code)) is None:
        for key in stated:
            _settle(result, key, fault=_UNPARSED)
        if not _STATIC.isdisjoint(measures):
            result.quality_reason = _UNPARSED
        return result
    reviewed = Review() if _REVIEWED.isdisjoint(measures) else await review(request.code)
    if MEASURE_READABILITY in measures:
        result.readability.CopyFrom(readability_of(parsed, request.thresholds, reviewed, task))
    if MEASURE_MAINTAINABILITY in measures:
        if metrics := maintainability_of(parsed):
            result.maintainability.CopyFrom(metrics)
            result.maintainability.smells.extend(reviewed.smells)
            result.maintainability.security.extend(reviewed.security)
        else:
            result.quality_reason = "the code is too large or too deeply nested to examine"
    complexity = cache(lambda: complexity_of(parsed, task.entry_point))
    if MEASURE_COMPLEXITY in measures and not asks_for_tests(task):
        result.complexity.CopyFrom(complexity())
    if stated:
        met, unmet = check_requirements(parsed, task)
        result.requirements.CopyFrom(met)
        result.unmet_requirements.extend(unmet)
    for key, asked in ("time", task.requirements.time), ("space", task.requirements.space):
        if asked:
            _settle(result, key, _growth_fault(parsed, task, complexity(), key, asked))
    return result


def add_quality(result: Result, quality: Result) -> None:
    """A requirement that `result` has settled by measuring keeps that verdict."""
    measured = {field.name for field, _ in result.requirements.ListFields()}
    for key in measured:
        quality.requirements.ClearField(key)  # type: ignore[arg-type]
    unmet = [finding for finding in quality.unmet_requirements if finding.rule not in measured]
    quality.ClearField("unmet_requirements")
    result.MergeFrom(quality)
    result.unmet_requirements.extend(unmet)


def _growth_fault(
    parsed: Parsed, task: Task, complexity: Complexity, key: str, asked: Bound.ValueType
) -> str | None:
    found, reason = getattr(complexity, key), getattr(complexity, f"{key}_reason")
    if all(node.is_extra for node in parsed.root.children):
        return "there is no code"
    if found == BOUND_UNKNOWN:
        return f"its {key} cannot be told from the code: {reason}"
    if task.entry_point and not complexity.functions:
        return "there is no function"
    if found > asked:
        return f"its {key} is {name_of(Bound, found)}, not {name_of(Bound, asked)}: {reason}"
    return None


def _settle(result: Result, key: str, fault: str | None) -> None:
    setattr(result.requirements, key, fault is None)
    if fault:
        result.unmet_requirements.append(Finding(rule=key, line=1, column=1, message=fault))
