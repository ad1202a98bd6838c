"""Gets code measured against a task, sending only the files that the analyzer lacks."""

from assay.checking.fleet import Fleet, SharedAnalyzer
from assay.orchestrator.analyzers import UnknownDigestError
from assay_analyzers.verdict import verdict_of
from assay_languages.errors import WorkerError
from assay_languages.execution import Execution
from assay_proto.v1.analyzer_pb2 import AnalyzeRequest, PrepareTaskRequest, PrepareTaskResponse
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Result
from assay_proto.v1.task_pb2 import Task


async def measure(fleet: Fleet, task: Task, request: AnalyzeRequest) -> Result:
    """A task that does not compile gives a result that says so."""
    analyzer = await fleet.analyzer(task.language)
    try:
        return await _attempt(analyzer, task, request)
    except WorkerError as error:
        analyzer.last_prepared.pop(task.kind, None)
        if not isinstance(error, UnknownDigestError):
            await analyzer.recover()
    return await _attempt(analyzer, task, request)


async def _attempt(analyzer: SharedAnalyzer, task: Task, request: AnalyzeRequest) -> Result:
    preparation = await _prepare(analyzer, task)
    if preparation.diagnostics:
        return verdict_of(Execution(compiled=False, diagnostics=[*preparation.diagnostics]))
    request.task_digest = preparation.task_digest
    result = await analyzer.analyze(request)
    if result.status == STATUS_HARNESS_ERROR:
        raise WorkerError(result.reason)
    return result


async def _prepare(analyzer: SharedAnalyzer, task: Task) -> PrepareTaskResponse:
    request = PrepareTaskRequest(task=task, diagnose=True)
    if task.kind in analyzer.last_prepared:
        base, digest = analyzer.last_prepared[task.kind]
        if task == base:
            return PrepareTaskResponse(task_digest=digest)
        request.base_digest = digest
        for path, contents in base.files.items():
            if path not in task.files:
                request.dropped_paths.append(path)
            elif task.files[path] == contents:
                del request.task.files[path]
    preparation = await analyzer.prepare(request)
    if preparation.task_digest:
        analyzer.last_prepared[task.kind] = task, preparation.task_digest
    return preparation
