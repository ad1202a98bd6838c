import json

import pytest

from assay.inputs import read_tasks
from assay_languages.errors import InputError
from support.judge import status


@pytest.fixture
def read(tmp_path):
    def read(task_id, base_input, name="f", solution="pass", **fields):
        row = {"task_id": task_id, "prompt": '"""Do it."""\n', "entry_point": name, "atol": 0}
        row |= {"canonical_solution": solution, "base_input": base_input, **fields}
        (tmp_path / "tasks.jsonl").write_text(json.dumps(row))
        ((_, task),) = read_tasks(tmp_path / "tasks.jsonl")
        return task

    return read


async def test_base_and_plus_are_judged_apart_by_the_reference(read, judge):
    task = read("HumanEval/0", [[1], [2]], solution="f = abs", plus_input=[[-1]])
    result = await judge(task, "import numpy\nf = numpy.int64")
    groups = [(group.name, group.passed, group.total) for group in result.groups]
    assert groups == [("base", 2, 2), ("plus", 0, 1)]
    assert (result.first_failure.name, result.first_failure.expected) == ("plus 1", "1")


@pytest.mark.parametrize(
    ("task_id", "name", "arguments", "reference", "right", "wrong"),
    [
        ("HumanEval/32", "find_zero", [[-4, 0, 1]], "2.0", "-2.00001", "2.001"),
        ("Mbpp/7", "find_char_long", ["a"], "['a', 'b']", "('b', 'a', 'a')", "['a']"),
        ("Mbpp/737", "check_str", ["a"], "re.match('a', 'a')", "True", "None"),
        ("Mbpp/164", "are_equivalent", [1, 2], "True", "False", "1 / 0"),
        ("Mbpp/295", "sum_div", [1], "1", "0", "2"),
        ("Mbpp/581", "surface_Area", [6, 4], "84", "96", "90"),
        ("Mbpp/558", "digit_distance_nums", [9, 10], "1", "10", "9"),
    ],
)
async def test_tasks_with_their_own_oracle(
    read, judge, task_id, name, arguments, reference, right, wrong
):
    returning = f"import re\n{name} = lambda *_: ".__add__
    task = read(task_id, [arguments], name, returning(reference), atol=1e-4)
    passes = [
        status(await judge(task, returning(v))) == "passed" for v in (reference, right, wrong)
    ]
    assert passes == [True, True, False]


@pytest.mark.parametrize(
    ("task_id", "arguments", "restored"),
    [
        ("Mbpp/2", [[1], [2]], [{"$tuple": [1]}, {"$tuple": [2]}]),
        ("HumanEval/2", [[1], [2]], [[1], [2]]),
        ("Mbpp/75", [[[1]], [2]], [[{"$tuple": [1]}], [2]]),
        ("Mbpp/115", [[[1], []]], [[{"$set": [1]}, {}]]),
        ("Mbpp/124", ["0", "1j"], [0.0, {"$complex": [0, 1]}]),
        ("Mbpp/722", [{"a": [1]}, 2, 3], [{"a": {"$tuple": [1]}}, 2, 3]),
    ],
)
def test_types_that_json_lost_are_restored(read, task_id, arguments, restored):
    (case,) = read(task_id, [arguments], plus_input={}).calls.cases
    assert json.loads(case.input) == restored


@pytest.mark.parametrize(
    ("base_input", "cause"),
    [
        ("[[1]]", "base_input must be a list"),
        ([1], "item 1 of base_input must be a list of arguments"),
        ([[[1]], [2]], "item 2 of base_input does not have the types of Mbpp/2"),
        ([], "no cases"),
    ],
)
def test_bad_inputs_are_named(read, base_input, cause):
    with pytest.raises(InputError, match=cause):
        read("Mbpp/2", base_input)
