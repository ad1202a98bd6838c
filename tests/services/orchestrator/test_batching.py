import asyncio
import json

import grpc
import pytest

from assay.orchestrator import batching
from assay.orchestrator.analyzers import start_analyzer
from assay_languages.errors import InputError
from assay_proto.v1 import analyzer_pb2 as pb
from assay_proto.v1 import analyzer_pb2_grpc as rpc
from assay_proto.v1.result_pb2 import Result
from support.tasks import make_task


class Obliging(rpc.AnalyzerServiceServicer):
    """It does what each request's code says."""

    def __init__(self):
        self.sizes = []
        self.cancelled = asyncio.Event()

    async def AnalyzeBatch(self, request, context):
        self.sizes.append(len(request.requests))
        for index, code in enumerate(each.code for each in request.requests):
            if code == "die":
                await context.abort(grpc.StatusCode.UNAVAILABLE, "it died")
            elif code == "fail":
                yield pb.AnalyzeBatchResponse(failed=[index])
            elif code == "hang":
                try:
                    await asyncio.Event().wait()
                finally:
                    self.cancelled.set()
            else:
                yield pb.AnalyzeBatchResponse(results={index: Result(reason=code)})


@pytest.fixture
def analyzer():
    return Obliging()


@pytest.fixture
async def batcher(analyzer):
    server = grpc.aio.server()
    rpc.add_AnalyzerServiceServicer_to_server(analyzer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        yield batching.Batcher(rpc.AnalyzerServiceStub(channel).AnalyzeBatch)
    await server.stop(None)


@pytest.fixture
def busy(batcher, monkeypatch):
    monkeypatch.setattr(batching, "monotonic", lambda: 0)
    for _ in range(1000):
        batcher.note_answer()
    return batcher


def ask(batcher, *codes):
    return [asyncio.create_task(batcher.analyze(pb.AnalyzeRequest(code=code))) for code in codes]


async def answers(batcher, *codes):
    return [result and result.reason for result in await asyncio.gather(*ask(batcher, *codes))]


async def test_each_request_gets_its_own_result(busy, analyzer):
    codes = [str(number) for number in range(40)]
    assert await answers(busy, *codes) == codes
    assert sorted(analyzer.sizes) == [8, 32]


async def test_a_lone_or_large_request_goes_by_itself(busy, analyzer):
    assert await answers(busy, "a", "b" * 300_000) == [None, None]
    assert not analyzer.sizes


async def test_nothing_is_joined_once_answers_come_slowly(busy, monkeypatch):
    monkeypatch.setattr(batching, "monotonic", lambda: 2)
    assert await answers(busy, "a", "b") == [None, None]


async def test_what_a_batch_leaves_unanswered_goes_by_itself(busy):
    assert await answers(busy, "a", "fail", "b", "die", "c") == ["a", None, "b", None, None]


async def test_a_slow_request_holds_no_other_back_and_can_be_cancelled(busy, analyzer):
    quick, failing, slow = ask(busy, "a", "fail", "hang")
    async with asyncio.timeout(60):
        assert ((await quick).reason, await failing) == ("a", None)
        slow.cancel()
        await analyzer.cancelled.wait()


async def test_a_real_analyzer_gives_the_same_results_and_errors_in_a_batch(tmp_path, monkeypatch):
    task = make_task("python", {"one.py": "one = 1\n"})
    codes = [f"def test_{n}():\n    pass\n" * n for n in range(1, 9)]
    requests = [pb.AnalyzeRequest(task=task, code=c, measures=[pb.MEASURE_LINT]) for c in codes]
    requests.append(pb.AnalyzeRequest(code="it has no task"))
    async with start_analyzer("python", jobs=1, sandbox=True, log=tmp_path / "log") as analyzer:
        singly = await asyncio.gather(*map(analyzer.analyze, requests[:-1]))
        monkeypatch.setattr(batching.Batcher, "_is_busy", lambda _: True)
        *joined, fault = await asyncio.gather(
            *map(analyzer.analyze, requests), return_exceptions=True
        )
    assert joined == singly
    assert len({len(result.findings) for result in joined}) == len(codes)
    assert isinstance(fault, InputError)
    lines = map(json.loads, (tmp_path / "log").read_text().splitlines())
    calls = {line["request_id"] for line in lines if line["event"] == "Analyze"}
    assert len(calls) == len(codes) + 2
