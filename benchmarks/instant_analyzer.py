"""An analyzer that answers at once, with the measurements of a finished run in turn."""

import asyncio
import sys
from collections.abc import AsyncIterator
from itertools import cycle
from pathlib import Path

import grpc
from grpc_health.v1 import health, health_pb2_grpc

from assay.rpc.calls import Context
from assay.store.reading import read_run
from assay.store.store import measurement_in
from assay_proto.v1 import analyzer_pb2 as pb
from assay_proto.v1 import analyzer_pb2_grpc

DESCRIPTION = pb.DescribeResponse(
    language="python",
    tool_versions={"instant": "1"},
    measures=[pb.Measure.ValueType(number) for number in pb.Measure.values() if number],
    confinement=pb.CONFINEMENT_BOTH_RINGS,
    jobs=2,
    queue_capacity=128,
)


class InstantAnalyzer(analyzer_pb2_grpc.AnalyzerServiceServicer):
    def __init__(self, folder: Path) -> None:
        with read_run(folder) as run:
            self._results = cycle([*map(measurement_in, run.results())])

    async def Describe(self, request: pb.DescribeRequest, context: Context) -> pb.DescribeResponse:
        return DESCRIPTION

    async def PrepareTask(
        self, request: pb.PrepareTaskRequest, context: Context
    ) -> pb.PrepareTaskResponse:
        return pb.PrepareTaskResponse(task_digest=request.task.task_id)

    async def Analyze(self, request: pb.AnalyzeRequest, context: Context) -> pb.AnalyzeResponse:
        return pb.AnalyzeResponse(result=next(self._results))

    async def AnalyzeBatch(
        self, request: pb.AnalyzeBatchRequest, context: Context
    ) -> AsyncIterator[pb.AnalyzeBatchResponse]:
        indices = range(len(request.requests))
        yield pb.AnalyzeBatchResponse(results={index: next(self._results) for index in indices})


async def _serve(folder: Path, address: str) -> None:
    server = grpc.aio.server()
    analyzer_pb2_grpc.add_AnalyzerServiceServicer_to_server(InstantAnalyzer(folder), server)
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    server.add_insecure_port(address)
    await server.start()
    print("ready", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await server.stop(None)


if __name__ == "__main__":
    asyncio.run(_serve(Path(sys.argv[1]), sys.argv[2]))
