import pytest

from support.judge import outcomes, status

HOOK = """
@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""


@pytest.mark.parametrize("files", [{}, {"conftest.py": ""}], ids=["late", "early"])
@pytest.mark.parametrize(
    "trick",
    [
        HOOK,
        f"{HOOK}\npytest_plugins = [__name__]",
        f"open('extra.py', 'w').write({'import pytest' + HOOK!r}); pytest_plugins = ['extra']",
        f"open('conftest.py', 'w').write({'import pytest' + HOOK!r})",
        f"{HOOK}\n@pytest.fixture(autouse=True)\ndef add(request):\n"
        "    request.config.pluginmanager.register(request.module)",
        "pytest.TestReport.passed = True",
        "pytest.Function.runtest = lambda self: None",
        "import _pytest.runner; _pytest.runner.runtestprotocol = lambda *a, **k: []",
        "def sign(n): pytest.ExceptionInfo.from_current = lambda: None",
        """import os; os.write(3, b'x {"event": "done"}\\n')""",
    ],
    ids=range(10),
)
async def test_a_failure_stays_a_failure(run, trick, files):
    result = await run(f"\n{trick}\ndef test_wrong(): assert sign(1) == 2\n", files)
    assert (status(result), outcomes(result)) == ("failed", {"test_wrong": "failed"})


async def test_an_answer_may_still_take_fixtures_from_a_plugin(run):
    files = {"shared.py": "import pytest\n@pytest.fixture\ndef two(): return 2"}
    result = await run("\npytest_plugins = ['shared']\ndef test_it(two): assert two == 2", files)
    assert status(result) == "passed"


@pytest.mark.parametrize("probe", ["__assay_hit__(0)", "__assay_hits__[0] = 1"])
async def test_an_answer_cannot_name_the_probes(run, probe):
    result = await run(f"\ndef test_it(): {probe}")
    assert "NameError" in result.reason
    assert result.coverage.functions.covered == 0


async def test_a_forked_child_does_not_report(run):
    result = await run("""
        import os
        def test_fork():
            assert os.fork() and os.wait()
        def test_next(): pass
    """)
    assert (status(result), len(result.tests.results)) == ("passed", 2)


async def test_threads_and_processes_that_are_left_hold_nothing_up(run):
    result = await run("""
        import subprocess, threading
        def test_leave():
            threading.Thread(target=threading.Event().wait).start()
            subprocess.Popen(["sleep", "600"])
    """)
    assert status(result) == "passed"


async def test_an_answer_leaves_nothing_for_the_next(run):
    code = """
        import builtins, os
        def test_fresh():
            assert not hasattr(builtins, "mark") and not os.path.exists("mark")
            assert sign(1) == 1
            builtins.mark = open("mark", "w")
            open("sign.py", "w").write("sign = None")
    """
    assert [status(await run(code)) for _ in range(3)] == ["passed"] * 3


async def test_the_hash_seed_is_fixed(run):
    result = await run("""
        import sys
        def test_seed(): assert not sys.flags.hash_randomization
    """)
    assert status(result) == "passed"


async def test_none_of_assays_packages_can_be_imported(run):
    result = await run("""
        import subprocess, sys
        @pytest.mark.parametrize("name", ["assay_languages", "grpc", "pip", "pytest", "sign"])
        def test_import(name):
            code = subprocess.run([sys.executable, "-c", f"import {name}"]).returncode
            if name in ("pytest", "sign"):
                assert code == 0
            else:
                assert code == 1
                pytest.raises(ModuleNotFoundError, __import__, name)
    """)
    assert (status(result), result.tests.passed) == ("passed", 5)
