import json

import pytest

from assay.inputs import read_tasks
from assay.inputs.tasks import row_of
from assay_languages.errors import InputError

TASK = {"task_id": "t", "kind": "write-code", "language": "python"}
CALLS = {"entry_point": "f", "cases": [{"args": [[1]], "expected": 1}], "references": ["f = max"]}


@pytest.fixture
def written_back(tmp_path):
    def written_back(row):
        (tmp_path / "tasks").write_text(json.dumps(row))
        ((_, task),) = read_tasks(tmp_path / "tasks")
        return row_of(task)

    return written_back


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"function_names": "snake_case"}, {"function_names": "snake"}),
        ({"variableNames": " camelCase"}, {"variable_names": "camel"}),
        ({"max-line-length": "12", "loops": None}, {"max_line_length": 12}),
        ({"function_count": 2.0, "loops": "While"}, {"function_count": 2, "loops": "while"}),
        ({"comments": "by line"}, {"comments": "line"}),
        ({"time": "O(n log n)", "space": "O(1)"}, {"time": "nlogn", "space": "constant"}),
        ({"time": "O(N² log(N))", "space": "n**2"}, {"time": "n2logn", "space": "quadratic"}),
        ({"time": "O(2^n)", "space": "O(sqrt(n))"}, {"time": "exponential", "space": "sqrtn"}),
        ({"loops": None}, None),
    ],
)
def test_requirements_are_read_as_people_type_them(written_back, typed, clean):
    assert written_back(TASK | {"requirements": typed}).get("requirements") == clean


@pytest.mark.parametrize(
    ("requirements", "cause"),
    [
        ({"max_lines": 3}, "unknown requirement 'max_lines'; Assay knows function_names"),
        ({"function_names": "PascalCase"}, "function_names must be one of snake, camel"),
        ({"time": "unknown"}, "time must be one of constant"),
        ({"time": "O(n + m)"}, "time must be one of constant"),
        ({"comments": True}, "comments must be one of function, line, not true"),
        ({"function_count": 0}, "function_count must be a whole number of 1 or more"),
        ({"max_line_length": 7.5}, "max_line_length must be a whole number"),
        ({"loops": "for", "Loops": "while"}, "names loops twice"),
        (["snake"], "requirements must be an object"),
    ],
)
def test_a_requirement_is_never_ignored(written_back, requirements, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        written_back(TASK | {"requirements": requirements})


def test_a_benchmarks_row_may_have_requirements_too(written_back):
    row = {"task_id": 1, "test_list": ["assert f()"], "requirements": {"loops": "for"}}
    assert written_back(row)["requirements"] == {"loops": "for"}


def test_workloads_are_written_as_they_were_read(written_back):
    workloads = [{"size": 2, "args": [[1, 2]]}, {"size": 3, "args": [[1, 2, 3]]}]
    assert written_back(TASK | CALLS | {"workloads": workloads})["workloads"] == workloads


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"workloads": [{"size": 1, "args": []}]}, "workloads need cases"),
        (CALLS | {"workloads": [{"args": []}]}, "workload 1: the field 'size' is missing"),
        (CALLS | {"workloads": [{"size": 0, "args": []}]}, "size must be a whole number of 1"),
        (CALLS | {"workloads": [{"size": 1, "args": 5}]}, "args must be a list"),
        (CALLS | {"workloads": [[1, 2]]}, "it must be an object"),
    ],
)
def test_a_bad_workload_is_refused(written_back, fields, cause):
    with pytest.raises(InputError, match=cause):
        written_back(TASK | fields)
