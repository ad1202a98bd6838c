"""A dict is read as the same row in a file is."""

import datetime
import json
import math
from pathlib import Path

import numpy
import pytest

from assay.api.arguments import responses_to, tasks_by_id
from assay_languages.errors import InputError

TASK = {
    "task_id": "7",
    "kind": "write-code",
    "language": "python",
    "entry_point": "add",
    "files": {"a.txt": "é"},
    "source_path": "add.py",
    "cases": [{"args": [1, [2.5]], "expected": True}],
}
RESPONSE = {"task_id": "7", "run": 1, "response": "x"}


def read(tasks, responses):
    by_id = tasks_by_id(tasks, responses, None)
    return by_id, list(responses_to(by_id, responses))


def calling(**case):
    return {"cases": [{"args": [], "expected": 1} | case]}


def test_spellings_nan_and_lists_of_samples_are_read_as_in_a_file(tmp_path):
    tasks = [{field.title(): value for field, value in TASK.items()} | {"prompt": math.nan}]
    responses = [
        {"Task_ID": 7.0, "Model": "m", "response": math.nan, "cost": math.nan},
        RESPONSE | {"model": math.nan},
        {"task_id": "7", "completions": ["a", "b"]},
    ]
    for name, rows in ("tasks", tasks), ("responses", responses):
        (tmp_path / name).write_text(json.dumps(rows))
    by_id, given = read(tasks, responses)
    assert (by_id, given) == read(tmp_path / "tasks", tmp_path / "responses")
    assert [response.model for response in given] == ["m", "", "", ""]


@pytest.mark.parametrize(
    ("task", "response"),
    [
        ({"task_id": numpy.int64(7)}, {"task_id": numpy.float64(7), "run": numpy.int64(1)}),
        ({"cases": ({"args": (numpy.int8(1), numpy.array([2.5])), "expected": numpy.True_},)}, {}),
        ({"files": {"a.txt": "é".encode()}, "source_path": Path("add.py")}, {}),
        ({0: {1: {2}}}, {"made": datetime.date.min, "model": numpy.float32("nan")}),
    ],
)
def test_other_types_stand_for_those_of_json(task, response):
    assert read([TASK | task], [RESPONSE | response]) == read([TASK], [RESPONSE])


@pytest.mark.parametrize(
    ("task", "response", "cause"),
    [
        ({}, {"response": b"x"}, r"responses\[0\]: response must be text, not bytes"),
        ({}, {"run": 1j}, "run must be a number of 0 or more, not complex"),
        (calling(expected={3}), {}, r"tasks\[0\]: case 1: expected must be JSON, .*, not set"),
        (calling(args=[{1: 2}]), {}, "args must be JSON, .* a key that is not text"),
        (calling(also_right=[10**5000]), {}, "also_right has too long a number"),
        ({"requirements": {1: 2}}, {}, "requirements must be an object"),
    ],
    ids=["bytes", "complex", "set", "keys", "long", "requirements"],
)
def test_what_json_cannot_hold_is_named(task, response, cause):
    with pytest.raises(InputError, match=cause):
        read([TASK | task], [RESPONSE | response])
