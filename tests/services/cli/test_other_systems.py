"""The command as a client, without what macOS and Windows lack."""

import asyncio
import subprocess
import sys

import pytest

from support import elsewhere
from support.command import Workspace
from support.endpoint import Endpoint
from support.scripted_service import solutions

SCORE = "score", "tasks.jsonl", "responses.jsonl", "--out=run"


@pytest.fixture
def work(tmp_path):
    work = Workspace(tmp_path)
    work.write("responses.jsonl", solutions("a", "b", task_id="sign"))
    return work


def assay(work, *arguments, expect=0):
    line = [sys.executable, elsewhere.__file__, *arguments]
    done = subprocess.run(line, cwd=work.folder, capture_output=True, text=True)
    assert done.returncode == expect, done.stderr
    return done


async def test_it_scores_through_a_server_and_reads_the_run(work, scripted):
    await asyncio.to_thread(assay, work, *SCORE, "--server", scripted.address)
    assert work.statuses() == ["passed", "passed"]
    assay(work, "report", "run")
    assert (work.folder / "run/report.html").exists()


def test_it_compares_models(work):
    rows = (f"{model},{task},{task + (model == 'a')}\n" for model in "ab" for task in range(9))
    (work.folder / "marks.csv").write_text("model,task,score\n" + "".join(rows))
    assert '"pairs"' in assay(work, "compare", "marks.csv", "--json").stdout


def test_it_generates_responses_to_a_starter_suite(work):
    assert len(assay(work, "tasks", "export", "plain").stdout.splitlines()) == 3
    with Endpoint() as endpoint:
        flags = "--model=m", "--base-url", endpoint.url, "--out=new.jsonl", "--no-check"
        assay(work, "generate", "plain", *flags)
    assert len((work.folder / "new.jsonl").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (SCORE, "--runtime docker"),
        (("tasks", "verify", "plain"), "--runtime docker"),
        (("doctor",), "WSL 2"),
    ],
)
def test_what_needs_linux_says_what_to_do(work, command, advice):
    [message] = assay(work, *command, expect=2).stderr.splitlines()
    assert "needs Linux" in message
    assert advice in message
