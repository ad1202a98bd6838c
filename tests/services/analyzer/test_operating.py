"""Real analyzers as an operator runs them: watched, drained and killed."""

import asyncio
import signal

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from assay.rpc.credentials import Credentials, open_channel, signed
from assay.rpc.transport import SETUP_KEY
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest, DescribeRequest
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub
from assay_proto.v1.task_pb2 import Limits
from support.analyzer_process import analyzer_processes, fetch
from support.certificates import Authority, as_flags
from support.command import Workspace, answer, wait_until
from support.judge import status
from support.tasks import make_task

TOKEN = "open-sesame"
TASK = make_task("python", {"one.py": "def one():\n    return 1\n"})
LOOKS_FOR_THE_TOKEN = """
import contextlib, glob, os

def test_environments():
    seen = repr(os.environ)
    for path in glob.glob("/proc/*/environ"):
        with contextlib.suppress(OSError), open(path) as file:
            seen += file.read()
    assert "open-" + "sesame" not in seen
"""


def request(code, **fields):
    return AnalyzeRequest(task=TASK, code=code, measures=[MEASURE_RUN], **fields)


def sleeping(seconds):
    code = f"import time\n\ndef test_sleep():\n    time.sleep({seconds})\n"
    return request(code, limits=Limits(wall_seconds=600))


def stub_on(channel):
    return signed(AnalyzerServiceStub(channel), Credentials(token=TOKEN))


def until(condition):
    return asyncio.to_thread(wait_until, condition)


def test_killing_one_of_two_changes_no_result(tmp_path):
    work, authority = Workspace(tmp_path), Authority(tmp_path / "tls")
    checks = "assert sign(2) == 1", "assert sign(2) == 0", "assert sign(-2) == -1", "1 / 0"
    responses = [answer(f"time.sleep(0.2)  # {n}", checks[n % 4], run=n) for n in range(12)]
    serving = "--jobs=1", *as_flags(**authority.issue())
    with analyzer_processes(tmp_path, 2, *serving, token=TOKEN) as (victim, survivor):
        where = f"--analyzer=python={victim.address},{survivor.address}"
        flags = where, f"--tls-ca={authority.file}", "--measure=run", "--no-cache"
        scoring = work.start(responses, *flags, env={"ASSAY_TOKEN": TOKEN})
        wait_until(lambda: victim.metric("assay_results_total") or scoring.poll() is not None)
        victim.process.send_signal(signal.SIGKILL)
        said = scoring.communicate()[1]
        assert scoring.returncode == 0, said
        assert 6 < survivor.metric("assay_results_total") <= 12

        said = work.score(responses, *flags, out="undisturbed", env={"ASSAY_TOKEN": TOKEN}).stderr
        assert f"no python analyzer answers at {victim.address}" in said
    assert work.statuses() == ["passed", "failed", "passed", "runtime_error"] * 3
    assert work.results() == work.results("undisturbed")


async def test_it_counts_its_work_keeps_its_token_and_drains(tmp_path):
    with analyzer_processes(tmp_path, 1, "--jobs=1", "--drain-seconds=600", token=TOKEN) as [one]:
        async with open_channel(one.address) as channel:
            stub = stub_on(channel)
            assert fetch(one.metrics_port, "/healthz")[0] == 200
            assert status((await stub.Analyze(request(LOOKS_FOR_THE_TOKEN))).result) == "passed"
            assert one.metric("assay_results_total", language="python", status="passed") == 1
            assert one.metric("assay_stage_seconds_count", stage="run") == 1
            assert one.metric("assay_calls_total", method="Analyze", code="OK") == 1
            assert one.metric("assay_queue_capacity") == 64

            unlike = ("authorization", f"Bearer {TOKEN}"), (SETUP_KEY, "other")
            assert (
                await stub.Analyze(request(""), metadata=unlike).code() == grpc.StatusCode.ABORTED
            )
            assert one.metric("assay_refusals_total", reason="setup") == 1

            cancelled = stub.Analyze(sleeping(600))
            await until(lambda: one.metric("assay_stage_seconds_count", stage="quality") == 2)
            cancelled.cancel()
            await until(lambda: one.metric("assay_worker_restarts_total") == 1)

            await until(lambda: one.metric("assay_queue_calls") == 0)
            endless = stub.Analyze(sleeping(600))
            await until(lambda: one.metric("assay_queue_calls") == 1)
            short = stub.Analyze(sleeping(0))
            await until(lambda: one.metric("assay_queue_calls") == 2)
            one.process.terminate()
            await until(lambda: fetch(one.metrics_port, "/healthz")[0] == 503)
            health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
            assert (await health).status == health_pb2.HealthCheckResponse.NOT_SERVING
            with pytest.raises(grpc.aio.AioRpcError, match="is stopping"):
                await stub.Describe(DescribeRequest())
            endless.cancel()
            assert status((await short).result) == "passed"
        assert await asyncio.to_thread(one.process.wait) == 0
    assert TOKEN not in one.log.read_text()


async def test_a_call_that_outlasts_the_drain_is_one_to_retry(tmp_path):
    with analyzer_processes(tmp_path, 1, "--jobs=1", "--drain-seconds=0.1") as [one]:
        async with open_channel(one.address) as channel:
            call = stub_on(channel).Analyze(sleeping(600))
            await until(lambda: one.metric("assay_queue_calls"))
            one.process.terminate()
            assert await call.code() == grpc.StatusCode.UNAVAILABLE
        assert await asyncio.to_thread(one.process.wait) == 0
