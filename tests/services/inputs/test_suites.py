from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import pytest

from assay.inputs import read_tasks
from assay.inputs.efficiency_problems import PROBLEMS
from assay_languages.errors import InputError
from support.judge import status


@pytest.fixture(scope="module")
def suite():
    return {task.task_id: task for _, task in read_tasks(Path("efficiency"))}


def test_a_misspelt_suite_is_told_the_names():
    with pytest.raises(InputError, match=r"logik is no file.*\(efficiency, logic, plain\)"):
        next(read_tasks(Path("logik")))


def test_every_language_has_every_problem(suite):
    keys = defaultdict(list)
    for task_id, task in suite.items():
        keys[task.language].append(task_id.rpartition("/")[2])
        assert (len(task.calls.cases), len(task.references)) == (101, 2)
    assert [sorted(each) for each in keys.values()] == [sorted(PROBLEMS)] * 3


def test_the_inputs_never_change(suite):
    inputs = (
        each.input for task in suite.values() for each in (*task.calls.cases, *task.workloads)
    )
    assert sha256("".join(inputs).encode()).hexdigest()[:16] == "04f912eb7752be45"


@pytest.mark.parametrize("key", PROBLEMS)
async def test_the_python_references_agree(judge, suite, key):
    task = suite[f"efficiency/python/{key}"]
    result = await judge(task, task.references[1])
    assert (status(result), result.tests.passed) == ("passed", 101)
