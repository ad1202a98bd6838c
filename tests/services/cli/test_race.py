"""From a benchmark's row to RACE's figures, on the real Python analyzer."""

import json
import subprocess

from support.command import ASSAY, Workspace

ROW = {
    "task_id": "t",
    "prompt": "def add_one(n):\n",
    "entry_point": "add_one",
    "test": "def check(f):\n    assert f(1) == 2\n",
}


def test_expanded_tasks_score_as_they_are(tmp_path):
    work = Workspace(tmp_path)
    command = [ASSAY, "tasks", "expand", "-", "--vary=naming"]
    printed = subprocess.run(command, input=json.dumps(ROW), capture_output=True, text=True)
    work.write("tasks.jsonl", map(json.loads, printed.stdout.splitlines()))
    answers = {
        "t": {"completion": "    return n\n"},
        "t@camel-functions": {"response": "```python\ndef addOne(n):\n    return n + 1\n```"},
        "t@camel-both": {"completion": "    return n + 1\n"},
        "t@snake-both": {"completion": "    return n + 1\n"},
        "t@snake-variables": {"response": None},
    }
    responses = [{"task_id": task_id} | answer for task_id, answer in answers.items()]
    work.score(responses, "--measure=run", "--profile=race")

    assert [result["score"] for result in work.results()] == [0, 100, 0, 100, 0]
    assert work.results()[-1]["requirements"] == {"variable_names": False}
    (total,) = json.loads((tmp_path / "run/summary.json").read_text())["totals"]
    assert total["race"] == {"correctness": 0, "rn": 50, "readability": 50, "score": 25}


def test_a_profile_is_refused_without_its_measure(tmp_path):
    flags = "--out", tmp_path, "--measure=run", "--profile=checklist"
    done = subprocess.run([ASSAY, "score", "plain", "-", *flags], input=b"", capture_output=True)
    assert b"the profile checklist needs the measure readability" in done.stderr
