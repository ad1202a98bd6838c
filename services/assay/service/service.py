"""The public service, as assay.proto describes it."""

import asyncio
from collections.abc import AsyncIterator, Set
from contextlib import aclosing

from structlog.typing import FilteringBoundLogger

from assay.checking.fleet import Fleet
from assay.checking.ranking import rank
from assay.checking.stages import check, check_alone
from assay.projects.subject import Subject, possible_subjects, subject_of
from assay.rpc.calls import Context, answering
from assay.service.admission import Admission
from assay.service.projects import Projects
from assay.service.scoring import Batches
from assay_languages.errors import InputError
from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.assay_pb2_grpc import AssayServiceServicer
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Engine


class AssayService(AssayServiceServicer):
    def __init__(
        self,
        projects: Projects,
        interactive: Fleet,
        batch: Fleet,
        log: FilteringBoundLogger,
        *,
        jobs: int = 1,
    ) -> None:
        self._projects = projects
        self._interactive = interactive
        self._batches = Batches(batch)
        self._log = log
        # Apart, so that no number of batches keeps an editor waiting.
        self._interactive_calls, self._batch_calls = Admission(jobs), Admission(jobs)

    async def Check(self, request: pb.CheckRequest, context: Context) -> None:  # type: ignore[override]
        # gRPC abandons a generator that is cancelled while it writes, and its work would go on.
        async with answering(self._log, "Check", context), self._interactive_calls.one():
            fleet, stages = self._interactive, set(request.stages)
            subject, *others = await self._subjects_of(request, stages)
            if others:
                path = request.path.removeprefix(subject.root)
                replies = check_alone(fleet, [subject, *others], path, stages)
            else:
                replies = check(fleet, subject, stages, request.limits)
            async with aclosing(replies):
                async for reply in replies:
                    await context.write(_from_the_top(subject.root, reply))

    async def Rank(self, request: pb.RankRequest, context: Context) -> pb.RankResponse:
        async with answering(self._log, "Rank", context), self._interactive_calls.one():
            (subject,) = await self._subjects_of(request, {pb.STAGE_RUN})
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
        async with answering(self._log, "Score", context), self._batch_calls.one():
            await self._batches.score(aiter(requests), context.write)

    async def _subjects_of(
        self, request: pb.CheckRequest | pb.RankRequest, stages: Set[pb.Stage.ValueType]
    ) -> list[Subject]:
        """There can be several only if nothing is to be run."""
        if request.engine not in Engine.values():
            raise InputError(f"there is no engine numbered {request.engine}")
        if not request.path:
            raise InputError("the request has no path")
        named = self._projects.tree_of(request.project), request.path, request.partner
        if stages and stages <= {pb.STAGE_STATIC, pb.STAGE_LINT}:
            whole = pb.STAGE_LINT in stages
            subjects = await asyncio.to_thread(possible_subjects, *named, whole=whole)
        else:
            subjects = [await asyncio.to_thread(subject_of, *named)]
        for subject in subjects:
            subject.task.engine = request.engine
        return subjects


def _from_the_top(root: str, found: pb.CheckResponse) -> pb.CheckResponse:
    reply = pb.CheckResponse()
    reply.CopyFrom(found)
    reply.source_path = reply.source_path and root + reply.source_path
    reply.test_path = reply.test_path and root + reply.test_path
    for file in reply.files:
        file.path = root + file.path
    _move_diagnostics(root, reply.result)
    return reply


def _move_diagnostics(root: str, result: Result) -> None:
    for diagnostic in result.diagnostics:
        if diagnostic.path:
            diagnostic.path = root + diagnostic.path
