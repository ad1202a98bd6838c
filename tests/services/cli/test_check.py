import json
import subprocess

import pytest
from typer.testing import CliRunner

from assay.cli.main import app
from assay_languages.errors import InputError
from support.command import ASSAY
from support.projects import write

SOURCE = """\
\ufeff# Prices.
def total(amount):
    if amount > 100:
        return amount - 5
    if amount < 0:
        return 0
    return amount
"""
TESTS = """\
\ufefffrom shop.cart import total

def test_large(large):
    assert total(large) == 145

def test_small():
    assert total(1) == 1

def test_wrong():
    assert total(2) == 3
"""
CONFTEST = """\
import pathlib, pytest

@pytest.fixture
def large():
    pathlib.Path("litter.txt").write_text("x")
    return int((pathlib.Path(__file__).parent / "é 1.txt").read_text())
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my café"
    files = {"pyproject.toml": "", "src/shop/__init__.py": "", "tests/é 1.txt": "150"}
    code = {"src/shop/cart.py": SOURCE, "tests/test_cart.py": TESTS, "tests/conftest.py": CONFTEST}
    write(folder, files | {path: text.replace("\n", "\r\n") for path, text in code.items()})
    monkeypatch.chdir(folder)
    return folder


def check(*arguments):
    return CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def test_a_project_is_checked_and_left_unchanged(project):
    before = snapshot(project)
    reports = ["--junit=../junit.xml", "--lcov=../lcov.info", "--sarif=../out.sarif"]
    command = [ASSAY, "check", "tests/test_cart.py", "--fail-under=90", *reports]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    for expected in (
        "tests/test_cart.py:10:5: error: test_wrong failed [test-failed]\n"
        "  10 |     assert total(2) == 3\n"
        "     |     ^\n",
        "src/shop/cart.py:6:9: note: no test runs this line [uncovered]\n",
        "src/shop/cart.py:3:5: warning: no test notices this change [surviving-mutant]\n",
        "Engine     warm, since nothing needs the stock one\n",
        "Result     failed (tests: 2 passed, 1 failed)\n",
        "Too low    statements: 80% is under 90%\n",
    ):
        assert expected in done.stdout
    assert snapshot(project) == before
    assert 'tests="3" failures="1"' in (project.parent / "junit.xml").read_text()
    assert "DA:6,0" in (project.parent / "lcov.info").read_text()
    assert "surviving-mutant" in (project.parent / "out.sarif").read_text()


def test_passing_tests_that_reach_the_floor_exit_with_0(project):
    write(project, {"tests/test_cart.py": TESTS.replace("== 3", "== 2")})
    command = [ASSAY, "check", "src/shop/cart.py", "--json", "--measure=run", "--fail-under=80"]
    found = json.loads(subprocess.check_output(command))
    assert (found["test_path"], found["shortfalls"]) == ("tests/test_cart.py", [])
    assert (found["result"]["status"], found["result"]["tests"]["passed"]) == ("passed", 3)


@pytest.mark.parametrize(
    ("code", "exit_code", "rule"),
    [("x = 1; y = 2\n", 0, "one_statement_per_line"), ("def f(:\n", 1, "syntax-error")],
)
def test_a_file_with_no_tests_gets_its_static_findings(project, code, exit_code, rule):
    write(project, {"other.py": code})
    done = check("other.py", "--measure=readability")
    assert done.exit_code == exit_code
    assert f"[{rule}]" in done.stdout
    assert "Tests      none found" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing.py", "there is no nothing.py"),
        ("src", "src is not a file"),
        ("src/shop/cart.py", "could be in any of:(.|\n)*--partner FILE"),
        ("src/shop/cart.py --measure=diff", "need reference answers"),
        ("src/shop/cart.py --measure=lint --lcov=-", "need run in --measure"),
        ("src/shop/cart.py --json --sarif=-", "the same place"),
        ("src/shop/cart.py --junit tests/test_cart.py", "a report may not replace"),
        ("src/shop/cart.py --junit no/such.xml", "cannot be written"),
        ("tests/test_cart.py --environment=src", "it lacks pyvenv.cfg"),
    ],
)
def test_bad_input_is_refused_before_any_work(project, arguments, message):
    write(project, ["tests/cart_test.py"])
    with pytest.raises(InputError, match=message):
        check(*arguments.split())


def test_a_link_is_said_to_be_checked_elsewhere(project):
    (project / "cart.py").symlink_to("src/shop/cart.py")
    said = check("cart.py", "--measure=complexity").stderr
    assert f"checked where it leads: {project}/src/shop/cart.py" in said
