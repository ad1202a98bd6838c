"""`assay score` and `assay run` with --server."""

import asyncio
import subprocess

import assay
from assay.store import read_run
from support.command import ASSAY, Workspace, answer
from support.endpoint import Endpoint
from support.endpoint import answer as reply
from support.scripted_service import solutions


def test_the_run_is_a_local_one_and_resumes_as_one(tmp_path):
    work = Workspace(tmp_path)
    work.write("tasks.jsonl", [work.task | {"references": ["def test_it():\n    assert 0\n"]}])
    responses = [
        answer("assert sign(2) == 1", model="a", input_tokens=7),
        answer("assert sign(2) == 0", model="b"),
        {"task_id": "sign", "model": "c", "response": None},
        {"task_id": "sign", "model": "d", "response": " "},
    ]
    flags = "--measure=run", "--extract=dqe-0.4", "--profile=dqe-0.4"
    with assay.Client(jobs=2) as client:
        work.score(responses, *flags, "--server", client.address, "--no-cache")
    remote = work.results()
    with read_run(tmp_path / "run") as run:
        assert [task_id for task_id, _ in run.store.suspect_tasks()] == ["sign"]
    work.score(responses, *flags)
    assert work.answers_run() == 0
    work.score(responses, *flags, out="local")
    assert remote == work.results("local")


def test_the_servers_log_can_be_its_standard_output(tmp_path):
    address = f"unix:{tmp_path}/s"
    command = [ASSAY, "serve", "--listen", address, "--log", "/dev/stdout"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if line.startswith("listening on"))
            flags = "--measure=run", "--server", address, "--no-cache"
            Workspace(tmp_path).score([answer("assert sign(2) == 1")], *flags)
        finally:
            server.terminate()
        assert '"language": "python"' in server.stdout.read()


async def test_what_has_no_result_is_sent_again_when_the_server_is_back(scripted, tmp_path):
    work = Workspace(tmp_path)
    responses = solutions("a", "b", "wait", task_id="sign")
    flags = "--server", scripted.address, "--no-cache"
    scoring = asyncio.create_task(asyncio.to_thread(work.score, responses, *flags))
    await scripted.until(lambda: work.answers_stored() == 2 or scoring.done())
    await scripted.stop()
    scripted.go.set()
    await scripted.start()
    await scoring
    assert [result["reason"] for result in work.results()] == ["a", "b", "wait"]
    assert scripted.calls == {"a": 1, "b": 1, "wait": 2}


async def test_assay_run_uses_it_too(scripted, tmp_path):
    work = Workspace(tmp_path)
    with Endpoint(lambda request: reply(answer("assert sign(2) == 1")["response"])) as endpoint:
        where = f"--base-url={endpoint.url}", f"--server={scripted.address}", "--out=run"
        command = [ASSAY, "run", "tasks.jsonl", "--model=m", "--no-cache", *where]
        await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, check=True)
    assert work.statuses() == ["passed"]
    assert scripted.calls.total() == 1
    assert (tmp_path / "run/report.html").exists()
