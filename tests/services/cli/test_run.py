import json
import subprocess
from collections import Counter

import pytest

from assay.store import read_run
from assay_languages.errors import InputError
from support.command import ASSAY, Workspace, wait_until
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


def workspace(folder, tasks):
    work = Workspace(folder)
    rows = [work.task | {"task_id": f"t{n}", "difficulty": "ab"[n % 2]} for n in range(tasks)]
    work.write("tasks.jsonl", rows)
    return work


def assay(work, *arguments, expect=0):
    done = subprocess.run(
        [ASSAY, *arguments],
        cwd=work.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == expect, done.stdout
    return done.stdout


def run(work, server, *flags, expect=0):
    where = f"--base-url={server.url}", "--out=run", "--measure=run", "--jobs=1", "--concurrency=1"
    return assay(work, "run", "tasks.jsonl", *where, *flags, expect=expect)


def test_it_scores_while_asking_resumes_and_ends_as_score_would(tmp_path, server):
    work = workspace(tmp_path, 2)

    def out_of_credit_once_one_is_scored(request):
        wait_until(work.answers_stored)
        return refusal(402)

    server.script = [refusal(400, "too long"), respond({"model": "poor"})]
    server.respond = out_of_credit_once_one_is_scored
    assert "out of credit" in run(work, server, "--model=good,poor", expect=2)

    server.respond, server.requests = respond, []
    *_, lead, path = run(work, server, "--model=good,poor").splitlines()
    assert len(server.requests) == 3
    assert lead.startswith("The lead of good is not shown to be real")
    assert path.startswith("The report is run/report.html")
    assert work.statuses() == ["failed", "passed", "passed", "failed"]
    assert work.answers_run() == 2

    flags = "--out=scored", "--measure=run", "--no-cache"
    assay(work, "score", "tasks.jsonl", "run/responses.jsonl", *flags)
    assert work.results() == work.results("scored")

    (tmp_path / "run/responses.jsonl").unlink()
    assert "lacks 4 of the responses" in run(work, server, "--model=good", expect=2)

    server.script = [refusal(402)]
    run(work, server, "--model=fair", "--replace", "--no-check", expect=2)
    with pytest.raises(InputError, match="unfinished"), read_run(tmp_path / "run"):
        pass


def test_two_stages_pay_once_and_rank_only_on_equal_tasks(tmp_path, server):
    work = workspace(tmp_path, 12)
    said = run(work, server, "--model=poor,fair-too,fair,good", "--sample=10", "--screen=2")
    asked = Counter(request["model"] for request in server.requests)
    assert asked == {"poor": 2, "fair": 2, "fair-too": 10, "good": 10}
    assert Counter(r["model"] for r in work.results()) == {"good": 10, "fair-too": 10}
    assert Counter(r["model"] for r in work.results("run/screening")) == dict.fromkeys(asked, 2)
    assert "left out: fair\n" in said
    assert "The lead of good is real" in said
    assert (tmp_path / "run/screening/report.html").exists()

    *rows, told = sorted(assay(work, "tasks", "sample", "tasks.jsonl", "--size=10").splitlines())[
        ::-1
    ]
    assert told == "The sample is 10 of 12 tasks: 5 a, 5 b"
    assert {json.loads(row)["task_id"] for row in rows} == {r["task_id"] for r in work.results()}


def test_a_broken_task_of_the_second_stage_shows_before_the_first_is_paid_for(tmp_path, server):
    work = Workspace(tmp_path)
    broken = work.task | {"task_id": "broken", "files": {"sign.py": "def sign(:\n"}}
    work.write("tasks.jsonl", [*(work.task | {"task_id": name} for name in "abcd"), broken])
    said = run(work, server, "--model=good,poor", "--screen=1", "--finalists=1", expect=2)
    assert "the task broken cannot be scored" in said
    assert server.requests == []
