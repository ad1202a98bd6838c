"""Settles each case of a run, which a driver can only report."""

from collections.abc import Sequence, Set

from assay_analyzers.solutions.compare import is_right
from assay_languages.execution import Execution, TestRun
from assay_languages.tasks import cases_of
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.task_pb2 import Task

_SHOWN_CHARACTERS = 300


def settle_cases(execution: Execution, task: Task, expected: Sequence[str | None]) -> None:
    """Leaves one test for each case, in order. A case with no expected value is skipped."""
    cases = cases_of(task)
    reported = {test.result.name: test for test in reversed(execution.tests)}
    execution.tests = []
    for number, (case, wanted) in enumerate(zip(cases.cases, expected, strict=True)):
        test = reported.get(str(number)) or TestRun(pb.TestResult(outcome=pb.OUTCOME_NOT_RUN))
        execution.tests.append(test)
        result = test.result
        result.name = case.name or f"case {number + 1}"
        if wanted is None:
            result.outcome, result.message = pb.OUTCOME_SKIPPED, "the reference gives no value"
            continue
        if result.outcome in (pb.OUTCOME_PASSED, pb.OUTCOME_SKIPPED):
            if test.actual is not None and is_right(test.actual, wanted, case, task):
                result.outcome = pb.OUTCOME_PASSED
                if cases.keep_values:
                    result.actual = test.actual.encode(errors="replace").decode()
                continue
            result.outcome, result.actual = pb.OUTCOME_FAILED, _shown(test.actual or "")
            result.message = f"expected {_shown(wanted)}, got {result.actual}"
        if result.outcome != pb.OUTCOME_NOT_RUN:
            result.input, result.expected = _shown(case.input), _shown(wanted)


def require_tests(execution: Execution, optional: Set[str]) -> None:
    """A solution must not pass by having a test skipped, unless the reference skips it too."""
    for result in (test.result for test in execution.tests):
        if result.outcome == pb.OUTCOME_SKIPPED and result.name not in optional:
            result.outcome = pb.OUTCOME_FAILED
            result.message = f"a required test was skipped. {result.message}".strip()


def groups_of(task: Task, results: Sequence[pb.TestResult]) -> list[pb.CaseGroup]:
    groups: dict[str, pb.CaseGroup] = {}
    outcomes = (result.outcome for result in results)
    for case in cases_of(task).cases:
        outcome = next(outcomes, pb.OUTCOME_NOT_RUN)
        if case.group and outcome != pb.OUTCOME_SKIPPED:
            group = groups.setdefault(case.group, pb.CaseGroup(name=case.group))
            group.total += 1
            group.passed += outcome == pb.OUTCOME_PASSED
    return list(groups.values())


def _shown(value: str) -> str:
    start = value[:_SHOWN_CHARACTERS].encode(errors="replace").decode()
    return f"{start}..." if len(value) > _SHOWN_CHARACTERS else start
