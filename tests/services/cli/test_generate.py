import json
import os
import signal
import subprocess
import threading
from contextlib import suppress

import psutil
import pytest

from assay.cli.generating import parameters_of
from assay_languages.errors import InputError
from support.command import ASSAY, Workspace, wait_until
from support.command import answer as model_answer
from support.endpoint import Endpoint, answer

KEY = "sk-test-0123456789abcdefXYZ"


@pytest.fixture
def server():
    with Endpoint() as server:
        yield server


def start(workspace, server, *flags):
    where = f"--base-url={server.url}", "--key-variable=MY_SECRET", "--out=generated.jsonl"
    return psutil.Popen(
        [ASSAY, "generate", "tasks.jsonl", "--model=m", *where, *flags],
        cwd=workspace.folder,
        env={**os.environ, "MY_SECRET": KEY, "OTHER_API_KEY": KEY},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def rows(workspace):
    return list(map(json.loads, (workspace.folder / "generated.jsonl").read_text().splitlines()))


def analyzers_environment(process):
    with suppress(psutil.Error):
        for child in process.children():
            if "assay.analyzer" in child.cmdline():
                return child.environ()
    return None


def test_what_is_generated_is_scored_and_no_analyzer_has_the_key(tmp_path, server):
    workspace = Workspace(tmp_path)
    server.script = [answer(model_answer("assert sign(-2) == -1")["response"])]
    process = start(workspace, server)
    assert KEY not in wait_until(lambda: analyzers_environment(process)).values()
    stdout, stderr = process.communicate()
    assert process.returncode == 0, stderr
    assert stdout.splitlines()[2].split() == ["m", "1", "0", "0", "unknown"]
    workspace.score(rows(workspace), "--measure=run")
    (result,) = workspace.results()
    assert (result["status"], result["usage"]["attempts"]) == ("passed", 1)


def test_a_broken_task_shows_before_anything_is_asked(tmp_path, server):
    workspace = Workspace(tmp_path)
    workspace.write("tasks.jsonl", [workspace.task | {"files": {"sign.py": "def sign(:\n"}}])
    process = start(workspace, server)
    assert "the task sign cannot be scored" in process.communicate()[1]
    assert (process.returncode, server.requests) == (2, [])


def test_ctrl_c_keeps_the_replies_that_are_paid_for(tmp_path, server):
    workspace, release = Workspace(tmp_path), threading.Event()
    server.respond = lambda request: release.wait(300) and answer()
    process = start(workspace, server, "--no-check", "--runs=5", "--concurrency=2")
    wait_until(lambda: len(server.requests) == 2)
    process.send_signal(signal.SIGINT)
    assert "Stopping once the paid replies are in (2)" in process.stderr.readline()
    release.set()
    assert "the same command resumes" in process.communicate()[1]
    assert (process.returncode, len(server.requests), len(rows(workspace))) == (130, 2, 2)


def test_a_parameter_is_json_or_text():
    given = parameters_of(["top_p=0.9", "effort=low", 'user="False"'])
    assert given == {"top_p": 0.9, "effort": "low", "user": "False"}


@pytest.mark.parametrize("value", ["False", "None", "0,9", ".9"])
def test_a_parameter_that_is_nearly_json_is_refused(value):
    with pytest.raises(InputError, match="would be sent as the text"):
        parameters_of([f"think={value}"])
