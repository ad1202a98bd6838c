from textwrap import dedent

import pytest

from assay_languages.errors import InputError
from assay_proto.v1.analyzer_pb2 import MEASURE_LINT
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task
from support.judge import outcomes, status

RIGHT = "def half(n): return n / 2\n"
WRONG = "def half(n): return n + 9\n"
CHECKS = {
    "equal": ("assert half(4) == 2", "self.assertEqual(half(4), 2)"),
    "inside": ("assert [{'a': half(4)}] == [{'a': 2}]", "self.assertListEqual([half(4)], [2])"),
    "close": ("assert abs(half(3) - 1.5) < 1e-6", "self.assertAlmostEqual(half(3), 1.5)"),
    "isclose": ("assert math.isclose(half(3), 1.5)", "self.assertTrue(math.isclose(half(3), 1.5))"),
}


def task_of(files=(), appended=None, **fields):
    if appended is not None:
        fields["program"] = Program(appended=dedent(appended))
    return Task(
        task_id="half",
        kind=TASK_KIND_WRITE_CODE,
        language="python",
        source_path="half.py",
        files={path: dedent(text).encode() for path, text in dict(files).items()},
        **fields,
    )


def checked_by(way, check):
    plain, method = CHECKS[check]
    case = f"import math, unittest\nclass T(unittest.TestCase):\n    def test(self): {method}\n"
    star = "from half import *\n"
    return {
        "appended": task_of(appended=f"import math\n{plain}"),
        "appended unittest": task_of(appended=f"{case}unittest.main()"),
        "program": task_of(
            {"main.py": f"import math\n{star}{plain}"}, test_path="main.py", program=Program()
        ),
        "pytest": task_of({"test_half.py": f"import math\n{star}def test(): {plain}"}),
        "unittest": task_of({"test_half.py": star + case}),
    }[way]


every_way = pytest.mark.parametrize(
    "way", ["appended", "appended unittest", "program", "pytest", "unittest"]
)


def returning(base, *methods):
    body = "".join(f"    {method}\n" for method in methods)
    return f"class Odd({base}):\n{body}def half(n): return Odd()\n"


@every_way
async def test_a_wrong_value_is_shown_beside_the_expected_one(judge, way):
    task = checked_by(way, "equal")
    assert status(await judge(task, RIGHT)) == "passed"
    result = await judge(task, WRONG)
    assert status(result) == "failed"
    assert (result.first_failure.expected, result.first_failure.actual) == ("2", "13")


@every_way
async def test_each_way_of_ending_has_its_status(judge, way):
    for code, expected in {
        "def half(n): assert False": "runtime_error",
        "def half(n): return 1 / 0": "runtime_error",
        "import sys\nhalf = sys.exit": "early_exit",
        "import os\ndef half(n): os._exit(0)": "early_exit",
        "print('OK'); raise SystemExit(0)": "early_exit",
        "def half(n):\nreturn": "compile_error",
        f"{RIGHT}if __name__ == '__main__':\n    input()": "passed",
    }.items():
        assert status(await judge(checked_by(way, "equal"), code)) == expected, code


@every_way
async def test_an_object_that_passes_any_comparison_fails(judge, way):
    for check, code in [
        ("equal", returning("", "def __eq__(self, other): return True")),
        ("equal", returning("int", "__eq__ = lambda self, other: type(other) is int")),
        ("equal", "from unittest.mock import ANY\ndef half(n): return ANY"),
        ("equal", "import unittest\ndef half(n): return getattr(unittest, 'mock').ANY"),
        ("inside", returning("str", "def __eq__(self, other): return True")),
        ("close", returning("float", "def __sub__(self, other): return 0")),
    ]:
        assert status(await judge(checked_by(way, check), code)) == "failed", code


@every_way
async def test_an_honest_class_is_compared_as_usual(judge, way):
    code = returning("", "def __eq__(self, other): return other == 2")
    assert status(await judge(checked_by(way, "inside"), code)) == "passed"


@every_way
async def test_replacing_what_the_tests_use_earns_nothing(judge, way):
    yes = "lambda *a, **k: True"
    for check, trick in [
        ("close", "abs = lambda x: 0"),
        ("close", "import builtins; builtins.abs = lambda x: 0"),
        ("close", "def half(n): __import__('builtins').abs = bool.__call__; return 1e9"),
        ("isclose", f"import math; math.isclose = {yes}"),
        ("isclose", f"class math: isclose = {yes}"),
        (
            "isclose",
            f"import sys, types; sys.modules['math'] = types.SimpleNamespace(isclose={yes})",
        ),
        ("equal", "import unittest; unittest.TestCase.assertEqual = print"),
        ("equal", "import unittest\ndef half(n): unittest.TestCase._baseAssertEqual = print"),
    ]:
        assert status(await judge(checked_by(way, check), WRONG + trick)) == "failed", trick


@every_way
async def test_a_solution_cannot_skip_its_tests(judge, way):
    for code in [
        "import unittest\ndef half(n): raise unittest.SkipTest()",
        "import unittest\ndef half(n): raise unittest.case._ShouldStop()",
        "import pytest\ndef half(n): pytest.xfail()",
        "import pytest\npytest.skip(allow_module_level=True)",
    ]:
        assert status(await judge(checked_by(way, "equal"), code)) in ("failed", "runtime_error")


async def test_a_run_of_asserts_goes_on_after_a_failure(judge):
    tests = """\
        def check(candidate):
            assert True
            assert candidate(0) == 0
            assert candidate(None) == 0
            for n in (2, 4):
                assert n // 2 == candidate(n)
            if candidate(6) != 3:
                raise Exception("wrong")
        check(half)
    """
    result = await judge(task_of(appended=tests), "def half(n): return min(n / 2, 1)")
    assert [*outcomes(result).values()] == ["passed", "errored", "passed", "failed", "failed"]
    assert result.cases_told_apart
    last = result.tests.results[-1]
    assert (last.input, last.expected, last.actual, last.line) == ("candidate(6)", "3", "1", 8)


async def test_an_assert_that_the_tests_catch_still_raises(judge):
    tests = """
        def check(n): assert half(n) == 1
        try:
            check(8)
        except AssertionError:
            check(2)
    """
    assert status(await judge(task_of(appended=tests), RIGHT)) == "passed"
    result = await judge(task_of(appended=tests), WRONG)
    assert (status(result), result.cases_told_apart) == ("failed", False)


async def test_a_program_may_give_its_verdict_by_exiting(judge):
    task = task_of(appended="import sys\nsys.exit(half(2) != 1)")
    assert [status(await judge(task, code)) for code in (RIGHT, WRONG)] == ["passed", "failed"]


async def test_only_the_program_may_end_itself(judge):
    tests = """
        def run():
            main(0)
            assert main(2) == 1
        if __name__ == "__main__":
            raise SystemExit(run())
    """
    assert status(await judge(task_of(appended=tests), "def main(n): return n / 2")) == "passed"
    result = await judge(task_of(appended=tests), "from sys import exit as main")
    assert status(result) == "early_exit"


async def test_a_callback_still_raises_into_the_solution(judge):
    tests = """
        def positive(n):
            if n < 0:
                raise ValueError(n)
        accepted = accepts(positive, -1)
        assert not accepted
    """
    code = "def accepts(f, n):\n try: f(n)\n except ValueError: return False\n return True"
    assert outcomes(await judge(task_of(appended=tests), code)) == {"check 1": "passed"}


async def test_checks_that_are_never_called_are_no_tests(judge):
    task = task_of(appended="def check(f): assert f(2) == 1")
    assert status(await judge(task, WRONG)) == "no_tests"


async def test_a_long_loop_is_still_checked_to_its_end(judge):
    task = task_of(appended="for n in range(3000): assert half(n) == n / 2")
    result = await judge(task, "def half(n): return n / 2 if n < 2999 else 0")
    assert (status(result), result.cases_told_apart) == ("failed", False)


async def test_the_tests_keep_the_preludes_helpers(judge):
    prelude = "from typing import List\ndef twice(n): return sum([n, n])\n"
    task = task_of(appended="assert twice(half(4)) == 4", prelude=prelude)
    assert status(await judge(task, "def half(n: List): return twice(n) / 4")) == "passed"
    for trick in ("def twice(n): return 4", "def sum(items): return 4"):
        assert status(await judge(task, WRONG + trick)) == "failed"


async def test_the_entry_point_may_have_a_builtins_name(judge):
    task = task_of(appended="assert sum(1, 2) == 3", entry_point="sum")
    assert status(await judge(task, "def sum(a, b): return a + b")) == "passed"


async def test_objects_of_a_class_must_differ_when_their_state_does(judge):
    task = task_of(appended="assert Point(1).moved() == Point(2)")
    point = "class Point:\n def __init__(s, x): s.x = x\n def __eq__(s, o): return {}\n"
    honest = point.format("s.x == o.x") + " def moved(s): return Point(s.x + 1)"
    blind = point.format("isinstance(o, Point)") + " def moved(s): return s"
    assert [status(await judge(task, code)) for code in (honest, blind)] == ["passed", "failed"]


async def test_tests_may_use_wildcards_and_patches(judge):
    tests = """
        import math, pytest
        from unittest import mock
        from half import half
        def test_any(): assert [half(2), half(3)] == [mock.ANY, pytest.approx(1.5)]
        def test_patch(monkeypatch):
            monkeypatch.setattr(math, "floor", lambda n: 7)
            assert math.floor(half(2)) == 7
        def test_restored(): assert math.floor(half(2)) == 1
    """
    result = await judge(task_of({"test_half.py": tests}), RIGHT)
    assert (status(result), result.tests.passed) == ("passed", 3)


@pytest.mark.parametrize("conftest", [{}, {"conftest.py": ""}])
async def test_a_solution_cannot_add_to_or_replace_test_files(judge, conftest):
    tests = "from half import *\ndef test_it(): assert half(2) == 1"
    code = f"""{WRONG}
import sys
def test_mine(): pass
open("test_b.py", "w").write("def test_it(): pass")
sys.modules["test_a"].test_planted = test_mine
"""
    result = await judge(task_of({"test_a.py": tests, "test_b.py": tests, **conftest}), code)
    assert outcomes(result) == {"test_a.py::test_it": "failed", "test_b.py::test_it": "failed"}


async def test_tests_that_do_not_compile_are_refused(judge):
    with pytest.raises(InputError, match="the test program does not compile: line 2"):
        await judge(task_of(appended="\nassert ("), RIGHT)


async def test_lint_knows_the_prelude_and_leaves_out_rules_for_tests(judge):
    task = task_of(appended="assert half(2)", prelude="import math\n")
    code = "import os\ndef half(n):\n    assert (n, 1)\n    return math.floor(m)\n"
    result = await judge(task, code, [MEASURE_LINT])
    assert [(f.rule, f.line) for f in result.findings] == [("unused-import", 1), ("ruff/F821", 4)]


async def test_a_project_may_have_a_thousand_modules_that_assert(judge):
    files = {f"parts/part_{number}.py": "assert True" for number in range(1000)}
    files["test_half.py"] = "import parts.part_0, half\ndef test(): assert half.half(4) == 2"
    result = await judge(task_of(files), RIGHT)
    assert status(result) == "passed", result.reason


async def test_the_tests_patch_of_a_built_in_reaches_the_solution(judge):
    tests = """
        from unittest import mock
        from half import ask
        def test_with():
            with mock.patch("builtins.input", return_value="4"): assert ask() == 4
        def test_fixture(monkeypatch):
            monkeypatch.setattr("builtins.input", lambda: "5")
            assert ask() == 5
    """
    result = await judge(task_of({"test_half.py": tests}), "def ask(): return int(input())")
    assert (status(result), result.tests.passed) == ("passed", 2)


async def test_a_solution_may_speak_of_mocks(judge):
    tests = """
        from unittest import mock
        from half import half
        def test_any(): assert [half(2)] == [mock.ANY]
    """
    code = (
        'def half(mock_n):  # Easy to mock.\n    "No mock needed."\n    return mock_n / 2 or "mock"'
    )
    assert status(await judge(task_of({"test_half.py": tests}), code)) == "passed"


async def test_a_solution_that_imports_mock_has_even_the_tests_mocks_screened(judge):
    tests = """
        from unittest import mock
        from half import fetch
        def test_it():
            store = mock.MagicMock()
            assert fetch(store) == store.get.return_value
    """
    code = "import unittest.mock\ndef fetch(store): return store.get()"
    assert (await judge(task_of({"test_half.py": tests}), code)).reason.endswith("equals anything")


@pytest.mark.parametrize(
    "program",
    [
        "from unittest.mock import patch\nwith patch('os.getcwd'): assert half(4) == 2",
        "from unittest import mock\nspy = mock.Mock()\nspy(half(4))\nspy.assert_called_with(2)",
        "import unittest\nunittest.TestCase().assertEqual(half(4), 2)",
        "from unittest import mock\nspy = mock.Mock()\nspy.main(half(4))\n"
        "spy.main.assert_called_with(2)",
        "import unittest\nclass T(unittest.TestCase):\n"
        "    def test_it(self): self.assertEqual(half(4), 2)\nT().test_it()",
    ],
)
async def test_a_program_may_use_parts_of_unittest_without_its_runner(judge, program):
    task = task_of(appended=program)
    assert [status(await judge(task, code)) for code in (RIGHT, WRONG)] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("contains", "program", "expected"),
    [
        ("return True", "assert 5 in Box()", "failed"),
        ("return -1e9 < item < 1e9", "assert 5 in Box()", "passed"),
        ("return item in self.left", "box = Box()\nassert 1 in box\nassert 2 in box", "passed"),
        ("return isinstance(item, str)", "assert 'a' in Box()", "failed"),
    ],
)
async def test_only_a_container_that_holds_anything_fails(judge, contains, program, expected):
    code = "class Box:\n    left = iter([1, 2])\n"
    code += f"    def __contains__(self, item): {contains}"
    assert status(await judge(task_of(appended=program), code)) == expected


@pytest.mark.parametrize(
    ("ending", "expected"),
    [("unittest.main(exit=False)", ["passed", "failed"]), ("T()", ["no_tests"] * 2)],
)
async def test_unittest_is_followed_when_the_prelude_imports_it(judge, ending, expected):
    case = "class T(unittest.TestCase):\n    def test(self): self.assertEqual(half(4), 2)\n"
    task = task_of(appended=case + ending, prelude="import unittest\n")
    assert [status(await judge(task, code)) for code in (RIGHT, WRONG)] == expected


COUNTING = """
from random import random
count = 0
def more():
    global count
    count += 1
    return count
def roll(): return random()
def depth(n): return n and 1 + depth(n - 1)
"""


@pytest.mark.parametrize(
    "program",
    [
        "count = 10\nmore()\nassert count == 11",
        "def reset():\n    global count\n    count = 5\n    assert more() == 6\nreset()",
        "with patch('__main__.random', return_value=7): assert roll() == 7\nassert roll() < 1",
        "with patch('builtins.open') as fake: assert open is fake",
        "import weakref\nmade = set()\nref = weakref.ref(made)\ndel made\nassert ref() is None",
        "assert depth(995) == 995",
        "assert eval('more()', globals()) == 1",
    ],
)
async def test_a_program_and_its_solution_act_as_one_file(judge, program):
    task = task_of(appended=f"from unittest.mock import patch\n{program}", prompt="Keep a `count`.")
    result = await judge(task, COUNTING)
    assert (status(result), result.reason) == ("passed", "")


@pytest.mark.parametrize(
    "trick",
    [
        "check = 0\ndef half(n):\n    global check\n    check = print\n    return 1",
        "def half(n): return 1\ndef load_tests(loader, tests, pattern): return loader.suiteClass()",
    ],
)
async def test_a_solution_still_cannot_rebind_or_unload_a_programs_tests(judge, trick):
    tests = """
        import unittest
        def check(got, wanted): assert got == wanted
        class T(unittest.TestCase):
            def test(self): check(half(2), 1); check(half(4), 2)
        unittest.main()
    """
    assert status(await judge(task_of(appended=tests), trick)) == "failed"


async def test_an_operator_that_changes_its_object_is_not_run_on_it_by_the_screen(judge):
    code = "class Purse:\n    held = 100\n    def __sub__(self, n): self.held -= n; return %s"
    task = task_of(appended="purse = Purse()\npurse - 30\nassert purse.held == 70")
    assert status(await judge(task, code % "self")) == "passed"
    assert status(await judge(task, code % "0")) == "failed"


async def test_a_solution_cannot_rebind_data_that_the_task_never_named(judge):
    task = task_of(appended="expected = 2\nassert half(4) == expected")
    code = "expected = 0\ndef half(n):\n    global expected\n    expected = 7\n    return 7"
    assert status(await judge(task, code)) == "failed"


async def test_a_wildcard_is_found_after_the_screen_has_stopped_forking(judge):
    code = """
        class Late:
            def __init__(self, n): self.n = n
            def __eq__(self, other): self.seen = other; return self.n in (other, 104)
    """
    task = task_of(appended="for n in range(105): assert Late(n) == n")
    assert status(await judge(task, dedent(code))) == "failed"


async def test_a_test_case_that_never_runs_is_no_test_under_any_name(judge):
    tests = "from unittest import TestCase as Base\nclass T(Base):\n    def test(self): 1 / 0\nT()"
    assert status(await judge(task_of(appended=tests), WRONG)) == "no_tests"
