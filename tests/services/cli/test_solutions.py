"""Solutions from end to end, on the real Python analyzer."""

import json
import subprocess

import pytest

from support.command import ASSAY, Workspace

RIGHT = "def double(n):\n    return 2 * n\n"
SQUARE = "def double(n):\n    return n * n\n"
FLAGS = ("--measure=run", "--no-cache")


def task(task_id, **fields):
    cases = [
        {"args": [2], "expected": 4, "group": "base"},
        {"args": [3], "expected": 6, "group": "plus"},
    ]
    head = {"task_id": task_id, "kind": "write-code", "language": "python"}
    return head | {"entry_point": "double", "cases": cases, "references": [RIGHT]} | fields


def answers(task_id, *codes):
    return [{"task_id": task_id, "model": "m", "solution": code} for code in codes]


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


def summary(work):
    return json.loads((work.folder / "run/summary.json").read_text())


def test_pass_at_k_by_group_with_and_without_suspect_tasks(work):
    work.write("tasks.jsonl", [task("a"), task("bad", references=[SQUARE]), task("unanswered")])
    responses = answers("a", RIGHT, SQUARE, SQUARE, "") + answers("bad", SQUARE, SQUARE)
    done = work.score(responses, *FLAGS, "--k=1,2,4")

    assert work.results()[3]["level"] == "compilation_error"
    assert [result["task_suspect"] for result in work.results()] == [False] * 4 + [True] * 2
    assert list(summary(work)["suspect_tasks"]) == ["bad"]
    (total,) = summary(work)["totals"]
    assert (total["solution_tasks"], total["solution_tasks_given"]) == (2, 3)
    assert total["pass_at_k"] == {"1": 0.125, "2": 0.25, "4": None}
    assert total["groups"]["base"]["pass_at_k"] == {"1": 0.875, "2": 1, "4": None}
    assert total["without_suspect_tasks"]["pass_at_k"] == {"1": 0.25, "2": 0.5, "4": 1}
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "m python 2 of 3 12.5% 25.0% -" in rows
    assert "not suspect 1 of 3 25.0% 50.0% 100.0%" in rows
    # Each reference was among the answers, and ran as that alone.
    assert [line["event"] for line in work.log() if "code" in line] == ["Analyze"] * 3


def test_repair_is_shown_beside_the_strict_result(work):
    work.write("tasks.jsonl", [task("a")])
    slip = answers("a", "def double(n):\n    return math.floor(2 * n)\n")
    work.score(slip, "--measure=run")
    done = work.score(slip, "--measure=run", "--repair")
    assert work.statuses() == ["runtime_error"]
    (total,) = summary(work)["totals"]
    assert (total["pass_at_k"], total["with_repair"]["pass_at_k"]) == ({"1": 0}, {"1": 1})
    assert "with repair" in done.stdout


def test_a_task_that_cannot_be_prepared_costs_only_its_own_responses(work):
    broken = task("broken", files={"requirements.txt": "not a requirement!\n"})
    work.write("tasks.jsonl", [broken, task("a")])
    done = work.score(answers("broken", RIGHT, SQUARE) + answers("a", RIGHT), *FLAGS, expect=1)
    assert work.statuses() == ["harness_error", "harness_error", "passed"]
    assert "tasks.jsonl, line 1" in done.stderr
    (total,) = summary(work)["totals"]
    assert (total["harness_errors"], total["pass_at_k"]) == (2, {"1": 1})


def test_verify_finds_checks_that_prove_nothing(work):
    halts = "def double(n):\n    return 4 // (3 - n)\n"
    tasks = [
        task("sound"),
        task("wrong", references=[SQUARE]),
        task("whole", kind="repair", files={"solution.py": RIGHT}),
        task("halts", references=[halts], cases=[{"args": [2]}, {"args": [3]}]),
    ]
    work.write("tasks.jsonl", tasks)
    command = [ASSAY, "tasks", "verify", work.folder / "tasks.jsonl", "--runs=2"]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    starts = [
        "ok    sound: passing tests: 2",
        "FAULT wrong: the reference gives failed",
        "FAULT whole: solution.py passes as it is given",
        "FAULT halts: the reference cannot supply the expected values",
        "1 of 4 tasks are sound",
    ]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts
