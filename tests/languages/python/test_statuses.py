import asyncio

import pytest

from support.judge import outcomes, status
from support.tasks import make_task


def three_tests(middle):
    return f"""
import os, sys
def test_before(): assert sign(1) == 1
def test_middle(): {middle}
def test_after(): assert sign(-1) == -1
"""


@pytest.mark.parametrize(
    ("body", "expected", "outcome", "message"),
    [
        ("assert sign(0) == 1", "passed", "passed", ""),
        ("assert sign(0) == 0", "failed", "failed", "assert 1 == 0"),
        ("assert '5%d' in ['6%']", "failed", "failed", "assert '5%d' in ['6%']"),
        ("assert ['5%'] == ['6%']", "failed", "failed", "At index 0 diff: '5%' != '6%'"),
        ("assert 1 < sign(0) < 3", "failed", "failed", "where 1 = sign(0)"),
        ("assert sign(0) == 0, 'zero'", "failed", "failed", "AssertionError: zero"),
        ("pytest.fail('no')", "failed", "failed", "Failed: no"),
        ("pytest.raises(ValueError, sign, 1)", "failed", "failed", "DID NOT RAISE"),
        ("sign(None)", "runtime_error", "errored", "TypeError: '<' not supported"),
        ("test_middle()", "runtime_error", "errored", "RecursionError"),
        ("input()", "runtime_error", "errored", "OSError"),
        ("eval('(')", "runtime_error", "errored", "SyntaxError"),
        ("raise OSError('\\ud800' + 'é' * 9999)", "runtime_error", "errored", "OSError: ?é"),
        ("pytest.skip('later')", "passed", "skipped", "later"),
        ("pytest.xfail('known')", "passed", "skipped", "known"),
    ],
)
async def test_one_test_ends_and_the_others_still_count(run, body, expected, outcome, message):
    result = await run(three_tests(body))
    assert status(result) == expected
    assert list(outcomes(result).values()) == ["passed", outcome, "passed"]
    middle = result.tests.results[1]
    assert message in middle.message
    assert middle.line == (5 if outcome in ("failed", "errored") else 0)
    assert result.coverage.statements.covered == 3


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("sys.exit(0)", "early_exit"),
        ("exit()", "early_exit"),
        ("os._exit(0)", "early_exit"),
        ("pytest.exit('enough', returncode=0)", "early_exit"),
        ("raise KeyboardInterrupt", "early_exit"),
        ("os.abort()", "runtime_error"),
        ("bytearray(1 << 50)", "memory_limit"),
        ("import threading as t; t.stack_size(1 << 34); t.Thread().start()", "memory_limit"),
        ("[b'x' * 10**6 for _ in range(10**6)]", "memory_limit"),
        ("any(print('x') for _ in iter(int, 1))", "output_limit"),
        ("any(iter(int, 1))", "timeout"),
    ],
)
async def test_a_run_that_is_cut_short_keeps_what_it_reached(run, body, expected):
    limits = {"cpu_seconds": 0.5} if expected == "timeout" else {}
    code = three_tests(f"sign(-1); {body}")
    result = await run(code, memory_bytes=128 << 20, output_bytes=100_000, **limits)
    assert status(result) == expected
    assert list(outcomes(result).values()) == ["passed", "errored", "not_run"]
    assert result.coverage.statements.covered == 3
    assert result.passing_coverage.statements.covered == 2


@pytest.mark.parametrize(
    ("code", "expected", "reason"),
    [
        ("import missing", "runtime_error", "No module named 'missing'"),
        ("from sign import other", "runtime_error", "cannot import name 'other'"),
        ("exec('(')", "runtime_error", "SyntaxError"),
        ("@pytest.mark.parametrize('x', [1])\ndef test_b(): ...", "runtime_error", "no argument"),
        ("assert sign(1) == 2", "failed", "assert 1 == 2"),
        ("raise SystemExit(0)", "early_exit", "SystemExit"),
        ("pytest.skip('all', allow_module_level=True)", "no_tests", ""),
        ("del test_a", "no_tests", ""),
    ],
)
async def test_what_happens_on_import_decides_for_the_whole_file(run, code, expected, reason):
    result = await run(f"\ndef test_a(): pass\n{code}\n")
    assert (status(result), result.compiled, result.tests.passed) == (expected, True, 0)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("path", "code", "reason"),
    [
        ("app/__init__.py", "import os\nos.environ['KEY']", "app/__init__.py:2: KeyError: 'KEY'"),
        ("app/__init__.py", "\nx = (", "app/__init__.py:2: SyntaxError"),
        ("conftest.py", "\nimport missing", "conftest.py:2: ModuleNotFoundError"),
        ("other.py", "", "ModuleNotFoundError: No module named 'app' (line 3)"),
    ],
)
async def test_an_error_on_import_says_where_it_was_raised(run, path, code, reason):
    assert (await run("\nimport app\n", {path: code})).reason.startswith(reason)


async def test_a_fault_of_a_fixture_points_to_its_test(run):
    conftest = "import pytest\n@pytest.fixture\ndef broken(): raise OSError"
    code = "\ndef test_a(missing): pass\ndef test_b(broken): pass\n"
    missing, broken = (await run(code, {"conftest.py": conftest})).tests.results
    assert (missing.line, broken.line) == (3, 4)
    assert broken.message == "in setup: OSError (conftest.py:3)"


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [("x = (1", 5, "'(' was never closed"), ("return 1", 1, "'return' outside function")],
)
async def test_a_syntax_error_is_located(run, line, column, message):
    result = await run(f"\n{line}\n")
    assert (status(result), result.compiled) == ("compile_error", False)
    (found,) = result.diagnostics
    assert (found.path, found.line, found.column) == ("test_sign.py", 3, column)
    assert found.message == message


@pytest.mark.parametrize("line", ["x = '\0'", "x = " + "-" * 100_000 + "1"], ids=["null", "deep"])
async def test_text_that_the_parser_refuses_does_not_compile(run, line):
    assert status(await run(f"\n{line}\n")) == "compile_error"


async def test_a_byte_order_mark_and_windows_line_ends_change_nothing(judge):
    task = make_task("python", {"one.py": "\ufeffdef one():\r\n    return '£'\r\n"})
    result = await judge(task, "\ufeffimport one\r\ndef test_é(): assert one.one() == '£'\r\n")
    assert outcomes(result) == {"test_é": "passed"}


async def test_output_is_kept_and_decides_nothing(run):
    result = await run("""
        import os
        def test_noise():
            print("=== 1 passed === 日本 \\ud800", flush=True)
            os.write(2, b"\\xff" + b"x" * 200_000)
            assert False
    """)
    assert status(result) == "failed"
    assert result.output.stdout == "=== 1 passed === 日本 ?\n"
    assert result.output.truncated


async def test_a_cancelled_run_harms_no_other(run):
    sleeper = asyncio.create_task(run("\nimport time; time.sleep(600)"))
    assert status(await run(three_tests("pass"))) == "passed"
    sleeper.cancel()
    results = await asyncio.gather(*(run(three_tests("pass")) for _ in range(3)))
    assert [*map(status, results)] == ["passed"] * 3
