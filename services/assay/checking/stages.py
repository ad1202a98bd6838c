"""Checks a source file and its tests, stage by stage. assay.proto says what each stage gives."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Iterable, Sequence
from dataclasses import replace

from assay.checking.fleet import Fleet
from assay.checking.measuring import measure
from assay.checking.static import in_order, parses, read_files, source_of
from assay.projects.subject import Subject
from assay_analyzers.graft import without_tests
from assay_languages.columns import recount_columns
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_languages.registry import language_named
from assay_languages.workspace import text_of
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_LINT,
    MEASURE_MAINTAINABILITY,
    MEASURE_MUTATION,
    MEASURE_READABILITY,
    MEASURE_RUN,
    AnalyzeRequest,
    Measure,
)
from assay_proto.v1.assay_pb2 import (
    STAGE_LINT,
    STAGE_MUTATION,
    STAGE_RUN,
    STAGE_STATIC,
    CheckResponse,
    FileReport,
    Stage,
)
from assay_proto.v1.result_pb2 import STATUS_NO_TESTS, Finding, Result
from assay_proto.v1.task_pb2 import ENGINE_WARM, TASK_KIND_WRITE_CODE, Limits, Task

_STAGES = (STAGE_STATIC, STAGE_LINT, STAGE_RUN, STAGE_MUTATION)
_SOURCE_MEASURES: Sequence[Measure.ValueType] = (
    MEASURE_LINT,
    MEASURE_READABILITY,
    MEASURE_MAINTAINABILITY,
)


async def check(
    fleet: Fleet,
    subject: Subject,
    stages: Collection[Stage.ValueType] = (),
    limits: Limits | None = None,
) -> AsyncGenerator[CheckResponse]:
    """No stages means all. Paths in the replies are those of the subject's task."""
    if unknown := set(stages).difference(_STAGES):
        raise InputError(f"there is no stage numbered {min(unknown)}")
    stages, limits, task = stages or _STAGES, with_defaults(limits), subject.task

    def reply(
        stage: Stage.ValueType, files: Iterable[FileReport] = (), result: Result | None = None
    ) -> CheckResponse:
        return CheckResponse(
            stage=stage,
            source_path=task.source_path,
            test_path=task.test_path,
            files=files,
            result=result,
            files_left_out=subject.left_out,
        )

    async def lint() -> CheckResponse:
        return reply(STAGE_LINT, await _lint(fleet, subject, read))

    async def run() -> CheckResponse:
        return reply(STAGE_RUN, result=await run_tests(fleet, subject, MEASURE_RUN, limits))

    if STAGE_STATIC in stages or STAGE_LINT in stages:
        read = await asyncio.to_thread(read_files, subject)
    if STAGE_STATIC in stages:
        yield reply(STAGE_STATIC, read)
    steps = {STAGE_RUN: run, STAGE_LINT: lint}
    running = [asyncio.create_task(step()) for stage, step in steps.items() if stage in stages]
    try:
        for finished in asyncio.as_completed(running):
            yield await finished
    finally:
        for each in running:
            each.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if STAGE_MUTATION in stages:
        ran = running[0].result().result if STAGE_RUN in stages else None
        # Only a run that was measured by probes can be repeated on mutants.
        if ran is None or ran.coverage.HasField("statements"):
            ran = await run_tests(fleet, subject, MEASURE_MUTATION, limits)
        yield reply(STAGE_MUTATION, result=ran)


async def check_alone(
    fleet: Fleet, subjects: Sequence[Subject], path: str, stages: Collection[Stage.ValueType]
) -> AsyncGenerator[CheckResponse]:
    """Finds in the file at `path` what holds whichever of these it belongs to. It runs nothing."""
    is_source = path == subjects[0].task.source_path
    if is_source:
        subjects = [replace(subjects[0], tests=None)]
    for stage in sorted(set(stages)):
        replies = [reply for each in subjects async for reply in check(fleet, each, [stage])]
        report, *others = (reply.files[-1] for reply in replies)
        agreed = [each for each in report.findings if all(each in it.findings for it in others)]
        report.ClearField("findings")
        report.findings.extend(agreed)
        source_path, test_path = (path, "") if is_source else ("", path)
        yield CheckResponse(
            stage=stage, source_path=source_path, test_path=test_path, files=[report]
        )


async def run_tests(
    fleet: Fleet,
    subject: Subject,
    up_to: Measure.ValueType,
    limits: Limits,
    *,
    list_units: bool = False,
) -> Result:
    task, code, language = subject.task, subject.tests, language_named(subject.task.language)
    if code is None:
        # This compiles the source, and lists all that there is to cover and to kill.
        code = without_tests(language.GRAMMAR, task.files[task.source_path])
    request = AnalyzeRequest(code=code, measures=[up_to], limits=limits, list_units=list_units)
    result = await measure(fleet, task, request)
    if subject.tests is None and result.status == STATUS_NO_TESTS:
        result.reason = "there is no test file"
    result.language = task.language
    for path in {diagnostic.path for diagnostic in result.diagnostics}:
        text = code if path == task.test_path else text_of(task.files.get(path, b""))
        own = [each for each in result.diagnostics if each.path == path]
        recount_columns(own, text, language.COLUMN_ENCODING)
    return result


async def _lint(fleet: Fleet, subject: Subject, read: Sequence[FileReport]) -> list[FileReport]:
    task = subject.task
    asks = [(_around_source(task), source_of(subject), _SOURCE_MEASURES)]
    if subject.tests is not None:
        asks.append((task, subject.tests, (MEASURE_LINT,)))
    reports = []
    for static, (around, code, measures) in zip(read, asks, strict=True):
        found = []
        if parses(static):
            result = await measure(fleet, around, AnalyzeRequest(code=code, measures=measures))
            found = _new_findings(result, static)
        reports.append(FileReport(path=static.path, findings=in_order(found)))
    return reports


def _new_findings(result: Result, static: FileReport) -> list[Finding]:
    review = result.maintainability
    breaches = result.readability.breaches if static.HasField("complexity") else ()
    every = (*result.findings, *review.smells, *review.security, *breaches)
    found = {_identity(finding): finding for finding in every}
    for finding in static.findings:
        found.pop(_identity(finding), None)
    return list(found.values())


def _around_source(task: Task) -> Task:
    """One whose answer is the source file, so that it can be prepared whatever that holds."""
    around = Task()
    around.CopyFrom(task)
    del around.files[task.source_path]
    around.kind, around.engine, around.test_path = TASK_KIND_WRITE_CODE, ENGINE_WARM, ""
    # It is never run, and this check presumes the least.
    around.streams.cases.add(expected="")
    return around


def _identity(finding: Finding) -> tuple[str, int, str]:
    return finding.rule, finding.line, finding.message
