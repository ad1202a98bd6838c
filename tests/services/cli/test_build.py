import json
import shutil
import subprocess
from pathlib import Path

import pytest

from assay.cli.building import read_draft, read_sizes
from assay.inputs import read_tasks
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import BOUND_CUBIC
from support.command import ASSAY

EXAMPLE = Path(__file__).parents[3] / "examples/efficiency"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "example")


def build(folder, *arguments):
    given = ("statement.md", "generator.py", "hashing.py", "--entry-point=count_distinct")
    command = [ASSAY, "tasks", "build", *given, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_example_is_kept(folder):
    # The gap is some hundredfold, and no noise makes hashing grow faster than the loose bound.
    done = build(folder, "scanning.py", "--sizes=512,1024,2048", "--time=O(n^3)")
    assert done.stderr.startswith("kept python/count_distinct: time from"), done.stderr
    (folder / "tasks.jsonl").write_text(done.stdout)
    ((_, task),) = read_tasks(folder / "tasks.jsonl")
    assert task.requirements.time == BOUND_CUBIC
    assert [workload.size for workload in task.workloads] == [512, 1024, 2048]
    assert len(task.calls.cases) == 101
    for case in task.calls.cases:
        assert json.loads(case.expected) == len(set(*json.loads(case.input)))


def test_a_wrong_value_on_a_workload_is_caught(folder):
    (folder / "short.py").write_text("def count_distinct(values): return len(set(values[:50]))")
    # The smallest workload is reached however slow the machine is.
    done = build(folder, "short.py", "--sizes=256,512", "--sizes=1024")
    assert (done.returncode, done.stdout) == (1, "")
    assert "solution 2 returned a wrong value at size 256" in done.stderr


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["hashing.py"], "two or more solutions"),
        (["hashing.py", "statement.md"], "the same one of .py, .java, .go"),
        (["hashing.py", "empty.py"], "empty.py: it is empty"),
    ],
)
def test_bad_solutions_are_refused(folder, names, cause):
    (folder / "empty.py").touch()
    with pytest.raises(InputError, match=cause):
        read_draft(folder / "statement.md", [folder / name for name in names], "f", {})


def test_files_saved_on_windows_give_the_same_task(folder):
    def read():
        return read_draft(
            folder / "statement.md", [folder / "hashing.py"] * 2, "count_distinct", {}
        )

    clean = read()
    for path in (folder / "statement.md", folder / "hashing.py"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read() == clean


def test_sizes_are_put_in_order():
    assert read_sizes(["1e3, 10,100,"]) == [10, 100, 1000]


@pytest.mark.parametrize("listed", ["", "5,5,5", "0,1,2", "1,2,many", "-1,2,3"])
def test_bad_sizes_are_refused(listed):
    with pytest.raises(InputError, match="size"):
        read_sizes([listed])
