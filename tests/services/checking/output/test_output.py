import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from junitparser import JUnitXml
from lcov_cobertura import LcovCobertura
from rich.cells import cell_len
from rich.console import Console
from sarif_pydantic import Sarif

from assay.checking.output.documents import as_junit, as_lcov, as_sarif
from assay.checking.output.floors import read_floors, shortfalls
from assay.checking.output.outcome import Outcome
from assay.checking.output.text import Printer
from assay_languages.errors import InputError
from assay_proto.v1.assay_pb2 import CheckResponse
from support.projects import sent

SOURCE = "def f(n):\n    if n:\n        n += 1\n        n += 2\n    return n\n"
NASTY = "\x1b[2J[red]<b>&]]>\0\u202e"
COVERAGE = {"statements": {"covered": 2, "total": 3}, "uncovered_lines": [3, 4]}


def outcome_of(source=SOURCE, findings=(), **result):
    outcome = Outcome(Path.cwd(), sent({"é a.py": source, "test_é a.py": "x"}, "é a.py"))
    files = [{"path": "é a.py", "findings": findings}]
    outcome.add(CheckResponse(files=files, result=result or None))
    return outcome


def finding(line, column, message="odd"):
    return {"rule": "r", "line": line, "column": column, "message": message}


def failing(message):
    test = {"name": message, "outcome": "OUTCOME_FAILED", "message": message, "line": 1}
    return {"status": "STATUS_FAILED", "tests": {"failed": 1, "results": [test]}}


def printed(outcome, *, show_all=False, terminal=False):
    console = Console(file=io.StringIO(), width=80, force_terminal=terminal, _environ={})
    printer = Printer(console, outcome, show_all=show_all)
    printer.print_news()
    printer.print_news()
    printer.print_summary([])
    return console.file.getvalue()


def test_the_caret_is_under_its_character():
    text = printed(outcome_of("\ufeff\t'世界' + x\r\n", [finding(1, 9)]))
    assert text.split("\n\n")[0].splitlines() == [
        "é a.py:1:9: warning: odd [r]",
        "   1 |     '世界' + x",
        "     |              ^",
    ]


def test_long_lines_and_messages_fit_80_columns():
    source = f"{'a' * 5000}X{'世' * 5000}"
    outcome = outcome_of(
        source, [finding(1, 5001, "word " * 999)], **failing("世" * 999 + "\nb" * 99)
    )
    lines = printed(outcome).splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert len(lines) < 50
    quoted = next(number for number, line in enumerate(lines) if "aX" in line)
    assert lines[quoted].index("X") == lines[quoted + 1].index("^")


def test_a_flood_is_counted_unless_all_is_asked_for():
    outcome = outcome_of("x\n" * 50, [finding(line, 1) for line in range(1, 51)])
    assert printed(outcome).count("warning:") == 3
    assert "Not shown  47 more" in printed(outcome)
    assert printed(outcome, show_all=True).count("warning:") == 50


def test_project_text_stays_text_and_only_a_terminal_gets_colour():
    outcome = outcome_of(NASTY, [finding(1, 1, NASTY)], **failing(NASTY))
    assert all(line.isprintable() for line in printed(outcome).splitlines())
    assert r"\x1b[2J[red]<b>&]]>\x00\u202e" in printed(outcome)
    assert "\x1b[1;31merror:" in printed(outcome, terminal=True)


def test_a_diagnostic_quotes_no_file_outside_the_task():
    errors = [{"path": __file__, "line": 1, "message": "forged"}]
    assert "import io" not in printed(outcome_of(status="STATUS_COMPILE_ERROR", diagnostics=errors))


def test_junit_is_read_back_whatever_the_tests_say():
    outcome = outcome_of(**failing(NASTY), output={"stdout": NASTY})
    [[case]] = JUnitXml.fromstring(as_junit(outcome).encode())
    assert case.is_failure
    assert case.name == case.result[0].text == r"\x1b[2J[red]<b>&]]>\x00\u202e"


@pytest.mark.parametrize("status", ["STATUS_EARLY_EXIT", "STATUS_COMPILE_ERROR", "STATUS_TIMEOUT"])
def test_a_run_that_broke_is_no_pass_in_junit(status):
    tests = {"passed": 1, "results": [{"name": "first", "outcome": "OUTCOME_PASSED"}]}
    outcome = outcome_of(status=status, reason="why", tests=tests)
    [suite] = JUnitXml.fromstring(as_junit(outcome).encode())
    assert (suite.tests, suite.errors, outcome.is_broken) == (2, 1, True)
    assert [case.is_passed for case in suite] == [True, False]


@pytest.mark.parametrize(
    "coverage", [COVERAGE, {"native": {"covered_lines": [2, 5]}, "uncovered_lines": [3, 4]}]
)
def test_lcov_is_read_back_under_either_engine(coverage):
    lcov = as_lcov(outcome_of(status="STATUS_PASSED", coverage=coverage))
    [file] = ElementTree.fromstring(LcovCobertura(lcov).convert()).iter("class")
    hits = {line.get("number"): line.get("hits") for line in file.iter("line")}
    assert (file.get("filename"), hits) == ("é a.py", {"2": "1", "3": "0", "4": "0", "5": "1"})


def test_sarif_is_read_back():
    outcome = outcome_of(SOURCE, [finding(2, 5, "{0}")], status="STATUS_PASSED", coverage=COVERAGE)
    [run] = Sarif.model_validate(json.loads(as_sarif(outcome))).runs
    odd, uncovered = run.results
    assert (odd.rule_id, odd.level, odd.message.text) == ("r", "warning", "{{0}}")
    place = uncovered.locations[0].physical_location
    assert place.artifact_location.uri == "%C3%A9%20a.py"
    assert (place.region.start_line, place.region.end_line) == (3, 4)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("66.66", []),
        ("66.67%", ["statements: 66.6% is under 66.67%"]),
        ("0, Mutation=1", ["mutation: 1% is demanded, and it was not measured"]),
    ],
)
def test_a_floor_is_held_exactly(given, expected):
    outcome = outcome_of(status="STATUS_PASSED", coverage=COVERAGE)
    assert list(shortfalls(outcome, read_floors([given]))) == expected


@pytest.mark.parametrize("given", ["101", "-1", "nan", "", "lines=5", "5,statements=6"])
def test_a_bad_floor_is_refused(given):
    with pytest.raises(InputError, match="--fail-under"):
        read_floors([given])


@pytest.mark.parametrize(
    ("reason", "heading"),
    [
        ("é a.py:2: KeyError: 1", "é a.py:2:5: error: KeyError: 1 ["),
        ("KeyError: 1 (line 1)", "test_é a.py:1:1: error: KeyError: 1 ["),
        ("other.py:2: KeyError", "test_é a.py: error: other.py:2: KeyError ["),
    ],
)
def test_a_fault_outside_any_test_is_shown_where_it_was_raised(reason, heading):
    assert printed(outcome_of(status="STATUS_RUNTIME_ERROR", reason=reason)).startswith(heading)


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("cannot load certs/ca.pem.", ["certs/ca.pem"]),
        ("No such file or directory: 'build/x'", ["build/"]),
        ("No module named 'p.made'", ["p/made.py"]),
        ("the build made orca.pem", []),
    ],
)
def test_a_withheld_file_that_a_failure_names_is_pointed_out(message, named):
    files = dict.fromkeys(["a.py", "certs/ca.pem", "old/ca.pem", "build/x", "p/made.py"], "")
    outcome = Outcome(Path.cwd(), sent(files | {".gitignore": "made.py"}, "a.py"))
    outcome.add(CheckResponse(result=failing(message)))
    notes = [line for line in printed(outcome).splitlines() if "not copied" in line]
    assert [line.partition(":")[0] for line in notes] == [path.rstrip("/") for path in named]
