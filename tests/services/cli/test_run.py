import asyncio
import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from assay.cli.main import app
from assay.generation import CapReachedError
from assay.orchestrator.processes import analyzer_process
from assay.store import read_run
from assay_languages.errors import InputError
from support.command import Workspace, wait_until
from support.command import answer as model_answer
from support.endpoint import Endpoint, answer, refusal

CHECKS = {
    "good": ["assert sign(-2) == -1", "assert sign(2) == 1"],
    "fair": ["assert sign(2) == 1"],
    "poor": ["assert sign(2) == 0"],
}


def respond(request):
    return answer(model_answer(*CHECKS[request["model"].removesuffix("-too")])["response"])


@pytest.fixture
def server():
    with Endpoint(respond) as server:
        yield server


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.fixture(scope="module")
async def warm(tmp_path_factory):
    """The flag that saves starting an analyzer."""
    log = tmp_path_factory.mktemp("analyzer") / "log"
    async with analyzer_process("python", jobs=1, sandbox=True, log=log) as address:
        yield f"--analyzer=python={address}"


def write_tasks(work, count):
    rows = [work.task | {"task_id": f"t{n}", "difficulty": "ab"[n % 2]} for n in range(count)]
    work.write("tasks.jsonl", rows)


async def assay(*arguments):
    """In this process, since loading scipy and openai takes longer than a small run."""
    done = await asyncio.to_thread(CliRunner().invoke, app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


async def run(server, *flags):
    where = f"--base-url={server.url}", "--out=run", "--measure=run", "--jobs=1", "--concurrency=1"
    return await assay("run", "tasks.jsonl", *where, *flags)


def notes(folder):
    return " ".join(json.loads((folder / "report.json").read_text())["notes"])


async def test_it_scores_while_asking_resumes_and_ends_as_score_would(work, server, warm):
    write_tasks(work, 2)

    def out_of_credit_once_one_is_scored(request):
        wait_until(work.answers_stored)
        return refusal(402)

    server.script = [refusal(400, "too long"), respond({"model": "poor"})]
    server.respond = out_of_credit_once_one_is_scored
    with pytest.raises(InputError, match="out of credit"):
        await run(server, "--model=good,poor")

    server.respond, server.requests = respond, []
    said = await run(server, "--model=good,poor")
    assert len(server.requests) == 3
    assert said.stdout.splitlines()[-1].startswith("The lead of good is not shown to be real")
    assert said.stderr.splitlines()[-1].startswith("The report is run/report.html")
    assert work.statuses() == ["failed", "passed", "passed", "failed"]
    assert work.answers_run() == 2

    flags = "--out=scored", "--measure=run", "--no-cache", warm
    await assay("score", "tasks.jsonl", "run/responses.jsonl", *flags)
    assert work.results() == work.results("scored")

    (work.folder / "run/responses.jsonl").unlink()
    with pytest.raises(InputError, match="lacks 4 of the responses"):
        await run(server, "--model=good")

    server.script = [refusal(402)]
    with pytest.raises(InputError, match="out of credit"):
        await run(server, "--model=fair", "--replace", "--no-check", warm)
    with pytest.raises(InputError, match="unfinished"), read_run(work.folder / "run"):
        pass


async def test_two_stages_pay_once_and_rank_only_on_equal_tasks(work, server, warm):
    write_tasks(work, 12)
    said = await run(server, "--model=poor,fair-too,fair,good", "--sample=10", "--screen=2", warm)
    asked = Counter(request["model"] for request in server.requests)
    assert asked == {"poor": 2, "fair": 2, "fair-too": 10, "good": 10}
    assert Counter(r["model"] for r in work.results()) == {"good": 10, "fair-too": 10}
    assert Counter(r["model"] for r in work.results("run/screening")) == dict.fromkeys(asked, 2)
    assert "left out: fair\n" in said.stderr
    assert "The lead of good is real" in said.stdout
    assert "2 of the 4 models that screening/report.html ranks on 2" in notes(work.folder / "run")
    assert (work.folder / "run/screening/report.html").exists()

    drawn = await assay("tasks", "sample", "tasks.jsonl", "--size=10")
    assert drawn.stderr == "The sample is 10 of 12 tasks: 5 a, 5 b\n"
    rows = drawn.stdout.splitlines()
    assert {json.loads(row)["task_id"] for row in rows} == {r["task_id"] for r in work.results()}


async def test_what_was_paid_for_is_reported_at_the_cap(work, server, warm):
    """A request can cost $0.10, and an answer costs $0.02."""
    write_tasks(work, 6)
    (work.folder / "prices.csv").write_text(
        "model,usd_per_million_input,usd_per_million_output\ngood,0,1000\npoor,0,1000\n"
    )
    flags = "--model=good,poor", "--model-table=prices.csv", "--max-tokens=100", warm
    stages = "--screen=2", "--finalists=1"
    with pytest.raises(CapReachedError):
        await run(server, *flags, *stages, "--max-cost=0.13")
    assert "in no score: 1 of 2." in notes(work.folder / "run/screening")
    assert not (work.folder / "run/report.html").exists()

    with pytest.raises(CapReachedError):
        await run(server, *flags, *stages, "--max-cost=0.19")
    assert "in no score: 3 of 6." in notes(work.folder / "run")

    await run(server, *flags, "--max-cost=1")
    assert len(server.requests) == len(work.results()) == 12
    assert "in no score" not in notes(work.folder / "run")
    assert "finalists" not in notes(work.folder / "run")


async def test_a_broken_task_of_the_second_stage_shows_before_the_first_is_paid_for(
    work, server, warm
):
    broken = work.task | {"task_id": "broken", "files": {"sign.py": "def sign(:\n"}}
    work.write("tasks.jsonl", [*(work.task | {"task_id": name} for name in "abcd"), broken])
    with pytest.raises(InputError, match="the task broken cannot be scored"):
        await run(server, "--model=good,poor", "--screen=1", "--finalists=1", warm)
    assert server.requests == []
