"""An outcome as a list of things to say about places in files."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from assay.checking.output.outcome import Outcome
from assay.checking.output.withheld import withheld_named_in
from assay.checking.static import SYNTAX_ERROR
from assay_proto.enums import name_of
from assay_proto.v1 import result_pb2 as pb

Level = Literal["error", "warning", "note"]

# A result has no field for the place of a fault outside any test, so its reason holds that.
_IN_A_FILE = re.compile(r"(.+?):(\d{1,9}): (.+)")
_IN_THE_TESTS = re.compile(r"(.+) \(line (\d{1,9})\)")


class Remark(NamedTuple):
    level: Level
    rule: str
    message: str
    path: str
    line: int = 0
    """Lines and columns count from 1, and are 0 where unknown."""
    column: int = 0
    end_line: int = 0


def remarks_of(outcome: Outcome) -> Iterator[Remark]:
    for path, report in outcome.files.items():
        for finding in report.findings:
            level: Level = "error" if finding.rule == SYNTAX_ERROR else "warning"
            yield Remark(level, finding.rule, finding.message, path, finding.line, finding.column)
    if not (result := outcome.result):
        return
    for diagnostic in result.diagnostics:
        place = diagnostic.path or outcome.source_path, diagnostic.line, diagnostic.column
        yield Remark("error", "compile-error", diagnostic.message, *place)
    for test in result.tests.results:
        if test.outcome in (pb.OUTCOME_FAILED, pb.OUTCOME_ERRORED):
            verb = "failed" if test.outcome == pb.OUTCOME_FAILED else "errored"
            message = f"{test.name} {verb}\n{test.message}".strip()
            yield Remark("error", f"test-{verb}", message, outcome.test_path, test.line)
    if not result.diagnostics and (reason := unlisted_fault(result)):
        yield Remark("error", status_name(result).replace("_", "-"), *_placed(reason, outcome))
    for path in withheld_named_in(result, outcome.subject):
        message = f"the failure names this, but it was not copied\n{outcome.subject.withheld[path]}"
        yield Remark("note", "withheld", message, outcome.shown(path))
    if outcome.subject.tests is not None:
        yield from _gaps(outcome, result)


def unlisted_fault(result: pb.Result) -> str | None:
    """Why the run did not pass, where no single test's result says so."""
    if result.status in (pb.STATUS_PASSED, pb.STATUS_NO_TESTS):
        return None
    if (result.status == pb.STATUS_FAILED and result.tests.failed) or (
        result.status == pb.STATUS_RUNTIME_ERROR and result.tests.errored
    ):
        return None
    return result.reason or status_name(result)


def status_name(result: pb.Result) -> str:
    return name_of(pb.Status, result.status)


def _placed(reason: str, outcome: Outcome) -> tuple[str, str, int]:
    """A message, its path and its line."""
    if (found := _IN_A_FILE.fullmatch(reason)) and found[1] in outcome.subject.task.files:
        return found[3], outcome.shown(found[1]), int(found[2])
    if found := _IN_THE_TESTS.fullmatch(reason):
        return found[1], outcome.test_path, int(found[2])
    return reason, outcome.test_path, 0


def _gaps(outcome: Outcome, result: pb.Result) -> Iterator[Remark]:
    path, hits = outcome.source_path, outcome.line_hits()
    for is_covered, run in groupby(hits, hits.get):
        first, *others = run
        if not is_covered:
            last = others[-1] if others else first
            lines = f"lines {first}-{last}" if others else "this line"
            yield Remark("note", "uncovered", f"no test runs {lines}", path, first, 0, last)
    following = dict(zip(hits, list(hits.values())[1:], strict=False))
    for line in result.coverage.uncovered_branch_lines:
        # An arm with lines of its own is already among the uncovered ones.
        if hits.get(line, True) and following.get(line, True):
            yield Remark("note", "uncovered-branch", "no test takes one branch", path, line)
    for survivor in result.mutation.survivors:
        if survivor.covered:
            message = f"no test notices this change\n{survivor.diff}"
            yield Remark("warning", "surviving-mutant", message, path, survivor.line)
