import pytest

from assay.profiles import profile_named
from assay_languages.errors import InputError
from assay_proto.v1.result_pb2 import Result


def score(level, profile="assay", **fields):
    result = Result(level=f"LEVEL_{level}", **fields)
    profile_named(profile).score(result)
    assert sum(line.possible for line in result.points) == pytest.approx(100, abs=0.02)
    return result.score


def test_points_are_mostly_for_being_correct():
    assert score("CORRECT", tests={"passed": 4}) == 100
    assert score("CORRECT", lint={}, findings=[{"rule": "a"}], diff={"similarity": 0}) == 95
    assert score("PARTIALLY_CORRECT", tests={"passed": 3, "failed": 1, "skipped": 9}) == 15
    assert score("COMPILATION_ERROR", lint={}, diff={"similarity": 1}) == 0


def test_no_weights_let_a_wrong_solution_beat_a_right_one(tmp_path):
    path = tmp_path / "weights.toml"
    path.write_text("[weights]\ncorrect = 1\ncases = 50\nsolution-diff = 900\nsolution_lint = 50")
    findings = [{"rule": str(number)} for number in range(50)]
    ugly = score("CORRECT", str(path), lint={}, findings=findings, diff={"similarity": 0})
    for measured in {}, {"lint": {}, "diff": {"similarity": 1}}:
        assert score("RUNTIME_ERROR", str(path), tests={"passed": 9}, **measured) < ugly

    path.write_text("[weights]\ncorrect = 0")
    with pytest.raises(InputError, match="correct is 0"):
        profile_named(str(path))
