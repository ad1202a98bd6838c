import json
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from assay.inputs import read_tasks
from assay_analyzers.coverage.instrument import instrument
from assay_languages.registry import LANGUAGES
from support.command import ASSAY, SOURCE, Workspace, answer


def assay_tasks(*arguments):
    return subprocess.run([ASSAY, "tasks", *arguments], capture_output=True, text=True)


def test_the_suites_are_listed():
    assert assay_tasks("list").stdout == (
        "efficiency: 10 python, 10 java, 10 go\n"
        "logic: 12 python, 12 java, 12 go\nplain: 1 python, 1 java, 1 go\n"
    )


@pytest.mark.parametrize(("suite", "count"), [("plain", 3), ("logic", 36)])
def test_the_starter_suites_are_sound(suite, count):
    done = assay_tasks("verify", suite, "--runs", "2", "--min-mutation", "75")
    assert done.stdout.endswith(f"{count} of {count} tasks are sound\n"), done.stdout + done.stderr


def test_a_function_has_the_same_totals_in_every_language():
    totals = defaultdict(set)
    for _, task in read_tasks(Path("logic")):
        units = instrument(LANGUAGES[task.language], task.files[task.source_path])
        totals[task.task_id.rpartition("/")[2]].add((len(units.statements), len(units.branches)))
    assert [len(distinct) for distinct in totals.values()] == [1] * 12


def test_an_export_reads_back_the_same(tmp_path):
    (tmp_path / "tasks.jsonl").write_text(assay_tasks("export", "logic").stdout)
    exported, shipped = (read_tasks(path) for path in (tmp_path / "tasks.jsonl", Path("logic")))
    assert [task for _, task in exported] == [task for _, task in shipped]


def test_verify_names_each_fault(tmp_path):
    def reference(*checks):
        return answer(*checks)["response"].removeprefix("```python\n").removesuffix("```")

    random_names = "import os, pytest\n@pytest.mark.parametrize('n', [os.urandom(9).hex()])\n"
    cases = {
        "sound": ({"references": [reference("assert sign(-1) == -sign(1)")]}, "passing tests: 1"),
        "bare": ({}, "no reference"),
        "wrong": ({"references": [reference("assert sign(1) == 0")]}, "gives failed"),
        "thin": ({"references": [reference("assert sign(1)")]}, "2 of 3 statements (see line 3)"),
        "flaky": ({"references": [random_names + "def test_it(n): pass"]}, "is flaky"),
        "broken": ({"references": ["x"], "files": {"sign.py": SOURCE + "((("}}, "sign.py"),
    }
    workspace = Workspace(tmp_path)
    rows = [workspace.task | {"task_id": name} | fields for name, (fields, _) in cases.items()]
    (tmp_path / "suite.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = assay_tasks("verify", tmp_path / "suite.jsonl")
    *lines, total = done.stdout.splitlines()
    assert (done.returncode, total) == (1, "1 of 6 tasks are sound")
    for line, (_, expected) in zip(lines, cases.values(), strict=True):
        assert expected in line
