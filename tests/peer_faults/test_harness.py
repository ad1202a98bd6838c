"""What the harness owes to any answer: sound defaults, and its own faults kept apart."""

import inspect
import os
from unittest import mock

import pytest

from assay.cli.serve import serve
from assay.inputs.tasks import task_of
from assay.orchestrator.pass_at_k import Attempts
from assay_languages.errors import WorkerError
from assay_languages.go.compiler import Compiler
from assay_languages.go.cover import native_coverage
from assay_languages.java.compiler import Compilers
from assay_languages.limits import with_defaults
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_proto.v1.analyzer_pb2 import MEASURE_MUTATION
from support.judge import status
from support.tasks import make_task


async def test_a_process_that_cannot_be_confined_gets_no_verdict(site):
    sandbox = await Sandbox(site).open()
    with pytest.raises(WorkerError, match="cannot confine"):
        await sandbox.run(Command(["/usr/bin/true"], cwd=sandbox.folder / "no"), with_defaults())
    await sandbox.close()


def test_a_pipe_in_place_of_a_report_is_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "profile")
    assert native_coverage(tmp_path / "profile", "m/a.go", 2) is None


def test_the_service_listens_on_loopback_by_default():
    assert inspect.signature(serve).parameters["listen"].default.startswith("127.0.0.1:")


def test_a_language_may_be_named_by_the_ending_of_its_test_files():
    row = {"task_id": "a", "kind": "write-code", "language": "go_test.go"}
    assert task_of(row).language == "go"


def test_tasks_are_not_counted_as_samples():
    attempts = Attempts()
    for task in range(10):
        attempts.add(str(task), task < 3)
    assert (attempts.pass_at(1), attempts.pass_at(10)) == (pytest.approx(0.3), None)


@pytest.mark.parametrize(
    ("language", "compiler", "method", "code"),
    [
        ("java", Compilers, "compile", "class Calc { int f(int n) { return n % 49; } }"),
        ("go", Compiler, "build", "func f(n int) int { return n % 49 }"),
    ],
    ids=["java", "go"],
)
async def test_fifty_cases_need_one_compile(solve, language, compiler, method, code):
    task = {"entry_point": "f", "cases": [{"args": [n], "expected": n} for n in range(50)]}
    await solve(language, code, **task)
    real = getattr(compiler, method)
    with mock.patch.object(compiler, method, autospec=True, side_effect=real) as counted:
        result = await solve(language, code, **task)
    assert (result.tests.passed, result.tests.failed, counted.call_count) == (49, 1, 1)


async def test_a_solution_at_the_default_path_can_use_the_tasks_other_sources(solve):
    helper = {"Util.java": "class Util { static int one() { return 1; } }"}
    task = {"entry_point": "f", "cases": [{"args": [], "expected": 1}], "files": helper}
    code = "class Solution { int f() { return Util.one(); } }"
    assert status(await solve("java", code, source_path=None, **task)) == "passed"


# Each test checks nothing, and dawdles when it meets the one mutant.
DAWDLING = {
    "python": (
        {"one.py": "def one():\n    return 1\n"},
        "import one, time\ndef test_it(): time.sleep((one.one() - 1) / 4)",
    ),
    "java": (
        {"One.java": "class One { static int one() { return 1; } }"},
        "class OneTest { @org.junit.jupiter.api.Test void t() throws Exception {"
        " Thread.sleep((One.one() - 1) * 250); } }",
    ),
    "go": (
        {"one.go": "package one\nfunc one() int { return 1 }"},
        'package one\nimport ("testing"; "time")\n'
        "func TestIt(*testing.T) { time.Sleep(time.Duration(one()-1) * time.Second / 4) }",
    ),
}


async def test_a_slow_trial_is_no_kill(judge, language):
    files, code = DAWDLING[language]
    mutation = (await judge(make_task(language, files), code, [MEASURE_MUTATION])).mutation
    assert [survivor.covered for survivor in mutation.survivors] == [True]
    assert mutation.killed == 0
