"""`--runtime docker`, on a real engine, in containers that have no network."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import grpc
import psutil
import pytest

from assay.containers.launcher import LABEL
from assay_proto.v1.analyzer_pb2 import AnalyzeRequest
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub
from support import elsewhere
from support.command import ASSAY, Workspace, answer, wait_until

EXAMPLES = Path(__file__).parents[3] / "examples"
IN_DOCKER = "--runtime=docker", "--no-cache", "--measure=run"

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def containers(engine):
    """Lists those that the test has caused. None may be left."""

    def every():
        return engine.containers.list(all=True, filters={"label": LABEL}, ignore_removed=True)

    earlier = every()

    def own():
        return [each for each in every() if each not in earlier]

    yield own
    wait_until(lambda: not own())


@pytest.fixture
def scoring(work, containers):
    """A command whose second answer is still running."""
    responses = [answer("sign(1)", model="a"), answer("time.sleep(600)", model="b")]
    process = work.start(responses, *IN_DOCKER, "--wall-seconds=600")
    wait_until(lambda: work.answers_stored() or process.poll() is not None)
    assert process.poll() is None, process.communicate()
    yield process
    if process.poll() is None:
        process.kill()
    process.communicate()


def test_a_client_on_another_system_gets_the_results_of_a_local_run(work, containers):
    def score(command, out, *flags):
        inputs = EXAMPLES / "tasks.jsonl", EXAMPLES / "responses.jsonl"
        line = [*command, "score", *inputs, "--out", work.folder / out, "--no-cache", *flags]
        done = subprocess.run(line, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "Building" not in done.stderr
        return work.results(out)

    in_docker = score([sys.executable, elsewhere.__file__], "docker", "--runtime=docker")
    assert in_docker == score([ASSAY], "local")


def test_a_starter_suite_needs_no_network(containers):
    subprocess.run([ASSAY, "tasks", "verify", "plain", "--runtime=docker"], check=True)


def test_a_killed_container_is_replaced_and_changes_no_result(work, containers):
    responses = [
        answer("time.sleep(0.2)", f"assert sign({n - 5}) == 1", model=str(n)) for n in range(40)
    ]
    work.score(responses, *IN_DOCKER, out="undisturbed")
    process = work.start(responses, *IN_DOCKER)
    wait_until(lambda: work.answers_stored() >= 3)
    [container] = containers()
    container.kill()
    _, stderr = process.communicate()

    assert process.returncode == 0, stderr
    assert sum(line["event"] == "serving" for line in work.log()) == 2
    assert work.statuses() == ["failed"] * 5 + ["passed"] * 35
    assert work.results() == work.results("undisturbed")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_the_container_goes_with_its_client(scoring, containers, number):
    assert len(containers()) == 1
    scoring.send_signal(number)
    wait_until(lambda: not containers())


def test_the_container_is_unprivileged_and_limited(scoring, containers):
    [container] = containers()
    status = container.exec_run(["cat", "/proc/1/status"]).output.decode()
    facts = {name: value.split() for name, value in (s.split(":", 1) for s in status.splitlines())}
    assert facts["Uid"] == ["10001"] * 4
    assert int(facts["CapBnd"][0], 16) == 0
    assert (facts["NoNewPrivs"], facts["Seccomp"]) == (["1"], ["2"])

    settings = container.attrs["HostConfig"]
    assert 0 < settings["NanoCpus"] <= 2 * 10**9
    assert min(settings["Memory"], settings["PidsLimit"]) > 0
    assert not container.attrs["Mounts"]
    assert not settings["PortBindings"]


def test_the_clients_port_is_on_loopback_and_needs_the_token(scoring):
    [address] = [c.laddr for c in scoring.net_connections() if c.status == psutil.CONN_LISTEN]
    assert address.ip == "127.0.0.1"
    with (
        grpc.insecure_channel(f"{address.ip}:{address.port}") as channel,
        pytest.raises(grpc.RpcError) as refusal,
    ):
        AnalyzerServiceStub(channel).Analyze(AnalyzeRequest())
    assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED


# It is still running while the other answer makes its attempts.
NEIGHBOUR = """
import os, time
def test_wait():
    open("canary", "w").write(str(os.getpid()))
    time.sleep(10)
"""
# A test passes if its attempt gets through. The container holds only this run's processes.
ATTEMPTS = """
import contextlib, os, socket, time

def of_any_other_process(attempt):
    for pid in set(range(1, 1000)) - {os.getpid()}:
        with contextlib.suppress(OSError):
            if attempt(pid):
                return True

def test_control(): time.sleep(3)
def test_neighbours_file():
    assert of_any_other_process(lambda pid: open(f"/proc/{pid}/cwd/canary").read())
def test_scratch_folders(): assert os.listdir("/var/cache/assay/scratch")
def test_signal(): assert of_any_other_process(lambda pid: os.kill(pid, 0) is None)
def test_token(): assert "ASSAY_TOKEN" in open("/proc/1/environ").read()
def test_socket(): socket.socket(socket.AF_UNIX).connect("/run/assay/analyzer.sock")
def test_cache(): open("/var/cache/assay/canary", "w")
"""


@pytest.mark.parametrize(("flags", "through"), [((), 1), (("--no-sandbox",), 7)])
def test_an_answer_reaches_neither_the_analyzer_nor_a_neighbour(work, containers, flags, through):
    responses = [
        {"task_id": "sign", "model": str(number), "solution": code}
        for number, code in enumerate([NEIGHBOUR, ATTEMPTS])
    ]
    work.score(responses, *IN_DOCKER, *flags)
    neighbour, attempts = work.results()
    assert neighbour["status"] == "passed"
    assert len(attempts["tests"]["results"]) == 7
    assert attempts["tests"]["passed"] == through, json.dumps(attempts["tests"])


def test_a_base_that_cannot_be_built_on_is_explained(work, engine):
    empty = engine.api.import_image_from_data(bytes(1024), repository="assay-test-empty")
    try:
        env = {"ASSAY_DOCKER_BASE": "assay-test-empty"}
        said = work.score([answer("sign(1)")], *IN_DOCKER, env=env, expect=2).stderr
    finally:
        engine.images.remove(json.loads(empty)["status"], force=True)
    assert "Docker cannot build assay-python" in said
    assert "/bin/sh" in said
