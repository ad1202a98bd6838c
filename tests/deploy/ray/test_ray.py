"""The tests share a head node, and each adds the other nodes that it needs."""

import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter

import psutil
import pytest

from support import endpoint
from support.command import ASSAY, Workspace, answer, is_alive, wait_until
from support.ports import free_port
from support.ray_cluster import RayCluster

RESPONSES = [answer("time.sleep(0.2)", f"assert sign({n}) == {n % 2}", run=n) for n in range(40)]
STATUSES = ["failed", "passed"] * 20
ANALYZER = "-m assay.analyzer"


@pytest.fixture(scope="module")
def head():
    # Ray's sockets go in here, so the path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        cluster = RayCluster(folder)
        yield cluster
        cluster.stop()


@pytest.fixture
def cluster(head):
    yield head
    while head.nodes[1:]:
        head.nodes.pop().kill()


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


def start(work, cluster, responses=RESPONSES):
    flags = f"--ray={cluster.address}", "--no-cache", "--measure=run"
    return work.start(responses, *flags, env=cluster.env)


def finish(process, expect=0):
    _, stderr = process.communicate()
    assert process.returncode == expect, stderr
    return stderr


def refusal(process):
    message = finish(process, expect=2).splitlines()
    # Ray may not yet have freed the CPUs of the test before.
    (line,) = (line for line in message if not line.startswith("Ray has"))
    return line


def measured_by_node(work):
    counts = Counter()
    for line in work.log():
        counts[line["node"]] += line.get("measured", 0)
    return counts


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("local"))
    work.score(RESPONSES, "--no-cache", "--measure=run")
    assert work.statuses() == STATUSES
    return work.results()


def test_both_nodes_work_and_the_results_are_those_of_a_local_run(work, cluster, undisturbed):
    cluster.add_node()
    (work.folder / "grpc.py").write_text("raise ImportError('this is a file of the user')")
    assert finish(start(work, cluster)) == "Results are in run/results.jsonl\n"
    assert work.results() == undisturbed
    counts = measured_by_node(work)
    assert (len(+counts), counts.total()) == (2, len(RESPONSES))


def test_a_killed_node_costs_no_result(work, cluster, undisturbed):
    node = cluster.add_node()
    process = start(work, cluster)
    wait_until(lambda: work.answers_stored() >= 3)
    node.kill()
    assert "Lost an analyzer on the Ray node" in finish(process)
    assert work.results() == undisturbed


@pytest.mark.parametrize("victim", ["ray::Host", ANALYZER])
def test_the_only_analyzer_comes_back(work, cluster, undisturbed, victim):
    flags = f"--ray={cluster.address}", "--no-cache", "--measure=run", "--jobs=1"
    process = work.start(RESPONSES, *flags, env=cluster.env)
    wait_until(lambda: work.answers_stored() >= 3)
    cluster.nodes[0].running(victim)[-1].kill()
    finish(process)
    assert work.results() == undisturbed
    assert [line["event"] for line in work.log()] == ["joined", "left"] * 2


def test_a_node_that_comes_late_is_given_work(work, cluster):
    waiting = [answer("time.sleep(1)", f"assert sign({n}) == 1", run=n) for n in range(500)]
    process = start(work, cluster, waiting)
    wait_until(work.answers_stored)
    node = cluster.add_node()
    wait_until(lambda: node.running(ANALYZER) and len(work.log()) == 2)
    stored = work.answers_stored()
    wait_until(lambda: work.answers_stored() > stored + 20)
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in finish(process, expect=130)
    assert len(+measured_by_node(work)) == 2


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, None])
def test_no_port_is_opened_and_nothing_is_left(work, cluster, ending):
    node = cluster.nodes[0]
    flags = f"--ray={cluster.address}", "--no-cache", "--measure=run", "--jobs=1"
    process = work.start(RESPONSES[:15], *flags, env=cluster.env)
    wait_until(work.answers_stored)
    (host,) = node.running("ray::Host")
    started = [host, *host.children(recursive=True)]
    assert not any(each.net_connections("inet") for each in node.running(ANALYZER))
    assert list(node.scratch.glob("assay-*/analyzer.sock"))
    if ending:
        process.send_signal(ending)
    finish(process, expect=-ending if ending else 0)
    wait_until(lambda: not any(map(is_alive, started)))
    assert not list(node.scratch.glob("assay-*"))


def test_analyzers_that_differ_are_not_mixed(work, cluster):
    cluster.add_node(ASSAY_NAMESPACES="off")
    message = refusal(start(work, cluster))
    assert "cannot be mixed" in message
    assert "inner_ring" in message


def test_a_node_without_assay_is_named(work, cluster, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    # Assay is there only through a .pth file, which PYTHONPATH does not follow.
    cluster.add_node(tmp_path / "bare/bin/python", PYTHONPATH=sysconfig.get_path("purelib"))
    message = refusal(start(work, cluster))
    assert "cannot run Assay" in message
    assert "No module named 'assay" in message


def test_a_dead_address_gets_one_message(work):
    address = f"127.0.0.1:{free_port()}"
    message = refusal(work.start(RESPONSES, f"--ray={address}"))
    assert message.startswith(f"assay: cannot join the Ray cluster at {address}")


def test_a_wrong_token_is_named(work, cluster):
    env = {**cluster.env, "RAY_AUTH_TOKEN": "mistyped"}
    stderr = finish(work.start(RESPONSES, f"--ray={cluster.address}", env=env), expect=2)
    # Ray's native code logs a line of its own first.
    assert "token" in stderr.splitlines()[-1]
    assert "Traceback" not in stderr


@pytest.mark.parametrize("address", ["local", "", "head"])
def test_no_cluster_is_started_for_what_is_no_address(work, address):
    assert "HOST:PORT" in refusal(work.start(RESPONSES, f"--ray={address}"))


def test_assay_run_scores_on_the_cluster(work, cluster):
    reply = endpoint.answer(answer("assert sign(2) == 1")["response"])
    with endpoint.Endpoint(lambda _: reply) as server:
        flags = f"--base-url={server.url}", "--model=m", "--out=run", "--no-cache"
        process = psutil.Popen(
            [ASSAY, "run", "tasks.jsonl", *flags, f"--ray={cluster.address}", "--jobs=1"],
            cwd=work.folder,
            env=os.environ | cluster.env,
            stderr=subprocess.PIPE,
            text=True,
        )
        finish(process)
    assert work.statuses() == ["passed"]
    assert measured_by_node(work).total() == 1
