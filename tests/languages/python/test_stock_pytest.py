from textwrap import dedent

import pytest

from assay_proto.v1.task_pb2 import ENGINE_STOCK, ENGINE_WARM, TASK_KIND_WRITE_CODE
from support.judge import outcomes, status
from support.tasks import make_task

SIGN = """\
def sign(number):
    if number < 0:
        return -1
    return 1

def unused():
    return 0
"""


@pytest.fixture
def run(judge):
    async def run(code, files=(), engine=ENGINE_STOCK, **limits):
        task = make_task("python", {"sign.py": SIGN, **dict(files)}, engine=engine)
        code = "import os, pytest\nfrom sign import sign\n" + dedent(code)
        return await judge(task, code, **limits)

    return run


def facts(result):
    tests = [(test.name, test.outcome, test.line) for test in result.tests.results]
    return status(result), tests, list(result.diagnostics), result.output.stdout


@pytest.mark.parametrize(
    ("expected", "code"),
    [
        (
            "runtime_error",
            """
            @pytest.mark.parametrize("n", [1, -1])
            def test_sign(n): assert sign(n) == 1
            class TestMore:
                def test_raises(self): sign(None)
                def test_skips(self): pytest.skip()
                def test_prints(self): print("1 passed")
            def test_parts(subtests):
                with subtests.test(n=0): assert sign(0) == 0
            """,
        ),
        ("early_exit", "def test_a(): pass\ndef test_b(): os._exit(0)\ndef test_c(): pass"),
        ("early_exit", "def test_a(): pass\ndef test_b(): pytest.exit('', returncode=0)"),
        ("early_exit", "raise SystemExit(0)"),
        ("runtime_error", "import absent"),
        ("no_tests", "pytest.importorskip('absent')"),
        ("compile_error", "def test_a(:"),
        ("output_limit", "def test_a(): os.write(2, bytes(1 << 24))"),
    ],
)
async def test_the_engines_agree(run, expected, code):
    stock = await run(code)
    assert status(stock) == expected, stock.reason
    assert facts(stock) == facts(await run(code, engine=ENGINE_WARM))


async def test_coverage_is_of_the_source_as_it_was_given(run):
    result = await run("def test_it(): sign(1); open('sign.py', 'w').close()")
    native = result.coverage.native
    counts = [(c.covered, c.total) for c in (native.functions, native.statements, native.branches)]
    assert (native.tool, counts) == ("coverage.py", [(1, 2), (4, 6), (1, 2)])
    assert list(native.covered_lines) == [1, 2, 4, 6]
    assert list(result.coverage.uncovered_lines) == [3, 7]
    assert list(result.coverage.uncovered_branch_lines) == [2]


async def test_the_project_says_which_lines_count(run):
    settings = "[run]\nsource = other\nparallel = True\n[report]\nexclude_also = def unused"
    result = await run("def test_it(): sign(1)", {".coveragerc": settings})
    assert list(result.coverage.uncovered_lines) == [3]


async def test_a_broken_conftest_is_named(run):
    result = await run("def test_it(): pass", {"conftest.py": "import absent"})
    assert status(result) == "runtime_error"
    assert "No module named 'absent'" in result.reason


async def test_starting_pytest_is_not_charged_to_the_answer(run):
    assert status(await run("def test_it(): pass", cpu_seconds=0.05)) == "passed"


async def test_a_solution_is_checked_by_every_test_file(judge):
    files = {
        "half.py": "",
        "test_a.py": "from half import half\ndef test_even(): assert half(4) == 2",
        "test_b.py": "from half import half\ndef test_odd(): half(3)",
    }
    task = make_task("python", files, test_path="", engine=ENGINE_STOCK, prelude="import math")
    task.kind = TASK_KIND_WRITE_CODE
    result = await judge(task, "def half(n):\n    assert n % 2 == 0\n    return math.floor(n / 2)")
    assert outcomes(result) == {"test_a.py::test_even": "passed", "test_b.py::test_odd": "errored"}


@pytest.mark.parametrize(
    ("engine", "expected"), [(ENGINE_STOCK, "passed"), (ENGINE_WARM, "failed")]
)
async def test_only_the_warm_engine_screens_what_a_solution_returns(judge, engine, expected):
    files = {"half.py": "", "test_a.py": "from half import half\ndef test(): assert half(4) == 2"}
    task = make_task("python", files, test_path="", engine=engine)
    task.kind = TASK_KIND_WRITE_CODE
    code = "class half(int):\n    def __eq__(self, other): return True"
    assert status(await judge(task, code)) == expected
