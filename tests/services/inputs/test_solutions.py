import gzip
import json
import math

import pytest

from assay.inputs import read_responses, read_tasks
from assay.inputs.tasks import row_of
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import COMPARISON_ANY_ORDER, Case, Response

TASK = {"task_id": "t", "kind": "write-code", "language": "python"}
CALLS = {"entry_point": "Pairs.find", "cases": [{"args": [[2, 7], 9], "expected": [0, 1]}]}
STREAMS = {"cases": [{"stdin": "1 2\n", "stdout": "3\n"}, {"stdout": ""}]}
IDS = ["Human_Eval/0", "Human_Eval/1"]


@pytest.fixture
def task(tmp_path):
    def task(fields):
        (tmp_path / "tasks").write_text(json.dumps(TASK | fields))
        ((_, read),) = read_tasks(tmp_path / "tasks")
        return read

    return task


def samples(path):
    return [response for _, response in read_responses(path, lambda: IDS)]


@pytest.mark.parametrize(
    ("language", "check", "path"),
    [
        ("python", CALLS, "solution.py"),
        ("go", CALLS, "solution.go"),
        ("java", CALLS, "src/main/java/Pairs.java"),
        ("java", STREAMS, "src/main/java/Main.java"),
    ],
)
def test_cases_need_no_files_or_paths(task, language, check, path):
    assert task({"language": language, **check}).source_path == path


def test_null_and_nan_are_expected_values_and_an_absent_one_is_the_references(task):
    cases = [
        {"args": [], "expected": None, "remark": "ignored"},
        {"args": [1.0], "expected": float("nan")},
        {"args": []},
    ]
    read = task(CALLS | {"cases": cases, "references": "x", "comparison": "Any_Order"})
    assert read.calls.comparison == COMPARISON_ANY_ORDER
    assert list(read.calls.cases) == [
        Case(input="[]", expected="null"),
        Case(input="[1.0]", expected="NaN"),
        Case(input="[]"),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        CALLS | {"tolerance": 0.5, "comparison": "all-close", "free_name": True, "prelude": "x"},
        CALLS
        | {"cases": [{"name": "n", "group": "g", "args": [], "expected": 0, "also_right": [1]}]},
        STREAMS,
        {"program": "assert f() == 1"},
        {"program_path": "check.py", "files": {"check.py": "import solution"}},
        {"source_path": "a.py", "files": {"test_a.py": "import a"}},
    ],
)
def test_an_exported_task_reads_back_the_same(task, fields):
    assert task(row_of(task(fields))) == task(fields)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"test_path": "test_a.py"}, "'test_a.py' is not among the task's files"),
        (CALLS | {"program": "f()"}, "both 'cases' and 'program'"),
        (CALLS | {"entry_point": None}, "no entry_point"),
        (CALLS | {"cases": [{"args": [1], "expect": 2}]}, "case 1: the field 'expect'"),
        (CALLS | {"cases": [{"args": 1, "expected": 2}]}, "case 1: args must be a list"),
        (CALLS | {"cases": [{"args": [1]}]}, "no reference can supply"),
        ({"cases": STREAMS["cases"] + CALLS["cases"]}, "case 3: the field 'args'"),
        (STREAMS | {"comparison": "root"}, "unknown comparison 'root'"),
        (CALLS | {"free_name": "no"}, "free_name must be true or false"),
        ({"program": "f()", "tolerance": 1}, "tolerance applies to cases"),
        ({"files": {"test_a.py": ""}}, "'source_path' is missing"),
    ],
)
def test_a_bad_check_is_refused(task, fields, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        task(fields)


def test_the_fields_of_cases_and_workloads_may_be_spelled_as_those_of_a_row(task):
    value = {"Kept As-Is": 1}
    clean = {"args": [value], "expected": value, "group": "g", "also_right": [1]}
    typed = {"Args": [value], "EXPECTED": value, "Group": "g", "also-right": [1], "name": math.nan}
    given = CALLS | {"references": "x"}
    read = task(given | {"cases": [typed], "workloads": [{"Size": 1, "Args": [1]}]})
    assert read == task(given | {"cases": [clean], "workloads": [{"size": 1, "args": [1]}]})
    assert json.loads(read.calls.cases[0].expected) == value
    streams = [{"StdIn": "1 2\n", "Stdout": "3\n"}, {"stdin": math.nan, "stdout": ""}]
    assert task({"cases": streams}) == task(STREAMS)


def test_a_row_of_several_megabytes_loads(task):
    cases = [{"args": [list(range(1000))], "expected": 0}] * 1000
    assert len(task(CALLS | {"cases": cases}).calls.cases) == 1000


@pytest.mark.parametrize(
    ("row", "fields"),
    [
        ({"solution": "s", "completion": "c"}, {"solution": "s"}),
        ({"generation": "g", "prompt": "p"}, {"completion": "g"}),
    ],
)
def test_rows_of_other_harnesses(tmp_path, row, fields):
    (tmp_path / "f").write_text(json.dumps({"task_id": "t", **row}))
    assert samples(tmp_path / "f") == [Response(task_id="t", **fields)]


def test_lists_go_with_the_tasks_by_position(tmp_path):
    (tmp_path / "f").write_text(json.dumps([[], ["a", "b"]]))
    assert samples(tmp_path / "f") == [
        Response(task_id=IDS[1], run=0, solution="a"),
        Response(task_id=IDS[1], run=1, solution="b"),
    ]
    (tmp_path / "f").write_text(json.dumps([["a"]] * 3))
    with pytest.raises(InputError, match="list 3 for only 2 tasks"):
        samples(tmp_path / "f")


def test_a_folder_for_each_task(tmp_path):
    (tmp_path / "Human_Eval_1").mkdir()
    for run in 10, 2:
        (tmp_path / f"Human_Eval_1/{run}.py").write_text(f"x = {run}")
    assert samples(tmp_path) == [
        Response(task_id=IDS[1], run=run, solution=f"x = {run}") for run in (2, 10)
    ]


def test_a_file_for_each_problem_is_both_task_and_samples(tmp_path):
    problem = TASK | CALLS | {"completions": ["a", "b"]}
    (tmp_path / "t.json.gz").write_bytes(gzip.compress(json.dumps(problem).encode()))
    (tmp_path / "t.results.json.gz").write_bytes(gzip.compress(b'{"results": []}'))
    assert [task.task_id for _, task in read_tasks(tmp_path)] == ["t"]
    assert [(r.task_id, r.completion) for r in samples(tmp_path)] == [("t", "a"), ("t", "b")]
