"""The actor that runs on a node. Its analyzers are on private Unix sockets, so it opens no port."""

import ray

from assay.checking.fleet import Fleet, SharedAnalyzer
from assay_languages.errors import AssayError, WorkerError
from assay_proto.v1.analyzer_pb2 import (
    AnalyzeRequest,
    DescribeResponse,
    PrepareTaskRequest,
    PrepareTaskResponse,
)
from assay_proto.v1.result_pb2 import Result


class Host:
    """Expected faults are returned, since Ray would wrap them in a traceback.

    Languages take turns, so all of its analyzers share the CPUs that it reserves.
    """

    def __init__(self, jobs: int, sandbox: bool) -> None:
        self._fleet = Fleet(jobs=jobs, sandbox=sandbox, log=None)
        self._analyzers: dict[str, SharedAnalyzer] = {}

    async def start(self, language: str) -> tuple[str, DescribeResponse | AssayError]:
        """Names its node, and describes an analyzer that answers."""
        node = f"{ray.util.get_node_ip_address()} ({ray.get_runtime_context().get_node_id()[:8]})"
        try:
            analyzer = await self._fleet.analyzer(language)
            await analyzer.recover()
        except AssayError as error:
            return node, error
        self._analyzers[language] = analyzer
        return node, analyzer.description

    async def call(
        self, expected: DescribeResponse, request: PrepareTaskRequest | AnalyzeRequest
    ) -> PrepareTaskResponse | Result | AssayError:
        analyzer = self._analyzers.get(expected.language)
        # Ray may have moved this actor to a node with other tools, unknown to the caller.
        if not analyzer or analyzer.description != expected:
            return WorkerError("Ray restarted the analyzer")
        try:
            if isinstance(request, PrepareTaskRequest):
                return await analyzer.prepare(request)
            return await analyzer.analyze(request)
        except AssayError as error:
            return error
