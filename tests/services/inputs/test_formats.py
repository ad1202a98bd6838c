import json

import pytest

from assay.inputs import read_responses, read_tasks
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Response, Task, Usage

TASK = {
    "task_id": "7",
    "kind": "write-tests",
    "language": "go",
    "files": {"é b/a.go": "package a\n"},
    "source_path": "é b/a.go",
}


@pytest.fixture
def read(tmp_path):
    def read(reader, row):
        (tmp_path / "f").write_text("\n" + json.dumps(row))
        ((_, message),) = reader(tmp_path / "f")
        return message

    return read


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"task_id": 7},
        {"task_id": 7.0},
        {"language": "Golang", "kind": "write_tests"},
        {"test_path": None, "prompt": None, "references": None, "difficulty": None},
        {"source_path": "./é b//a.go", "test_path": "é b\\a_test.go"},
        {"files": {"./é b/a.go": "package a\n", "other.go": None}},
        {"unknown": [1], "free_name": "False"},
        {"source_path": "e\N{COMBINING ACUTE ACCENT} b/a.go", "kind": " Write Tests"},
    ],
)
def test_ways_of_typing_give_the_same_task(read, change):
    assert read(read_tasks, TASK | change) == Task(
        task_id="7",
        kind=TASK_KIND_WRITE_TESTS,
        language="go",
        files={"é b/a.go": b"package a\n"},
        source_path="é b/a.go",
        test_path="é b/a_test.go",
    )


def test_a_file_keeps_the_spelling_of_its_accent(read):
    path = "e\N{COMBINING ACUTE ACCENT} b/a.go"
    task = read(read_tasks, TASK | {"files": {path: "package a\n"}})
    assert [*task.files] == [task.source_path] == [path]


def test_code_that_gets_joined_loses_its_mark_and_crlf_but_files_keep_theirs(read):
    saved = "\ufeffa\r\n"
    row = dict.fromkeys(["prompt", "prelude", "program", "references"], saved)
    task = read(read_tasks, TASK | row | {"kind": "write-code", "files": {"data.txt": saved}})
    assert {task.prompt, task.prelude, task.program.appended, *task.references} == {"a\n"}
    assert task.files["data.txt"] == saved.encode()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"task_id": None}, "the field 'task_id' is missing"),
        ({"task_id": " "}, "the field 'task_id' is missing or empty"),
        ({"task_id": True}, "task_id must be text, not true"),
        ({"kind": "sing"}, "unknown kind 'sing'"),
        ({"language": "ruby"}, "unknown language 'ruby'"),
        ({"language": "java"}, "source_path 'é b/a.go' is not a java file"),
        ({"files": ["a.go"]}, "files must be an object from path to text, not a list"),
        ({"files": {"a.go": "", "./a.go": ""}}, "files names 'a.go' twice"),
        ({"source_path": "b.go"}, "source_path 'b.go' is not among"),
        ({"test_path": "x/../../a_test.go"}, "the path .* leaves the task's folder"),
        ({"test_path": "/a_test.go"}, "the path .* leaves the task's folder"),
    ],
)
def test_a_bad_task_is_refused(read, change, cause):
    with pytest.raises(InputError, match=f"/f, line 2: {cause}"):
        read(read_tasks, TASK | change)


@pytest.mark.parametrize(
    ("row", "fields"),
    [
        ({"response": None, "model": None, "run": None, "cost": None}, {}),
        ({"response": ""}, {"response": ""}),
        ({"response": None, "solution": "s", "completion": ""}, {"solution": "s"}),
        ({"response": "😀 \ud83d"}, {"response": "😀 \ufffd"}),
        ({"completion": "c", "run": "0", "model": 4}, {"completion": "c", "run": 0, "model": "4"}),
        (
            {"response": None, "cost": 0, "usage": {"prompt_tokens": 3.0}},
            {"usage": Usage(cost=0, input_tokens=3)},
        ),
        ({"response": None, "cost": None, "usage": {"cost": "0,25"}}, {"usage": Usage(cost=0.25)}),
        ({"Response": "r", " Model ": "e\u0301"}, {"response": "r", "model": "é"}),
    ],
)
def test_responses(read, row, fields):
    assert read(read_responses, {"task_id": 7, **row}) == Response(task_id="7", **fields)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "t"}, "the row has none of the fields 'response'"),
        ({"response": "r", "solution": "s"}, "the row has both 'response' and 'solution'"),
        ({"response": ["r"]}, "response must be text, not a list"),
        ({"response": "é" * 600_000}, "the response is over the limit of 1 MiB"),
        ({"response": "r", "run": 1.5}, "run must be a whole number"),
        ({"response": "r", "cost": -1}, "cost must be a number of 0 or more, not -1"),
        ({"response": "r", "input_tokens": "1,000"}, "'1,000' is ambiguous; write 1000 or"),
    ],
)
def test_a_bad_response_is_refused(read, row, cause):
    with pytest.raises(InputError, match=f"/f, line 2: {cause}"):
        read(read_responses, {"task_id": 7, **row})


@pytest.mark.parametrize("reader", [read_tasks, read_responses])
def test_an_empty_or_missing_file_is_refused(tmp_path, reader):
    with pytest.raises(InputError, match="/f: No such file"):
        list(reader(tmp_path / "f"))
    (tmp_path / "f").touch()
    with pytest.raises(InputError, match="/f: it holds no "):
        list(reader(tmp_path / "f"))


def test_the_fields_of_usage_may_be_spelled_as_those_of_a_row(read):
    row = {"task_id": "t", "response": "", "Usage": {"Input Tokens": 3, "COST": 0.5}}
    assert read(read_responses, row).usage == Usage(input_tokens=3, cost=0.5)


def test_no_two_tasks_have_one_id(tmp_path):
    (tmp_path / "f").write_text(f"{json.dumps(TASK)}\n{json.dumps(TASK | {'task_id': 7})}")
    with pytest.raises(InputError, match=r"line 2: the task '7' was already given at .*, line 1"):
        list(read_tasks(tmp_path / "f"))
