"""Signals in mid-run, sent to the real command and to the processes that it started."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from support.command import Workspace, answer, is_alive, wait_until

SLOW = [answer("time.sleep(0.25)", f"assert sign({n}) == 1", run=n) for n in range(12)]


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def command(work):
    """A run that has stored some results and has more to come."""
    process = work.start(SLOW, "--measure=run", "--no-cache")
    wait_until(lambda: work.answers_stored() >= 2 or process.poll() is not None)
    assert process.poll() is None, process.communicate()
    yield process
    if process.poll() is None:
        process.kill()
    process.communicate()


def analyzer_of(command):
    (shell,) = command.children()
    (analyzer,) = shell.children()
    return analyzer


def socket_folders(work):
    addresses = (line["address"] for line in work.log() if line["event"] == "serving")
    return [Path(address.removeprefix("unix:")).parent for address in addresses]


def assert_nothing_left(work, processes):
    wait_until(lambda: not any(map(is_alive, processes)))
    assert not any(folder.exists() for folder in socket_folders(work))


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_same_command_resumes(work, command, sent, code):
    processes = command.children(recursive=True)
    os.killpg(command.pid, sent)
    _, stderr = command.communicate()
    assert command.returncode == code
    assert stderr.count("\n") == (sent == signal.SIGINT)
    assert_nothing_left(work, processes)
    stored, run_before = work.answers_stored(), work.answers_run()
    assert 2 <= stored < len(SLOW)

    work.score(SLOW, "--measure=run", "--no-cache")
    assert work.statuses() == ["passed"] * len(SLOW)
    assert work.answers_run() - run_before == len(SLOW) - stored


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_analyzer_that_is_still_starting_stops_too(work, sent):
    command = work.start(SLOW, "--measure=run", env={"MARK_OF_THIS_TEST": str(work.folder)})
    (shell,) = wait_until(command.children)
    wait_until(shell.children)
    folder = Path(shell.environ()["TMPDIR"])
    command.send_signal(sent)
    command.communicate()

    def survivors():
        environments = (p.info["environ"] or {} for p in psutil.process_iter(["environ"]))
        return [env for env in environments if env.get("MARK_OF_THIS_TEST") == str(work.folder)]

    wait_until(lambda: not survivors())
    assert not folder.exists()


def test_a_killed_analyzer_is_replaced(work, command):
    processes = command.children(recursive=True)
    analyzer_of(command).kill()
    assert command.wait() == 0
    assert work.statuses() == ["passed"] * len(SLOW)
    assert len(socket_folders(work)) == 2
    assert_nothing_left(work, processes)


def test_killed_workers_are_replaced(work, command):
    workers = analyzer_of(command).children(recursive=True)
    assert workers
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            worker.kill()
    assert command.wait() == 0
    assert work.statuses() == ["passed"] * len(SLOW)
    assert len(socket_folders(work)) == 1


def test_a_second_command_on_the_folder_is_refused(work, command):
    command.suspend()
    refused = work.score(SLOW, "--measure=run", expect=2)
    command.resume()
    assert refused.stderr == "assay: run is in use by another assay command\n"
    assert command.wait() == 0
    assert work.statuses() == ["passed"] * len(SLOW)
