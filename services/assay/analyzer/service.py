"""The analyzer service for one language, as analyzer.proto describes it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import grpc
import structlog

from assay.analyzer.batches import answer_each
from assay.analyzer.task_cache import TaskCache
from assay.analyzer.versions import own_versions
from assay.rpc.calls import Context, answering
from assay.rpc.metrics import QUEUE, QUEUE_CAPACITY, REFUSALS, RESULTS
from assay.rpc.transport import (
    INSTANCE_KEY,
    QUEUE_FULL_TRAILER,
    SETUP_KEY,
    setup_digest,
    traits_of,
)
from assay_analyzers.prepared import MEASURES, analyze, prepare
from assay_languages.errors import InputError, UncompilableError
from assay_languages.language import Driver, Language
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB, with_defaults
from assay_languages.sandbox.site import Site
from assay_languages.tasks import check_task
from assay_proto.enums import name_of
from assay_proto.v1 import analyzer_pb2 as pb
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceServicer
from assay_proto.v1.result_pb2 import Status
from assay_proto.v1.task_pb2 import Task

log = structlog.get_logger()


# Enough for every job to have a full batch waiting behind the one that it works on.
_CALLS_PER_JOB = 64


class AnalyzerService(AnalyzerServiceServicer):
    def __init__(
        self, language: Language, driver: Driver, site: Site, *, local_projects: bool = False
    ) -> None:
        self._language = language
        self._local_projects = local_projects
        self._tasks = TaskCache(partial(prepare, language, driver))
        self._calls = 0
        self._description = pb.DescribeResponse(
            language=language.NAME,
            tool_versions={**own_versions(language), **driver.versions},
            measures=MEASURES,
            confinement=site.confinement,
            jobs=site.jobs,
            queue_capacity=site.jobs * _CALLS_PER_JOB,
        )
        self._setup = setup_digest(self._description)
        self._instance = secrets.token_hex(8)
        self._queue = QUEUE.labels(language.NAME)
        QUEUE_CAPACITY.labels(language.NAME).set(self._description.queue_capacity)

    async def Describe(self, request: pb.DescribeRequest, context: Context) -> pb.DescribeResponse:
        context.set_trailing_metadata(((INSTANCE_KEY, self._instance),))
        return self._description

    async def PrepareTask(
        self, request: pb.PrepareTaskRequest, context: Context
    ) -> pb.PrepareTaskResponse:
        async with self._call("PrepareTask", context):
            limits = with_defaults(request.limits)
            digest = self._add(await self._whole_task(request))
            try:
                async with self._tasks.use(digest) as prepared:
                    fault = await prepared.reference_fault(limits)
            except UncompilableError as error:
                if not request.diagnose:
                    raise
                return pb.PrepareTaskResponse(diagnostics=error.diagnostics)
            return pb.PrepareTaskResponse(task_digest=digest, reference_fault=fault)

    async def Analyze(self, request: pb.AnalyzeRequest, context: Context) -> pb.AnalyzeResponse:
        async with self._call("Analyze", context):
            if len(request.code.encode()) > MAX_RESPONSE_BYTES:
                raise InputError(f"the code is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB")
            if unknown := set(request.measures).difference(MEASURES):
                raise InputError(f"this analyzer has no measure numbered {min(unknown)}")
            if not request.WhichOneof("subject"):
                raise InputError("the request has neither a task nor a task_digest")
            digest = self._add(request.task) if request.HasField("task") else request.task_digest
            async with self._tasks.use(digest) as prepared:
                result = await analyze(prepared, request)
            if result.HasField("status"):
                RESULTS.labels(self._language.NAME, name_of(Status, result.status)).inc()
            return pb.AnalyzeResponse(result=result)

    async def AnalyzeBatch(self, request: pb.AnalyzeBatchRequest, context: Context) -> None:  # type: ignore[override]
        await answer_each(self.Analyze, request, context)

    async def until_idle(self) -> None:
        """Waits for cancelled calls to let go of their workers."""
        while self._calls:
            await asyncio.sleep(0.005)

    async def _whole_task(self, request: pb.PrepareTaskRequest) -> Task:
        task = request.task
        if request.base_digest:
            async with self._tasks.use(request.base_digest) as base:
                for path in set(base.task.files).difference(task.files, request.dropped_paths):
                    task.files[path] = base.task.files[path]
        return task

    def _add(self, task: Task) -> str:
        if task.language != (own := self._language.NAME):
            raise InputError(f"the task is in {task.language!r}, and this analyzer is for {own}")
        if task.environment and not self._local_projects:
            raise InputError(
                "the task names an environment, and this analyzer is not for local projects"
            )
        check_task(task, self._language)
        return self._tasks.add(task)

    @asynccontextmanager
    async def _call(self, method: str, context: Context) -> AsyncIterator[None]:
        """Holds a place in the queue."""
        if dict(context.invocation_metadata() or ()).get(SETUP_KEY, self._setup) != self._setup:
            REFUSALS.labels("setup").inc()
            traits = ", ".join(map(" ".join, sorted(traits_of(self._description).items())))
            await context.abort(
                grpc.StatusCode.ABORTED,
                f"its tools or confinement differ from those that the run began with ({traits}), "
                "so their results cannot be mixed",
            )
        if self._calls >= self._description.queue_capacity:
            REFUSALS.labels("queue_full").inc()
            context.set_trailing_metadata((QUEUE_FULL_TRAILER,))
            await context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "the analyzer's queue is full")
        self._calls += 1
        try:
            with self._queue.track_inprogress():
                async with answering(log, method, context):
                    yield
        finally:
            self._calls -= 1
