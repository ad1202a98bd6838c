"""The real service and its Score call, before analyzers that answer and fail on cue."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial

import structlog

from assay.rpc.hosting import hosting
from assay.rpc.listener import Listener
from assay.service.lifecycle import SERVICE_NAME
from assay.service.service import AssayService
from assay_languages.errors import InputError, WorkerError
from assay_proto.v1.analyzer_pb2 import DescribeResponse, PrepareTaskResponse
from assay_proto.v1.assay_pb2_grpc import add_AssayServiceServicer_to_server
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result


class ScriptedService:
    """It is its own fleet and analyzer.

    Code that begins `wait` runs until `go` is set, and `poison` fails all that run beside it.
    """

    def __init__(self, address):
        self.address = address
        self.description = DescribeResponse(language="python", jobs=2, queue_capacity=8)
        self.go = asyncio.Event()
        self.calls = Counter()
        self.running = []
        self.most_running = 0
        self._held = AsyncExitStack()

    async def start(self, **protection):
        log = structlog.wrap_logger(structlog.ReturnLogger())
        add = partial(add_AssayServiceServicer_to_server, AssayService(None, None, self, log))
        hosted = hosting(add, SERVICE_NAME, Listener(self.address, **protection))
        self.address = await self._held.enter_async_context(hosted)

    async def stop(self):
        await self._held.aclose()

    async def until(self, condition):
        async with asyncio.timeout(300):
            while not condition():
                await asyncio.sleep(0.01)

    async def analyzer(self, language):
        return self

    async def recover(self):
        pass

    async def prepare(self, request):
        _refuse_if_broken(request.task)
        fault = "it is wrong" if request.task.references == ["wrong"] else None
        return PrepareTaskResponse(task_digest="known", reference_fault=fault)

    async def analyze(self, request):
        _refuse_if_broken(request.task)
        self.calls[code := request.code] += 1
        self.running.append(code)
        self.most_running = max(self.most_running, len(self.running))
        try:
            await (self.go.wait() if code.startswith("wait") else asyncio.sleep(0.01))
            if "poison" in self.running:
                raise WorkerError("a worker died")
        finally:
            self.running.remove(code)
        return Result(status=STATUS_PASSED, compiled=True, reason=code)


def _refuse_if_broken(task):
    if task.task_id == "broken":
        raise InputError("it does not compile")


def task_row(task_id="t", **fields):
    files = {"files": {"a.py": f"# {task_id}\n"}, "source_path": "a.py"}
    return {"task_id": task_id, "kind": "write-tests", "language": "python", **files, **fields}


def solutions(*codes, task_id="t"):
    return [{"task_id": task_id, "run": n, "solution": code} for n, code in enumerate(codes)]
