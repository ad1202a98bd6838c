"""The public service, as assay.proto describes it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from structlog.typing import FilteringBoundLogger

from assay.checking.fleet import Fleet
from assay.checking.ranking import rank
from assay.checking.stages import check
from assay.projects.subject import Subject, subject_of
from assay.server.calls import Context, answering
from assay.service.projects import Projects
from assay.service.scoring import Batches
from assay_languages.errors import InputError
from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.assay_pb2_grpc import AssayServiceServicer
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Engine


class AssayService(AssayServiceServicer):
    def __init__(
        self, projects: Projects, interactive: Fleet, batch: Fleet, log: FilteringBoundLogger
    ) -> None:
        self._projects = projects
        self._interactive = interactive
        self._batches = Batches(batch)
        self._log = log

    async def Check(self, request: pb.CheckRequest, context: Context) -> None:  # type: ignore[override]
        # gRPC abandons a generator that is cancelled while it writes, and its work would go on.
        async with answering(self._log, "Check", context):
            subject = await self._subject_of(request)
            stages = check(self._interactive, subject, request.stages, request.limits)
            async with aclosing(stages):
                async for reply in stages:
                    await context.write(_from_the_top(subject.root, reply))

    async def Rank(self, request: pb.RankRequest, context: Context) -> pb.RankResponse:
        async with answering(self._log, "Rank", context):
            subject = await self._subject_of(request)
            reply = await rank(
                self._interactive,
                subject,
                request.candidates,
                mutation=not request.skip_mutation,
                limits=request.limits,
            )
            for result in (reply.existing, *(entry.result for entry in reply.ranking)):
                _move_diagnostics(subject.root, result)
            return reply

    async def Score(self, requests: AsyncIterator[pb.ScoreRequest], context: Context) -> None:  # type: ignore[override]
        async with answering(self._log, "Score", context):
            await self._batches.score(aiter(requests), context.write)

    async def _subject_of(self, request: pb.CheckRequest | pb.RankRequest) -> Subject:
        if request.engine not in Engine.values():
            raise InputError(f"there is no engine numbered {request.engine}")
        if not request.path:
            raise InputError("the request has no path")
        tree = self._projects.tree_of(request.project)
        subject = await asyncio.to_thread(subject_of, tree, request.path, request.partner)
        subject.task.engine = request.engine
        return subject


def _from_the_top(root: str, found: pb.CheckResponse) -> pb.CheckResponse:
    reply = pb.CheckResponse()
    reply.CopyFrom(found)
    reply.source_path, reply.test_path = root + reply.source_path, root + reply.test_path
    for file in reply.files:
        file.path = root + file.path
    _move_diagnostics(root, reply.result)
    return reply


def _move_diagnostics(root: str, result: Result) -> None:
    for diagnostic in result.diagnostics:
        if diagnostic.path:
            diagnostic.path = root + diagnostic.path
