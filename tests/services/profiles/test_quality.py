import pytest

from assay.profiles import profile_named
from assay_proto.v1.result_pb2 import Result

RIGHT = {"status": "STATUS_PASSED", "level": "LEVEL_CORRECT"}
WRONG = {"status": "STATUS_FAILED", "level": "LEVEL_INCORRECT"}


def scored(profile, **fields):
    result = Result(**fields)
    profile_named(profile).score(result)
    assert sum(line.possible for line in result.points) == pytest.approx(100, abs=0.05)
    return result


def test_the_checklist_gives_the_grade_and_the_place_of_each_breach():
    breach = {"rule": "comments", "line": 3, "message": "f has none"}
    rules = {"line_length": True, "formatting": True}
    result = scored("checklist", **WRONG, readability={"rules": rules, "breaches": [breach]})
    assert result.score == 20
    assert {line.name: line.reason for line in result.points}["comments"] == "line 3: f has none"
    assert scored("checklist", status="STATUS_NO_CODE").score == 0


@pytest.mark.parametrize(
    ("fields", "score"),
    [
        (RIGHT, 100),
        (RIGHT | {"maintainability": {"index": 40}}, 80),
        (WRONG | {"maintainability": {"index": 100}, "requirements": {"comments": True}}, 0),
        (RIGHT | {"requirements": {"function_names": True, "variable_names": False}}, 0),
        (RIGHT | {"requirements": {"comments": False, "function_count": True}}, 60),
        (RIGHT | {"requirements": {"loops": True}}, 100),
        (RIGHT | {"requirements": {"space": True}, "efficiency": {"space": {"index": 70}}}, 70),
    ],
)
def test_race_scores_the_parts_that_a_response_feeds(fields, score):
    assert scored("race", **fields).score == score


def test_the_default_counts_requirements_and_efficiency_of_a_right_solution():
    unmet = [{"rule": "loops", "message": "it has none"}]
    half = {"requirements": {"loops": False, "comments": True}, "unmet_requirements": unmet}
    result = scored("assay", **RIGHT, **half)
    assert (result.score, result.points[-1].reason) == (90.62, "it breaks loops: it has none")
    assert scored("assay", **WRONG, **half).score == 0

    def timed(**time):
        return scored("assay", **RIGHT, efficiency={"time": time}).score

    assert timed(used=1, ratio=2, log_index=100) == timed(used=1, ratio=1.5) == 100
    assert timed(used=1, ratio=2, index=99, log_index=50) == timed(used=1, ratio=3) == 93.33
    assert timed(best_reference=1) == 86.67


def test_smells_and_security_findings_cost_nothing():
    findings = {"smells": [{"rule": "a"}], "security": [{"rule": "b"}]}
    assert scored("assay", **RIGHT, maintainability=findings).score == 100
