import asyncio
import json
import secrets
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from assay.orchestrator.processes import analyzer_process
from assay.rpc.transport import CHANNEL_OPTIONS, QUEUE_FULL_TRAILER
from assay_proto.v1 import analyzer_pb2 as pb
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub
from assay_proto.v1.task_pb2 import Limits
from support.judge import status
from support.tasks import make_task

SOURCE = {"one.py": "def one():\n    return 1\n"}
TASK = make_task("python", SOURCE)
PASSES = "from one import one\n\ndef test_one():\n    assert one() == 1\n"
SLEEPS = "import time\n\ndef test_sleep():\n    time.sleep(600)\n"
PATIENT = Limits(wall_seconds=600)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("analyzer") / "log"


@pytest.fixture(scope="module")
async def channel(log):
    async with (
        analyzer_process("python", jobs=1, sandbox=True, log=log) as address,
        grpc.aio.insecure_channel(address, CHANNEL_OPTIONS) as channel,
    ):
        yield channel


@pytest.fixture
def stub(channel):
    return AnalyzerServiceStub(channel)


async def fault_of(call):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await call
    return caught.value.code().name, caught.value.details()


async def assert_its_only_worker_is_free(stub):
    request = pb.AnalyzeRequest(task=TASK, code=PASSES)
    while True:
        call = stub.Analyze(request, timeout=60)
        if await call.code() != grpc.StatusCode.RESOURCE_EXHAUSTED:
            break
    assert status((await call).result) == "passed"


async def test_it_describes_itself(stub):
    description = await stub.Describe(pb.DescribeRequest())
    assert (description.language, description.jobs) == ("python", 1)
    assert {"assay", "python", "pytest"} <= set(description.tool_versions)


async def test_a_batch_answers_each_request_as_it_ends_and_stops_when_cancelled(stub):
    requests = [
        pb.AnalyzeRequest(task=TASK, code=SLEEPS, limits=PATIENT),
        pb.AnalyzeRequest(task_digest="unknown", code=PASSES),
        pb.AnalyzeRequest(task=TASK, code=PASSES, measures=[pb.MEASURE_READABILITY]),
    ]
    call = stub.AnalyzeBatch(pb.AnalyzeBatchRequest(requests=requests), timeout=120)
    heard = pb.AnalyzeBatchResponse()
    while not (heard.results and heard.failed):
        heard.MergeFrom(await call.read())
    assert heard.failed == [1]
    assert dict(heard.results) == {2: (await stub.Analyze(requests[2])).result}
    call.cancel()
    await assert_its_only_worker_is_free(stub)


async def test_a_batch_past_the_limit_is_refused(stub):
    call = stub.AnalyzeBatch(pb.AnalyzeBatchRequest(requests=[pb.AnalyzeRequest()] * 65))
    assert await fault_of(call.read()) == ("INVALID_ARGUMENT", "a batch is limited to 64 requests")


async def test_health_and_reflection(channel):
    check = health_pb2.HealthCheckRequest(service="assay.v1.AnalyzerService")
    health = await health_pb2_grpc.HealthStub(channel).Check(check)
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    question = reflection_pb2.ServerReflectionRequest(file_containing_symbol=check.service)
    answers = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo([question])
    [answer] = [each async for each in answers]
    assert b"PrepareTask" in answer.file_descriptor_response.file_descriptor_proto[0]


async def test_a_digest_stands_for_its_task(stub):
    prepared = await stub.PrepareTask(pb.PrepareTaskRequest(task=TASK))
    reply = await stub.Analyze(pb.AnalyzeRequest(task_digest=prepared.task_digest, code=PASSES))
    assert (status(reply.result), reply.result.coverage.statements.covered) == ("passed", 1)


@pytest.mark.parametrize(
    ("reference", "fault"), [(PASSES, ""), (PASSES.replace("== 1", "== 2"), "failed")]
)
async def test_preparing_runs_the_reference(stub, reference, fault):
    task = make_task("python", SOURCE, references=[reference])
    prepared = await stub.PrepareTask(pb.PrepareTaskRequest(task=task))
    assert prepared.reference_fault.partition(":")[0] == fault


async def test_bad_code_is_a_result(stub):
    reply = await stub.Analyze(pb.AnalyzeRequest(task=TASK, code="((("))
    assert status(reply.result) == "compile_error"


async def test_code_that_kills_itself_gets_a_verdict(stub):
    code = "import os\n\ndef test_it():\n    os.kill(os.getpid(), 9)\n"
    reply = await stub.Analyze(pb.AnalyzeRequest(task=TASK, code=code))
    assert status(reply.result) == "early_exit"


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"task_digest": "unknown"}, "NOT_FOUND", "unknown"),
        ({}, "INVALID_ARGUMENT", "neither"),
        ({"task": make_task("go", {"a.go": "package a"})}, "INVALID_ARGUMENT", "for python"),
        ({"task": make_task("python", {**SOURCE, "../up": ""})}, "INVALID_ARGUMENT", "leaves"),
        ({"task": make_task("python", {"a.py": "def ((("})}, "INVALID_ARGUMENT", "a.py"),
        ({"task": TASK, "code": "#" * (2**20 + 1)}, "INVALID_ARGUMENT", "1 MiB"),
        ({"task": TASK, "limits": Limits(cpu_seconds=0)}, "INVALID_ARGUMENT", "cpu_seconds"),
        ({"task": TASK, "measures": [99]}, "INVALID_ARGUMENT", "99"),
    ],
)
async def test_a_bad_request_names_its_cause(stub, fields, code, cause):
    got_code, details = await fault_of(stub.Analyze(pb.AnalyzeRequest(**fields)))
    assert got_code == code
    assert cause in details


async def test_a_deadline_stops_the_work(stub):
    call = stub.Analyze(pb.AnalyzeRequest(task=TASK, code=SLEEPS, limits=PATIENT), timeout=1)
    assert (await fault_of(call))[0] == "DEADLINE_EXCEEDED"
    await assert_its_only_worker_is_free(stub)


async def test_a_full_queue_refuses_and_cancelling_empties_it(stub):
    capacity = (await stub.Describe(pb.DescribeRequest())).queue_capacity
    request = pb.AnalyzeRequest(task=TASK, code=SLEEPS, limits=PATIENT)
    calls = [stub.Analyze(request) for _ in range(capacity + 1)]
    first = await next(asyncio.as_completed([call.code() for call in calls], timeout=60))
    assert first == grpc.StatusCode.RESOURCE_EXHAUSTED
    (refused,) = (call for call in calls if call.done())
    assert QUEUE_FULL_TRAILER in tuple(await refused.trailing_metadata())
    assert sum(call.cancel() for call in calls) == capacity
    await assert_its_only_worker_is_free(stub)


async def test_the_log_carries_the_request_id(stub, log):
    request_id = secrets.token_hex()
    request = pb.AnalyzeRequest(task=TASK, code=PASSES)
    await stub.Analyze(request, metadata=[("x-request-id", request_id)])
    [line] = [json.loads(line) for line in log.read_text().splitlines() if request_id in line]
    assert (line["event"], line["code"]) == ("Analyze", "OK")


def test_it_refuses_an_address_that_is_not_local():
    command = [
        sys.executable,
        "-m",
        "assay.analyzer",
        "--language",
        "go",
        "--listen",
        "name.invalid:1",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "--insecure" in done.stdout
