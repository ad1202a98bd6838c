"""The command against an analyzer that misbehaves on cue, which a real one cannot be made to."""

import asyncio
from collections import Counter

import grpc
import pytest

from assay.rpc.transport import DISK_FULL_TRAILER, NO_RETRY_TRAILER, QUEUE_FULL_TRAILER
from assay_languages.limits import STALLED
from assay_proto.v1 import analyzer_pb2 as pb
from assay_proto.v1.analyzer_pb2_grpc import (
    AnalyzerServiceServicer,
    add_AnalyzerServiceServicer_to_server,
)
from assay_proto.v1.result_pb2 import STATUS_PASSED, STATUS_TIMEOUT, Result
from support.command import Workspace


class ScriptedAnalyzer(AnalyzerServiceServicer):
    """The code `poison` fails every call that is in flight with it."""

    def __init__(self):
        self.language, self.version = "python", "1"
        self.refusals, self.trailers = [], ()
        self.poisonous = True
        self.in_flight = []
        self.most_in_flight = 0
        self.calls = Counter()
        self.requests = []
        self.answered = asyncio.Event()

    async def Describe(self, request, context):
        versions = {"tool": self.version}
        return pb.DescribeResponse(
            language=self.language, tool_versions=versions, jobs=2, queue_capacity=8
        )

    async def PrepareTask(self, request, context):
        if request.task.references == ["slow"]:
            await asyncio.wait_for(self.answered.wait(), 30)
            return pb.PrepareTaskResponse(task_digest="known", reference_fault="it came last")
        if request.task.references == ["crowded out"]:
            self.calls["reference"] += 1
            fault = f"timeout: {STALLED}" if self.calls["reference"] == 1 else None
            return pb.PrepareTaskResponse(task_digest="known", reference_fault=fault)
        return pb.PrepareTaskResponse(task_digest="known")

    async def Analyze(self, request, context):
        request_id = dict(context.invocation_metadata())["x-request-id"]
        self.requests.append((request.WhichOneof("subject"), request_id, context.time_remaining()))
        if self.refusals:
            await context.abort(self.refusals.pop(0), "not now", self.trailers)
        code = request.code.strip()
        self.calls[code] += 1
        self.answered.set()
        company = [code]
        self.in_flight.append(company)
        self.most_in_flight = max(self.most_in_flight, len(self.in_flight))
        for other in list(self.in_flight):
            other.append(code)
            company.append(other[0])
        await asyncio.sleep(0.05)
        self.in_flight.remove(company)
        if self.poisonous and "poison" in company:
            await context.abort(grpc.StatusCode.UNAVAILABLE, "a worker died", (NO_RETRY_TRAILER,))
        if code == "stuck" or (code == "crowded out" and self.calls[code] == 1):
            return pb.AnalyzeResponse(result=Result(status=STATUS_TIMEOUT, reason=STALLED))
        mutation = {"total": 1, "undecided": 1} if code == "sleepy" else None
        result = Result(status=STATUS_PASSED, compiled=True, mutation=mutation)
        return pb.AnalyzeResponse(result=result)


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def analyzer():
    return ScriptedAnalyzer()


@pytest.fixture
async def score(work, analyzer):
    server = grpc.aio.server(options=[("grpc.max_receive_message_length", 10_000)])
    add_AnalyzerServiceServicer_to_server(analyzer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()

    async def score(*codes, **options):
        responses = [{"task_id": "sign", "solution": code} for code in codes]
        flag = f"--analyzer=python=127.0.0.1:{port}"
        env = {"ASSAY_CACHE_DIR": str(work.folder / "cache")}
        return await asyncio.to_thread(work.score, responses, flag, env=env, **options)

    yield score
    await server.stop(None)


async def test_a_poisonous_response_fails_alone_and_is_tried_again(work, analyzer, score):
    codes = ["a", "b", "poison", *"cdefghijkl"]
    done = await score(*codes, expect=1)
    assert work.statuses() == ["passed"] * 2 + ["harness_error"] + ["passed"] * 10
    assert "a worker died" in work.results()[2]["reason"]
    assert not {"score", "compiled"} & set(work.results()[2])
    assert "could not judge" in done.stderr
    assert analyzer.calls["poison"] == 3
    assert 1 < analyzer.most_in_flight <= 8

    analyzer.poisonous = False
    analyzer.calls.clear()
    await score(*codes)
    assert work.statuses() == ["passed"] * 13
    assert analyzer.calls == {"poison": 1}


async def test_a_stalled_response_is_run_again_and_its_timeout_is_not_cached(work, analyzer, score):
    await score("crowded out", "stuck")
    assert work.statuses() == ["passed", "timeout"]
    await score("crowded out", "stuck", out="other")
    assert analyzer.calls == {"crowded out": 2, "stuck": 4}


async def test_a_reference_that_stalls_once_does_not_make_its_task_suspect(work, score):
    work.write("tasks.jsonl", [{**work.task, "references": ["crowded out"]}])
    await score("a")
    (result,) = work.results()
    assert (result["status"], result["task_suspect"]) == ("passed", False)


async def test_a_result_with_undecided_mutants_is_pointed_out_and_not_cached(analyzer, score):
    assert "only for want of time: 1" in (await score("sleepy", "a")).stderr
    await score("sleepy", "a", out="other")
    assert analyzer.calls == {"sleepy": 2, "a": 1}


async def test_an_analyzers_full_disk_stops_a_run_of_solutions_too(work, analyzer, score):
    work.write("tasks.jsonl", [{**work.task, "kind": "write-code", "program": "sign(1)"}])
    analyzer.refusals = [grpc.StatusCode.FAILED_PRECONDITION]
    analyzer.trailers = (DISK_FULL_TRAILER,)
    assert (await score("a", expect=2)).stderr.endswith("assay: not now\n")


async def test_a_full_queue_is_waited_out(work, analyzer, score):
    analyzer.refusals = [grpc.StatusCode.RESOURCE_EXHAUSTED] * 5
    analyzer.trailers = (QUEUE_FULL_TRAILER,)
    await score("a")
    assert work.statuses() == ["passed"]


async def test_a_message_that_is_too_large_is_not_taken_for_a_full_queue(work, score):
    await score("a" * 20_000, "b", expect=1)
    assert work.statuses() == ["harness_error", "passed"]
    assert "larger than max" in work.results()[0]["reason"]


async def test_a_forgotten_task_is_sent_again(work, analyzer, score):
    analyzer.refusals = [grpc.StatusCode.NOT_FOUND]
    await score("a")
    subjects, request_ids, deadlines = zip(*analyzer.requests, strict=True)
    assert subjects == ("task_digest", "task")
    assert len(set(request_ids)) == 2
    assert None not in deadlines


async def test_a_solution_does_not_wait_for_its_tasks_reference(work, score):
    task = {**work.task, "kind": "write-code", "program": "sign(1)", "references": ["slow"]}
    work.write("tasks.jsonl", [task])
    await score("a")
    assert (work.statuses(), work.results()[0]["task_suspect"]) == (["passed"], True)


async def test_other_tool_versions_reuse_nothing(analyzer, score):
    await score("a")
    await score("a")
    assert analyzer.calls["a"] == 1
    analyzer.version = "2"
    await score("a")
    assert analyzer.calls["a"] == 2


async def test_an_analyzer_for_another_language_is_refused(analyzer, score):
    analyzer.language = "go"
    assert "is for go, not python" in (await score("a", expect=2)).stderr
