import os
import subprocess

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

import assay
from assay.rpc.listener import Listener
from assay.service.lifecycle import SERVICE_NAME, serving
from assay_languages.errors import InputError, SetupError
from assay_proto.v1.result_pb2 import STATUS_PASSED
from support.analyzer_process import metric
from support.command import ASSAY
from support.ports import free_port
from support.served import SIGN

SCHEDULER = {
    "task_id": "t",
    "kind": "write-code",
    "language": "python",
    "entry_point": "policy",
    "cases": [{"args": [], "expected": os.SCHED_OTHER}],
}
ITS_ANSWER = {
    "task_id": "t",
    "solution": "import os\ndef policy(): return os.sched_getscheduler(0)",
}


def serve(address, *allowed):
    return serving(Listener(address), allowed=allowed, jobs=1, sandbox=True, log=None)


async def test_reflection_lists_the_service(served):
    ask = reflection_pb2.ServerReflectionRequest(list_services="")
    call = reflection_pb2_grpc.ServerReflectionStub(served.channel).ServerReflectionInfo([ask])
    [reply] = [each async for each in call]
    assert SERVICE_NAME in {each.name for each in reply.list_services_response.service}


async def test_a_socket_is_private_and_is_not_taken_from_its_server(tmp_path):
    async with serve(f"unix:{tmp_path}/s") as address:
        assert (tmp_path / "s").stat().st_mode & 0o777 == 0o600
        with pytest.raises(SetupError, match="in use"):
            await serve(address).__aenter__()


async def test_a_folder_to_allow_must_exist(tmp_path):
    with pytest.raises(InputError, match="no folder"):
        await serve(f"unix:{tmp_path}/s", tmp_path / "typo").__aenter__()


def test_the_command_serves_and_counts_for_its_analyzers_until_it_is_told_to_stop():
    port = free_port()
    line = [
        ASSAY,
        "serve",
        "--listen=127.0.0.1:0",
        f"--metrics=127.0.0.1:{port}",
        "--jobs=1",
        "--batch-priority=normal",
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().removeprefix("listening on ").strip()
            with grpc.insecure_channel(address) as channel:
                ask = health_pb2.HealthCheckRequest(service=SERVICE_NAME)
                health = health_pb2_grpc.HealthStub(channel).Check(ask)
            assay.Client(address).check("sign.py", files=SIGN["python"], stages=["run"])
            assert metric(port, "assay_calls_total") == 1
            assert metric(port, "assay_results_total", language="python", status="passed") == 1
            (result,) = assay.Client(address).score(
                [SCHEDULER], [ITS_ANSWER], measures="run", cache=False
            )
            assert result.status == STATUS_PASSED
        finally:
            process.terminate()
    assert (health.status, process.returncode) == (health_pb2.HealthCheckResponse.SERVING, 0)
