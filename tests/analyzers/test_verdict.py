import pytest

from assay_analyzers.verdict import verdict_of
from assay_languages.execution import Execution, Stop, TestRun
from assay_proto.v1 import result_pb2 as pb
from support.judge import status


@pytest.mark.parametrize(
    ("outcomes", "stops", "expected"),
    [
        ("passed skipped", "", "passed"),
        ("", "", "no_tests"),
        ("skipped", "", "no_tests"),
        ("passed failed", "", "failed"),
        ("failed errored passed", "", "runtime_error"),
        ("errored not_run", "", "early_exit"),
        ("not_run", "runtime_error", "runtime_error"),
        ("errored", "early_exit", "early_exit"),
        ("failed", "early_exit timeout", "timeout"),
    ],
)
def test_the_gravest_cause_decides(outcomes, stops, expected):
    execution = Execution(
        tests=[TestRun(pb.TestResult(outcome=f"OUTCOME_{o.upper()}")) for o in outcomes.split()],
        stops=[Stop(pb.Status.Value(f"STATUS_{s.upper()}"), s) for s in stops.split()],
    )
    assert status(verdict_of(execution)) == expected


def test_a_compile_error_is_located_and_has_no_test_counts():
    diagnostic = pb.Diagnostic(path="a_test.go", line=3, message="undefined:\n\tx")
    result = verdict_of(Execution(compiled=False, diagnostics=[diagnostic]))
    assert (status(result), result.reason) == ("compile_error", "a_test.go:3: undefined: x")
    assert not result.HasField("tests")
