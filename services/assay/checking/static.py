"""What can be read from a subject's two files. It needs no analyzer, and so no toolchain."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from threading import Lock

from cachetools import LRUCache, cached
from tree_sitter import Node, Tree

from assay.projects.subject import Subject
from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.lint.linter import MOST_PER_RULE, Linter
from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import Parsed
from assay_analyzers.readability.checklist import readability_of
from assay_analyzers.readability.outline import outline_of
from assay_languages.language import Language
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


@dataclass
class _File:
    """It is parsed when first needed, and once. No cache holds it, since trees are large."""

    language: Language
    code: str

    @cached_property
    def tree(self) -> Tree | None:
        return self.language.GRAMMAR.parse_untrusted(self.code.encode())


def read_files(subject: Subject) -> list[FileReport]:
    """The source's report, and then the test file's if there is one."""
    task, language = subject.task, language_named(subject.task.language)
    source, reports = _File(language, source_of(subject)), [FileReport(path=task.source_path)]
    reports[0].MergeFrom(_read(source, is_source=True))
    if subject.tests is not None:
        tests, report = _File(language, subject.tests), FileReport(path=task.test_path)
        report.MergeFrom(_read(tests, is_source=False))
        if parses(report) and not any(each.rule == _GAVE_UP for each in reports[0].findings):
            report.findings.extend(_lint(_linter(task, source), tests))
        reports.append(report)
    return reports


def source_of(subject: Subject) -> str:
    return text_of(subject.task.files[subject.task.source_path])


def parses(report: FileReport) -> bool:
    return all(finding.rule not in (SYNTAX_ERROR, _GAVE_UP) for finding in report.findings)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.line, finding.column, finding.rule))


def _as_lint_sees(task: Task, source: _File) -> tuple[object, ...]:
    return task.source_path, task.test_path, source.code, frozenset(task.files)


@cached(LRUCache(_KEPT_REPORTS), _as_lint_sees, Lock())
def _linter(task: Task, source: _File) -> Linter:
    # Without its byte-order mark, the text that was parsed is not the task's.
    is_same = source.code.encode() == task.files[task.source_path]
    return Linter(source.language, task, source.tree if is_same else None)


@cached(LRUCache(_KEPT_REPORTS), lambda linter, tests: (linter.subject.outline, tests.code), Lock())
def _lint(linter: Linter, tests: _File) -> list[Finding]:
    return [*linter.lint(tests.code, Result(), tree=tests.tree).findings]


@cached(
    LRUCache(_KEPT_REPORTS), lambda file, is_source: (file.language, file.code, is_source), Lock()
)
def _read(file: _File, *, is_source: bool) -> FileReport:
    if file.tree is None:
        return _TOO_COSTLY
    root, text = file.tree.root_node, file.code.encode()
    if root.has_error:
        faults = islice(_faults(root), MOST_PER_RULE)
        return FileReport(findings=[_syntax_error(node, text) for node in faults])
    parsed = Parsed(file.language, file.code, text, root)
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
