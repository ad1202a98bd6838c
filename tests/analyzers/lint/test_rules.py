"""In fixtures/, `want:` names the findings of its line, and `hollow` marks a hollow test."""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from assay_analyzers.lint.linter import MOST_PER_RULE, Linter, rules_for
from assay_languages.registry import LANGUAGES
from assay_proto.v1.result_pb2 import Finding, Result
from support.tasks import make_task

FIXTURES = Path(__file__).parent / "fixtures"
ROOT = Path(__file__).parents[3]
GRADES = "def grade(score):\n    return score >= 50\n"


def lint(code, path="grades.py", subject=GRADES, from_tools=()):
    (language,) = (each for each in LANGUAGES.values() if path.endswith(each.SUFFIX))
    task = make_task(language.NAME, {path: subject})
    return Linter(language, task).lint(dedent(code), Result(), from_tools)


def cases():
    for fixture in sorted(FIXTURES.iterdir()):
        sections = re.split(r"^-- (.*)\n", fixture.read_text(), flags=re.MULTILINE)[1:]
        for title, text in zip(sections[::2], sections[1::2], strict=True):
            if title.startswith("subject "):
                path, subject = title.split()[1], text
            else:
                yield pytest.param(path, subject, text, id=f"{fixture.stem}: {title}")


def wanted(code):
    lines = enumerate(code.splitlines(), 1)
    return [(number, word) for number, line in lines for word in line.partition("want:")[2].split()]


@pytest.mark.parametrize(("path", "subject", "code"), list(cases()))
def test_finds_what_is_marked_and_no_more(path, subject, code):
    result = lint(code, path, subject)
    found = [(finding.line, finding.rule) for finding in result.findings]
    for name in result.lint.hollow_tests:
        definition = re.search(rf"(def|void|func) {name}\(", code)
        found.append((code.count("\n", 0, definition.start()) + 1, "hollow"))
    assert sorted(found) == sorted(wanted(code))


@pytest.mark.parametrize("name", LANGUAGES)
def test_fixtures_cover_every_rule_that_applies(name):
    marked = {word for _, word in wanted((FIXTURES / f"{name}.txt").read_text())}
    assert marked - {"hollow"} == {rule.id for rule in rules_for(LANGUAGES[name])}


def test_manual_is_current():
    assert (
        subprocess.run([sys.executable, ROOT / "scripts/lint_docs.py", "--check"]).returncode == 0
    )


def test_a_linter_finding_is_dropped_where_ours_stands():
    theirs = [Finding(rule="unused-import", line=1), Finding(rule="ruff/F821", line=1)]
    findings = lint("import os", from_tools=theirs).findings
    assert [(f.rule, f.column) for f in findings] == [("ruff/F821", 0), ("unused-import", 8)]


def test_suppressions_are_counted_outside_strings():
    assert lint("import os  # noqa\nx = '# noqa'  # pragma: no cover").lint.suppressions == 2


def test_only_a_language_with_links_in_comments_takes_them_for_uses():
    assert [f.rule for f in lint("import os  # @see os").findings] == ["unused-import"]


def test_a_shared_name_is_hollow_only_if_every_bearer_is():
    code = """
        class TestA:
            def test_it(self): grade(1)
        class TestB:
            def test_it(self): assert grade(1)
        """
    assert not lint(code).lint.hollow_tests


def test_findings_are_bounded():
    code = "".join(f"import module{number}\n" for number in range(500))
    assert len(lint(code).findings) == MOST_PER_RULE


@pytest.mark.parametrize("nested", ["(" * 5000 + "x" + ")" * 5000, "x" + ".f()" * 5000])
def test_deep_nesting_is_read_without_recursion(nested):
    result = lint(f"import os\ndef test_it():\n    assert grade(1) == {nested}")
    assert [finding.rule for finding in result.findings] == ["unused-import"]


@pytest.mark.parametrize(("piece", "times"), [("a<", 10_000), ("x=1\n", 50_000)])
def test_text_too_costly_to_read_passes_no_rule(piece, times):
    result = lint(piece * times)
    assert [finding.rule for finding in result.findings] == ["assay/gave-up"]
    assert not result.lint.rules
