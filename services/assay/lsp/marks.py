"""What the service found, as marks on lines and as a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lsprotocol.types import DiagnosticSeverity as Severity

from assay_proto.enums import name_of
from assay_proto.v1.assay_pb2 import CheckResponse, FileReport
from assay_proto.v1.result_pb2 import (
    OUTCOME_ERRORED,
    OUTCOME_FAILED,
    STATUS_FAILED,
    STATUS_PASSED,
    ReadabilityRules,
    Result,
    Status,
    TestResult,
)

_COUNTED = ("statements", "lines", "branches")


@dataclass(frozen=True)
class Mark:
    path: str
    line: int
    severity: Severity
    code: str
    message: str
    column: int = 0
    """0 marks the whole line."""


def findings_in(report: FileReport) -> Iterator[Mark]:
    for each in report.findings:
        severity = Severity.Warning
        if each.rule == "syntax-error":
            severity = Severity.Error
        elif each.rule in ReadabilityRules.DESCRIPTOR.fields_by_name:
            severity = Severity.Information
        yield Mark(report.path, each.line, severity, each.rule, each.message, each.column)


def failures_in(reply: CheckResponse, static: CheckResponse) -> Iterator[Mark]:
    # Under Maven, javac counts a tab as up to eight columns, so the whole line is marked.
    for fault in reply.result.diagnostics:
        if fault.path:
            yield Mark(fault.path, fault.line, Severity.Error, "compile-error", fault.message)
    declared = {
        bare_name(function.name): function.line
        for report in static.files
        if report.path == reply.test_path
        for function in report.maintainability.functions
    }
    for test in reply.result.tests.results:
        if test.outcome in (OUTCOME_FAILED, OUTCOME_ERRORED):
            line = test.line or _declaration_of(test, declared)
            message = f"{test.name}: {test.message}".removesuffix(": ")
            yield Mark(reply.test_path, line, Severity.Error, "test-failed", message)


def gaps_in(reply: CheckResponse) -> Iterator[Mark]:
    path, coverage = reply.source_path, reply.result.coverage
    for line in coverage.uncovered_lines:
        yield Mark(path, line, Severity.Information, "uncovered", "no test runs this line")
    for line in sorted({*coverage.uncovered_branch_lines} - {*coverage.uncovered_lines}):
        message = "no test takes one of these branches"
        yield Mark(path, line, Severity.Information, "uncovered-branch", message)


def survivors_in(reply: CheckResponse) -> Iterator[Mark]:
    for each in reply.result.mutation.survivors:
        message = f"no test {'notices' if each.covered else 'reaches'} this change: {each.diff}"
        yield Mark(reply.source_path, each.line, Severity.Warning, "surviving-mutant", message)


def tests_summary(result: Result) -> str:
    outcomes = ("passed", "failed", "errored", "skipped", "not_run")
    counts = {name.replace("_", " "): getattr(result.tests, name) for name in outcomes}
    parts = [", ".join(f"{count} {name}" for name, count in counts.items() if count)]
    if result.status not in (STATUS_PASSED, STATUS_FAILED):
        status = name_of(Status, result.status).replace("_", " ")
        parts.append(f"{status} ({result.reason})" if result.reason else status)
    if result.engine_reason:
        parts.append(result.engine_reason)
    return "; ".join(filter(None, parts))


def coverage_summary(result: Result) -> str:
    counts = result.coverage.native if result.coverage.HasField("native") else result.coverage
    parts = [
        f"{count.covered} of {count.total} {field.name}"
        for field, count in counts.ListFields()
        if field.name in _COUNTED and count.total
    ]
    return f"{', '.join(parts)} covered" if parts else "no coverage was measured"


def mutation_summary(result: Result) -> str:
    if not result.HasField("mutation"):
        return "no mutants were tried"
    return f"{result.mutation.killed} of {result.mutation.total} mutants killed"


def bare_name(function: str) -> str:
    return function.rpartition(".")[2]


def _declaration_of(test: TestResult, declared: dict[str, int]) -> int:
    return next((declared[word] for word in re.findall(r"\w+", test.name) if word in declared), 1)
