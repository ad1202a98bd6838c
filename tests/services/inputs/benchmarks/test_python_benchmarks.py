import json

import pytest

from assay.inputs.tasks import read_tasks
from assay_languages.errors import InputError
from support.judge import status

PROMPT = 'import math\n\n\ndef one():\n    return 1\n\n\ndef up(n):\n    """Rounds up."""\n'
BODY = "    return math.ceil(n) * one()\n"
CHECK = "def check(candidate):\n    assert candidate(1.5) == 2\n    assert candidate(1) == 1\n"
HUMANEVAL = {"prompt": PROMPT, "canonical_solution": BODY, "test": CHECK, "entry_point": "up"}
ASSERTS = ["assert up(1.5) == 2", "assert up(1) == math.floor(1.5)"]
CLASS = "class Up:\n    def of(self, n):\n        return math.ceil(n)\n"
CASES = """import unittest
class UpTest(unittest.TestCase):
    def test_half(self): self.assertEqual(Up().of(1.5), 2)
    def test_whole(self): self.assertEqual(Up().of(1), 1)
"""
CLASSEVAL = {
    "task_id": "ClassEval_0",
    "skeleton": "class Up: ...",
    "class_name": "Up",
    "import_statement": ["import math"],
    "solution_code": CLASS,
    "test": CASES,
}
ROWS = {
    "humaneval": {"task_id": "HumanEval/0", **HUMANEVAL},
    "mbxp": {"task_id": "MBPP/1", "language": "python", **HUMANEVAL},
    "sanitized mbpp": {
        "task_id": 2,
        "prompt": "Round up.",
        "code": "def up(n): return math.ceil(n)",
        "test_imports": ["import math"],
        "test_list": ASSERTS,
    },
    "full mbpp": {
        "task_id": 2,
        "text": "Round up.",
        "code": "def up(n):\r\n  return math.ceil(n)",
        "test_setup_code": "import math",
        "test_list": ASSERTS,
        "challenge_test_list": ["assert False"],
    },
    "classeval": CLASSEVAL,
}


@pytest.fixture
def read(tmp_path):
    def read(row):
        (tmp_path / "tasks.jsonl").write_text(json.dumps(row))
        ((_, task),) = read_tasks(tmp_path / "tasks.jsonl")
        return task

    return read


@pytest.mark.parametrize("name", ROWS)
async def test_the_reference_passes_and_a_slip_fails_one_case(read, judge, name):
    task = read(ROWS[name])
    right = await judge(task, task.references[0])
    wrong = await judge(task, task.references[0].replace("ceil", "floor"))
    assert (status(right), right.tests.passed) == ("passed", 2)
    assert (status(wrong), wrong.tests.passed, wrong.tests.failed) == ("failed", 1, 1)


async def test_a_chat_answer_may_omit_the_prompts_helpers_and_add_a_demo(read, judge):
    result = await judge(read(ROWS["humaneval"]), f"def up(n):\n{BODY}print(up(0.5))\n")
    assert (status(result), result.output.stdout) == ("passed", "1\n")


async def test_multipl_e_calls_its_own_checks(read, judge):
    tests = f"{CHECK}\ndef test_check():\n    check(up)\n\ntest_check()\n"
    task = read({"name": "HumanEval_0_up", "language": "py", "prompt": PROMPT, "tests": tests})
    assert (task.task_id, task.entry_point) == ("HumanEval_0_up", "up")
    assert (await judge(task, PROMPT + BODY)).tests.passed == 2


async def test_humaneval_x_brings_its_common_imports(read, judge):
    row = {"task_id": "Python/0", "prompt": PROMPT, "declaration": "", "test": f"{CHECK}check(up)"}
    task = read(row)
    assert task.files.pop("requirements.txt") == b"numpy<2\n"
    result = await judge(task, f"{PROMPT}    return copy.copy(deque([math.ceil(n)]))[0]")
    assert (status(result), result.tests.passed) == ("passed", 2)


def test_classeval_asks_only_for_the_libraries_that_a_task_imports(read):
    assert not read(CLASSEVAL).files
    task = read({**CLASSEVAL, "import_statement": ["import numpy as np"]})
    assert task.files["requirements.txt"] == b"numpy<2"


def test_a_field_of_the_wrong_type_is_named(read):
    with pytest.raises(InputError, match="test_list must be a list"):
        read({**ROWS["full mbpp"], "test_list": "assert up(1)"})
