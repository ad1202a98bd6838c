import pytest

from assay.profiles import profile_named
from assay_languages.errors import InputError
from assay_proto.v1.result_pb2 import Result


def coverage(statements, branches):
    return {
        "functions": {"covered": min(statements, 1), "total": 1},
        "statements": {"covered": statements, "total": 10},
        "branches": {"covered": branches, "total": 4},
    }


def scored(profile="assay", **changes):
    facts = {
        "status": "STATUS_PASSED",
        "compiled": True,
        "tests": {"passed": 1},
        "passing_coverage": coverage(10, 4),
        "checked_coverage": coverage(10, 4),
        "mutation": {"killed": 9, "killed_by_checks": 9, "total": 9, "score": 1},
        "lint": {"rules": ["a", "b"]},
        "diff": {"similarity": 1},
    }
    result = Result(**facts | changes)
    profile_named(str(profile)).score(result)
    return result


@pytest.mark.parametrize(
    ("changes", "score"),
    [
        ({}, 100),
        ({"status": "STATUS_FAILED"}, 85),
        ({"checked_coverage": coverage(5, 1)}, 87.5),
        ({"mutation": {"killed": 6, "killed_by_checks": 3, "total": 9}}, 70),
        ({"findings": [{"rule": "a"}, {"rule": "a"}]}, 95),
        ({"findings": [{"rule": "a"}, {"rule": "ruff/B017"}, {"rule": "ruff/F821"}]}, 90),
        ({"diff": {"similarity": 0.2}}, 96),
        ({"mutation": {}, "diff": None}, 100),
        ({"lint": None, "checked_coverage": None, "status": "STATUS_FAILED"}, 82.35),
        ({"checked_coverage": coverage(0, 0)}, 5),
        ({"passing_coverage": coverage(0, 0)}, 5),
        ({"status": "STATUS_FAILED", "tests": {"failed": 1}, "mutation": None}, 5),
        ({"status": "STATUS_NO_CODE", "compiled": False, "tests": None, "diff": None}, 0),
    ],
)
def test_points(changes, score):
    result = scored(**changes)
    assert result.score == score
    assert sum(line.possible for line in result.points) == pytest.approx(100, abs=0.03)
    assert all(line.reason for line in result.points)


def test_lint_alone_earns_no_score():
    result = Result(lint={"rules": ["a"]})
    profile_named("assay").score(result)
    assert not result.HasField("score")


def test_a_file_replaces_weights(tmp_path):
    file = tmp_path / "weights.toml"
    file.write_bytes(b"\xef\xbb\xbf[weights]\r\ntests_pass = '80'\r\ndiff = 0\r\n")
    result = scored(file, status="STATUS_FAILED")
    assert result.score == 50
    assert "diff" not in [line.name for line in result.points]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[weights]\nspeed = 1", "unknown weight 'speed'"),
        ("[weights]\nlint = -1", "lint is -1"),
        ("[weights]\nlint = nan", "lint is nan"),
        ("[weights]\nlint = 'five'", "must be a number"),
        ("[weights]\nlint = 1,5", "line 2: not valid TOML at 'lint = 1,5'.*a decimal a point"),
        ("[weights]\nlint = 1e308", "from 0 to a billion"),
        ("[weights]\nlint = 1\nLint = 2", "'lint' and 'Lint' are one weight"),
        ("lint = 5", r"\[weights\]"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "weights.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        profile_named(str(tmp_path / "weights.toml"))
