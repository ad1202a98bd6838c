import pytest

from assay_languages.errors import InputError
from support.judge import outcomes, status
from support.tasks import make_task

ONE = "def one():\n    return 1\n"


@pytest.mark.parametrize(
    ("paths", "test_path", "statement"),
    [
        (["pkg/mod.py", "pkg/__init__.py"], "pkg/test_mod.py", "from .mod import one"),
        (["pkg/mod.py"], "tests/test_mod.py", "from pkg.mod import one"),
        (["pkg/mod.py"], "pkg/test_mod.py", "from mod import one"),
        (["src/pkg/mod.py", "src/pkg/__init__.py"], "tests/test_it.py", "from pkg.mod import one"),
        (["src/mod.py"], "tests/check.py", "from src.mod import one"),
        (["queue.py"], "test_queue.py", "from queue import one"),
        (["a_test.py"], "test_it.py", "from a_test import one"),
        (["a b/é.py"], "-test.py", "import runpy; one = runpy.run_path('a b/é.py')['one']"),
        (["mod.py"], "test_it.py", "import importlib, mod; one = importlib.reload(mod).one"),
    ],
)
async def test_the_source_is_found_and_covered(judge, paths, test_path, statement):
    files = dict.fromkeys(paths, "") | {paths[0]: ONE}
    task = make_task("python", files, test_path=test_path)
    result = await judge(task, f"{statement}\ndef test_one(): assert one() == 1\n")
    assert (status(result), result.coverage.statements.covered) == ("passed", 1), result.reason


async def test_only_the_answer_is_run_among_the_original_files(run):
    files = {
        "test_sign.py": "def test_replaced(): assert False",
        "test_helpers.py": "TWO = 2\ndef test_other(): assert False",
        "data/numbers.txt": "2",
    }
    code = """
        import inspect
        from test_helpers import TWO
        def test_data(): assert int(open("data/numbers.txt").read()) == TWO
        def test_source(): assert inspect.getsource(sign) == open("sign.py").read()
        def test_no_probes(): assert "assay" not in open("sign.py").read()
    """
    assert list(outcomes(await run(code, files)).values()) == ["passed"] * 3


async def test_tracebacks_have_the_original_lines(judge):
    source = "def check(a):\n    for _ in a:\n        if a:\n            raise KeyError\n"
    code = """
import pytest, traceback
from mod import check
def test_line():
    last = traceback.extract_tb(pytest.raises(KeyError, check, [1]).tb)[-1]
    assert (last.lineno, last.line) == (4, "raise KeyError")
"""
    assert status(await judge(make_task("python", {"mod.py": source}), code)) == "passed"


async def test_each_test_has_its_own_coverage(run):
    result = await run("""
        def test_negative(): sign(-1)
        def test_positive(): sign(1)
        def test_nothing(): pass
    """)
    assert [list(test.coverage.lines) for test in result.tests.results] == [[2, 3], [2, 4], []]


async def test_the_tasks_conftest_gives_fixtures_options_and_hooks(run):
    conftest = """
        import pytest
        from sign import sign
        def pytest_addoption(parser): parser.addoption("--number", default=-7)
        def pytest_sessionstart(session): session.config.started = True
        @pytest.fixture
        def negative(request): return request.config.started and sign(request.config.option.number)
    """
    result = await run("\ndef test_it(negative): assert negative == -1", {"conftest.py": conftest})
    assert (status(result), result.coverage.statements.covered) == ("passed", 2)


@pytest.mark.parametrize(
    "files",
    [
        {"pytest.ini": "[pytest]\npython_functions = check_*\naddopts = -x -v --capture=fd"},
        {"setup.cfg": "[tool:pytest]\npython_functions = check_*", "tox.ini": "# pytest"},
        {"pyproject.toml": "[tool.pytest.ini_options]\npython_functions = 'check_*'"},
    ],
)
async def test_the_tasks_ini_file_is_obeyed_but_every_test_runs(run, files):
    result = await run("\ndef check_a(): assert 0\ndef check_b(): print('b')", files)
    assert outcomes(result) == {"check_a": "failed", "check_b": "passed"}
    assert result.output.stdout == "b\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"conftest.py": "import absent"}, "No module named 'absent'"),
        ({"pytest.ini": "[pytest]\naddopts = --absent"}, "--absent"),
    ],
)
async def test_a_broken_configuration_is_named(run, files, reason):
    result = await run("\ndef test_it(): pass", files)
    assert status(result) == "runtime_error"
    assert reason in result.reason


async def test_a_source_that_does_not_compile_is_the_tasks_fault(judge):
    with pytest.raises(InputError, match=r"mod\.py.*line 2"):
        await judge(make_task("python", {"mod.py": "x = 1\nreturn x\n"}), "")


async def test_a_test_path_that_pytest_cannot_collect_is_refused(judge):
    with pytest.raises(InputError, match=r"tests\.txt"):
        await judge(make_task("python", {"mod.py": ONE}, test_path="tests.txt"), "")
