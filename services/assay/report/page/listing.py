"""Highlighted code, with coverage and remarks on the lines that they concern."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import pygments
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from assay.report.page.templating import visible
from assay_languages.tasks import answer_path
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Task

# Pygments takes quadratic time on some text, such as comments that are never closed.
_LONGEST_HIGHLIGHTED = 16_000
_MOST_LINES = 5_000
_FORMATTER = HtmlFormatter(nowrap=True)


class Remark(NamedTuple):
    line: int
    kind: str
    label: str
    text: str


class Listing(NamedTuple):
    lines: list[tuple[Markup, str, list[Remark]]]
    """Each with how it was covered."""
    lines_cut: int
    loose: list[Remark]
    """Those that belong to no line shown."""


def listing(
    code: str, language: str, remarks: Iterable[Remark] = (), marks: Mapping[int, str] = {}
) -> Listing:
    lines = _highlighted(code, language)
    by_line = defaultdict(list)
    for remark in remarks:
        by_line[remark.line].append(remark)
    shown = [
        (Markup(line), marks.get(number, ""), by_line.pop(number, []))
        for number, line in enumerate(lines[:_MOST_LINES], 1)
    ]
    loose = [remark for group in by_line.values() for remark in group]
    return Listing(shown, len(lines) - len(shown), loose)


def answer_listing(code: str, task: Task, result: Result) -> Listing:
    return listing(code, task.language, _remarks_on_answer(task, result))


def source_listing(task: Task, result: Result) -> Listing:
    """The file under test."""
    marks = {line: "covered" for test in result.tests.results for line in test.coverage.lines}
    marks |= dict.fromkeys(result.coverage.native.covered_lines, "covered")
    marks |= dict.fromkeys(result.coverage.uncovered_branch_lines, "partial")
    marks |= dict.fromkeys(result.coverage.uncovered_lines, "uncovered")
    survivors = (
        Remark(
            mutant.line,
            "warning",
            "surviving mutant" if mutant.covered else "mutant not reached",
            f"{mutant.diff} ({mutant.operator})",
        )
        for mutant in result.mutation.survivors
    )
    source = task.files.get(task.source_path, b"").decode(errors="replace")
    return listing(source, task.language, survivors, marks)


def _remarks_on_answer(task: Task, result: Result) -> Iterator[Remark]:
    for said in result.diagnostics:
        if said.path in ("", answer_path(task)):
            yield Remark(said.line, "error", "compiler", said.message)
        else:
            yield Remark(0, "error", "compiler", f"{said.path}:{said.line}: {said.message}")
    if answer_path(task) == task.test_path:
        for test in result.tests.results:
            if test.line:
                yield Remark(test.line, "error", test.name, test.message)
    for kind, prefix, findings in (
        ("error", "requirement: ", result.unmet_requirements),
        ("warning", "", result.findings),
        ("warning", "security: ", result.maintainability.security),
        ("aside", "readability: ", result.readability.breaches),
        ("aside", "smell: ", result.maintainability.smells),
    ):
        for finding in findings:
            yield Remark(finding.line, kind, prefix + finding.rule, finding.message)


@lru_cache(maxsize=256)
def _highlighted(code: str, language: str) -> list[str]:
    code = visible(code)
    if len(code) > _LONGEST_HIGHLIGHTED:
        html = str(escape(code))
    else:
        html = pygments.highlight(code, get_lexer_by_name(language, stripnl=False), _FORMATTER)
    return html.removesuffix("\n").split("\n")
