"""Answers AnalyzeBatch by making its calls, each with all that a call of its own would get."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn, cast

import grpc

from assay.rpc.calls import Context
from assay_proto.v1 import analyzer_pb2 as pb

_MOST_REQUESTS = 64


async def answer_each(
    analyze: Callable[[pb.AnalyzeRequest, Context], Awaitable[pb.AnalyzeResponse]],
    batch: pb.AnalyzeBatchRequest,
    context: Context,
) -> None:
    if len(batch.requests) > _MOST_REQUESTS:
        limit = f"a batch is limited to {_MOST_REQUESTS} requests"
        await context.abort(grpc.StatusCode.INVALID_ARGUMENT, limit)
    own_context = cast(Context, _ContextOfOne(context))
    running = {
        asyncio.ensure_future(analyze(request, own_context)): index
        for index, request in enumerate(batch.requests)
    }
    try:
        while running:
            ended, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            reply = pb.AnalyzeBatchResponse()
            for call in ended:
                if call.exception():
                    reply.failed.append(running.pop(call))
                else:
                    reply.results[running.pop(call)].CopyFrom(call.result().result)
            await context.write(reply)
    finally:
        for call in running:
            call.cancel()


class _ContextOfOne:
    """It has the batch's metadata, but an error ends its own request alone."""

    def __init__(self, context: Context) -> None:
        self.invocation_metadata = context.invocation_metadata

    def set_trailing_metadata(self, _: object) -> None:
        pass

    async def abort(self, *_: object) -> NoReturn:
        raise grpc.aio.AbortError
