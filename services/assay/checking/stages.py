"""Checks a source file and its tests, stage by stage. assay.proto says what each stage gives."""

import asyncio
from collections.abc import AsyncGenerator, Collection, Iterable, Sequence

from assay.checking.fleet import Fleet
from assay.checking.measuring import measure
from assay.checking.static import in_order, parses, read_files, source_of
from assay.projects.subject import Subject
from assay_analyzers.graft import without_tests
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_languages.registry import language_named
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
_SOURCE_MEASURES = (MEASURE_LINT, MEASURE_READABILITY, MEASURE_MAINTAINABILITY)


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


async def run_tests(
    fleet: Fleet,
    subject: Subject,
    up_to: Measure.ValueType,
    limits: Limits,
    *,
    list_units: bool = False,
) -> Result:
    task, code = subject.task, subject.tests
    if code is None:
        # This compiles the source, and lists all that there is to cover and to kill.
        code = without_tests(language_named(task.language).GRAMMAR, task.files[task.source_path])
    request = AnalyzeRequest(code=code, measures=[up_to], limits=limits, list_units=list_units)
    result = await measure(fleet, task, request)
    if subject.tests is None and result.status == STATUS_NO_TESTS:
        result.reason = "there is no test file"
    result.language = task.language
    return result


async def _lint(fleet: Fleet, subject: Subject, read: Sequence[FileReport]) -> list[FileReport]:
    async def of_source() -> list[Finding]:
        request = AnalyzeRequest(code=source_of(subject), measures=_SOURCE_MEASURES)
        result = await measure(fleet, _around_source(subject.task), request)
        review = result.maintainability
        breaches = result.readability.breaches if read[0].HasField("complexity") else ()
        return [*result.findings, *review.smells, *review.security, *breaches]

    async def of_tests() -> list[Finding]:
        request = AnalyzeRequest(code=subject.tests, measures=[MEASURE_LINT])
        return [*(await measure(fleet, subject.task, request)).findings]

    reports = []
    for static, find in zip(read, (of_source, of_tests), strict=False):
        found = {_identity(each): each for each in await find()} if parses(static) else {}
        for finding in static.findings:
            found.pop(_identity(finding), None)
        reports.append(FileReport(path=static.path, findings=in_order(found.values())))
    return reports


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
