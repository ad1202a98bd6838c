"""What can be read from a subject's two files. It needs no analyzer, and so no toolchain."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from threading import Lock

from cachetools import LRUCache, cached
from tree_sitter import Node

from assay.projects.subject import Subject
from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.lint.linter import MOST_PER_RULE, Linter
from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import Parsed
from assay_analyzers.readability.checklist import readability_of
from assay_analyzers.readability.outline import outline_of
from assay_languages.registry import language_named
from assay_languages.review import Review
from assay_languages.workspace import text_of
from assay_proto.v1.assay_pb2 import FileReport
from assay_proto.v1.result_pb2 import Finding, Result
from assay_proto.v1.task_pb2 import Task, Thresholds

SYNTAX_ERROR = "syntax-error"
_GAVE_UP = "assay/gave-up"

# An edit changes one of the two files, so what comes of the other is kept.
_KEPT_REPORTS = 16
_TOO_COSTLY = FileReport(
    findings=[Finding(rule=_GAVE_UP, line=1, column=1, message="too costly to read")]
)


def read_files(subject: Subject) -> list[FileReport]:
    """The source's report, and then the test file's if there is one."""
    task = subject.task
    reports = [FileReport(path=task.source_path)]
    reports[0].MergeFrom(_read(task.language, source_of(subject), is_source=True))
    if subject.tests is not None:
        tests = FileReport(path=task.test_path)
        tests.MergeFrom(_read(task.language, subject.tests, is_source=False))
        if parses(tests) and not any(each.rule == _GAVE_UP for each in reports[0].findings):
            tests.findings.extend(_lint(_linter(task), subject.tests))
        reports.append(tests)
    return reports


def source_of(subject: Subject) -> str:
    return text_of(subject.task.files[subject.task.source_path])


def parses(report: FileReport) -> bool:
    return all(finding.rule not in (SYNTAX_ERROR, _GAVE_UP) for finding in report.findings)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.line, finding.column, finding.rule))


def _as_lint_sees(task: Task) -> tuple[object, ...]:
    return task.source_path, task.test_path, task.files[task.source_path], frozenset(task.files)


@cached(LRUCache(_KEPT_REPORTS), _as_lint_sees, Lock())
def _linter(task: Task) -> Linter:
    return Linter(language_named(task.language), task)


@cached(LRUCache(_KEPT_REPORTS), lambda linter, code: (linter.subject.outline, code), Lock())
def _lint(linter: Linter, code: str) -> list[Finding]:
    return [*linter.lint(code, Result()).findings]


@lru_cache(maxsize=_KEPT_REPORTS)
def _read(language_name: str, code: str, *, is_source: bool) -> FileReport:
    language, text = language_named(language_name), code.encode()
    if (tree := language.GRAMMAR.parse_untrusted(text)) is None:
        return _TOO_COSTLY
    if tree.root_node.has_error:
        faults = islice(_faults(tree.root_node), MOST_PER_RULE)
        return FileReport(findings=[_syntax_error(node, text) for node in faults])
    parsed = Parsed(language, code, text, tree.root_node)
    outline = outline_of(parsed) if is_source else None
    if is_source and outline is None:
        return _TOO_COSTLY
    report = FileReport(maintainability=maintainability_of(parsed))
    # The checklist fails an answer with no code on every rule, but such a file is no fault.
    if outline and not outline.is_empty:
        report.complexity.CopyFrom(complexity_of(parsed, ""))
        report.findings.extend(in_order(readability_of(parsed, Thresholds(), Review()).breaches))
    return report


def _faults(root: Node) -> Iterator[Node]:
    """The innermost ones, in the order of the text."""
    pending = [root]
    while pending:
        node = pending.pop()
        if faulty := [child for child in node.children if child.has_error]:
            pending += reversed(faulty)
        else:
            yield node


def _syntax_error(node: Node, text: bytes) -> Finding:
    row, bytes_before = node.start_point
    before = text[node.start_byte - bytes_before : node.start_byte].decode(errors="replace")
    missing = node.type if node.is_named else repr(node.type)
    message = f"expected {missing}" if node.is_missing else "this does not parse"
    return Finding(rule=SYNTAX_ERROR, line=row + 1, column=len(before) + 1, message=message)
