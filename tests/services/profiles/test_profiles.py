import pytest

from assay.profiles import profile_named
from assay_proto.v1.result_pb2 import Coverage, ResponseForm, Result

TIDY = ResponseForm(no_error=True, not_empty=True, with_code=True, no_excess=True)


def scored(profile, status, *, language="go", tests=None, **counts):
    coverage = Coverage(**{unit: {"covered": c, "total": t} for unit, (c, t) in counts.items()})
    result = Result(
        language=language,
        status=f"STATUS_{status.upper()}",
        response=TIDY,
        tests={"passed": 1} if tests is None else tests,
        coverage=coverage,
        passing_coverage=coverage,
    )
    profile_named(profile).score(result)
    return result


@pytest.mark.parametrize(
    ("status", "facts", "score"),
    [
        ("passed", {"statements": (1, 1), "branches": (1, 2)}, 15),
        ("passed", {"statements": (1, 2)}, 5),
        ("passed", {"functions": (1, 1), "statements": (0, 0)}, 5),
        ("failed", {"statements": (1, 1)}, 4),
        ("no_tests", {"tests": {}}, 4),
        ("no_tests", {"tests": {"skipped": 1}}, 5),
        ("no_tests", {"language": "java", "tests": {}, "functions": (0, 1)}, 5),
        ("passed", {"language": "java", "functions": (0, 1)}, 5),
        ("passed", {"language": "java", "functions": (1, 1)}, 15),
        ("compile_error", {"language": "java"}, 4),
    ],
)
def test_dqe(status, facts, score):
    assert scored("dqe-0.4", status, **facts).score == score


@pytest.mark.parametrize("profile", ["assay", "dqe-0.4"])
def test_a_harness_error_has_no_score(profile):
    result = scored(profile, "harness_error")
    assert not result.HasField("score")
    assert not result.points
