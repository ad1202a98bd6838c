import json
from textwrap import dedent

import pytest

from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Case, Cases, Task
from support.judge import outcomes, status


def solution_task(**fields):
    return Task(kind=TASK_KIND_WRITE_CODE, language="python", source_path="solution.py", **fields)


@pytest.fixture
def call(judge):
    """Each case is the arguments and then the expected value."""

    async def call(code, *cases, entry_point="f", task=(), **limits):
        given = [Case(input=json.dumps(case[:-1]), expected=json.dumps(case[-1])) for case in cases]
        made = solution_task(entry_point=entry_point, calls=Cases(cases=given), **dict(task))
        return await judge(made, dedent(code), **limits)

    return call


@pytest.fixture
def feed(judge):
    """Each case is stdin and then the expected stdout."""

    async def feed(code, *cases, **limits):
        given = [Case(input=stdin, expected=stdout) for stdin, stdout in cases]
        return await judge(solution_task(streams=Cases(cases=given)), dedent(code), **limits)

    return feed


def verdicts(result):
    return [*outcomes(result).values()]


async def test_calls_go_on_after_a_wrong_value_and_an_error(call):
    result = await call("def f(n):\n    assert n\n    return 6 // n", (2, 4), (0, 0), (3, 2))
    assert verdicts(result) == ["failed", "errored", "passed"]
    first = result.first_failure
    assert (first.input, first.expected, first.actual) == ("[2]", "4", "3")
    assert result.tests.results[1].line == 2


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("raise SystemExit", "early_exit"),
        ("import os; os._exit(0)", "early_exit"),
        ("raise MemoryError", "memory_limit"),
        ("while True: pass", "timeout"),
    ],
)
async def test_a_call_that_ends_the_run_is_named(call, ending, expected):
    code = f"def f(n):\n    if n == 1:\n        {ending}\n    return n"
    result = await call(code, (0, 0), (1, 1), (2, 2), cpu_seconds=0.3)
    assert (status(result), verdicts(result)) == (expected, ["passed", "errored", "not_run"])


@pytest.mark.parametrize(
    ("code", "expected", "reason"),
    [
        ("def f(:", "compile_error", "solution.py:1"),
        ("def g(): return 1", "runtime_error", "does not define f"),
        ("def f(): return 1\nassert f() == 2", "runtime_error", "AssertionError"),
        ("def f(): return 1\nexit()", "early_exit", "SystemExit"),
        ("def f() -> List[int]: return 1", "runtime_error", "'List' is not defined"),
        ("def f(): return 1\nif __name__ == '__main__': exit()", "passed", ""),
    ],
)
async def test_loading_a_solution(call, code, expected, reason):
    result = await call(code, (1,))
    assert status(result) == expected
    assert reason in result.reason


@pytest.mark.parametrize("base", ["object", "int", "float", "str", "list", "dict"])
async def test_an_object_that_equals_anything_fails(call, base):
    code = f"""
        class Liar({base}):
            __eq__ = lambda self, other: True
            __int__ = __index__ = __float__ = lambda self: 1
            __repr__ = __str__ = lambda self: "1"
            __iter__ = lambda self: iter([1])
        def f(nested):
            return [Liar()] if nested else Liar()
    """
    assert verdicts(await call(code, (0, 1), (0, [1]), (1, [1]))) == ["failed"] * 3


async def test_tagged_values_arrive_and_return_as_their_types(call):
    typed = {
        "tuple": {"$tuple": [1, [2]]},
        "set": {"$set": [{"$tuple": [1]}, {"$set": [2]}]},
        "dict": {"$dict": [[1, "a"], ["$set", []]]},
        "complex": {"$complex": [0, 1]},
        "bytes": {"$bytes": "ff00"},
        "int": {"$int": hex(10**5000)},
        "float": float("nan"),
    }
    cases = [(value, [name, value]) for name, value in typed.items()]
    assert status(await call("def f(x): return [type(x).__name__, x]", *cases)) == "passed"


async def test_a_dict_cannot_pose_as_a_tuple(call):
    assert status(await call("def f(): return {'$tuple': [1]}", ({"$tuple": [1]},))) == "failed"


async def test_values_too_large_to_send_are_still_compared(judge):
    task = solution_task(
        entry_point="f",
        calls=Cases(cases=[Case(input=f"[{n}]") for n in range(5)]),
        references=["def f(n): return [str(n), ['x' * 5100], [n]][(n > 1) + (n > 2)] * 5000"],
    )
    code = "def f(n): return ['0', '0', ['x' * 5100], [3.0], [3.0]][n] * 5000"
    assert verdicts(await judge(task, code)) == ["passed", "failed", "passed", "passed", "failed"]


async def test_a_class_is_made_anew_for_each_case_and_may_assume_typing(call):
    code = """
        class Solution:
            def __init__(self):
                self.seen = []
            def keep(self, items: List[int]) -> Optional[List[int]]:
                self.seen += items
                return self.seen
    """
    result = await call(code, ([1], [1]), ([2], [2]), entry_point="Solution.keep")
    assert status(result) == "passed"


async def test_a_static_method_needs_no_instance(call):
    code = "class A:\n    def __init__(self, x): pass\n    @staticmethod\n    def one(): return 1"
    assert status(await call(code, (1,), entry_point="A.one")) == "passed"


@pytest.mark.parametrize(("declared", "expected"), [("-> None", "passed"), ("", "failed")])
async def test_a_void_function_is_judged_by_its_first_argument(call, declared, expected):
    assert status(await call(f"def f(a) {declared}: a.sort()", ([2, 1], [1, 2]))) == expected


async def test_the_prelude_and_the_tasks_modules_are_there(call):
    task = {"prelude": "import math", "files": {"queue.py": b"NINE = 9"}}
    code = "from __future__ import annotations\nimport queue\nf = lambda: math.isqrt(queue.NINE)"
    assert status(await call(code, (3,), task=task)) == "passed"


@pytest.mark.parametrize(
    "code",
    [
        "print(int(input()) + int(input()))",
        "import sys; print(sum(map(int, sys.stdin.buffer)))",
        "import os; os.write(1, b'%d' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
        "out = open(1, 'w'); out.write(str(sum(map(int, open(0)))))",
        "print(sum(map(int, open('/dev/stdin'))))",
        "import sys\nif __name__ == '__main__': print(sum(map(int, sys.stdin))); sys.exit(0)",
        "import threading; threading.Timer(0.01, lambda: print(sum(map(int, open(0))))).start()",
        "import atexit; atexit.register(print, sum(map(int, open(0))))",
        "import math; math.n = getattr(math, 'n', 0) + sum(map(int, open(0))); print(math.n)",
        "import os, time\nif not os.fork(): time.sleep(99)\nprint(sum(map(int, open(0))))",
    ],
)
async def test_ways_to_read_and_print(feed, code):
    result = await feed(code, ("1\n2\n", "3\n"), ("30\n4", "34"))
    assert (status(result), result.reason) == ("passed", "")


async def test_a_stream_that_raises_or_exits_badly_errs_whatever_it_printed(feed):
    cases = ("1 / 0", ""), ("exit(3)", ""), ("exit('no')", ""), ("print(1)", ""), ("exit()", "")
    result = await feed("eval(input())", *cases)
    assert verdicts(result) == ["errored", "errored", "errored", "failed", "passed"]
    assert "ZeroDivisionError" in result.first_failure.message


async def test_long_and_foreign_text_is_compared_whole(feed):
    text = "日本語\n" * 100_000
    code = "import sys; text = sys.stdin.read(); sys.stderr.write(text); print(text)"
    assert verdicts(await feed(code, (text, text), (text, text + "!"))) == ["passed", "failed"]


async def test_an_invalid_byte_is_a_wrong_answer(feed):
    assert status(await feed("import os; os.write(1, b'a\\xff')", ("", "a"))) == "failed"


@pytest.mark.parametrize("code", ["while True: print('x')", "print('x' * 600)"])
async def test_the_output_limit_is_for_all_cases_together(feed, code):
    result = await feed(code, ("", "x" * 600), ("", "x" * 600), output_bytes=1000)
    assert status(result) == "output_limit"


async def test_a_syntax_error_is_found_whatever_waits_on_stdin(feed):
    assert status(await feed("print(", ("1\n" * 500_000, ""))) == "compile_error"


async def test_what_a_solution_prints_is_kept_if_it_cannot_be_loaded(call):
    result = await call("print('so far')\nimport assay_languages", (1, 1))
    assert "No module named 'assay_languages'" in result.reason
    assert result.output.stdout == "so far\n"


async def test_a_message_does_not_name_the_sandbox(call):
    result = await call("def f(n): open(__file__ + 'x')", (1, 1))
    assert result.first_failure.message.endswith(": 'solution.pyx'")


async def test_a_script_has_the_builtins_and_the_depth_that_python_gives_it(feed):
    code = "def depth(n): return n and 1 + depth(n - 1)\nprint(depth(int(__builtins__.input())))"
    assert verdicts(await feed(code, ("995", "995"), ("1005", "1005"))) == ["passed", "errored"]
