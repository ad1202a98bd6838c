import pytest

from assay.building.vetting import judge_references
from assay_proto.v1.result_pb2 import Consumption, Efficiency, Finding, Result


def measured(seconds=(1, 1), size=(4096, 4096), **unmet):
    time, space = (
        Consumption(used=best, best_reference=best, worst_reference=worst)
        for best, worst in (seconds, size)
    )
    findings = [Finding(rule=key, message=message) for key, message in unmet.items()]
    return Result(efficiency=Efficiency(time=time, space=space), unmet_requirements=findings)


def faults(*results):
    return judge_references(list(results), "solution").faults


@pytest.mark.parametrize("gap", [{"seconds": (1, 1.51)}, {"size": (100_000, 151_000)}])
def test_either_resource_may_differ(gap):
    assert faults(measured(**gap), measured(**gap)) == []


def test_the_gap_must_be_over_half_every_time():
    (fault,) = faults(measured(seconds=(1, 2)), measured(seconds=(0.5, 0.75)))
    assert "50%: time from 500.00 to 750.00 ms, memory from 4 to 4 KiB" in fault


def test_a_gap_within_the_noise_does_not_count():
    (fault,) = faults(measured(seconds=(1e-6, 9e-6), size=(0, 100)))
    assert fault.startswith("neither time nor memory differs")


def test_one_solution_must_meet_all_the_bounds():
    quick, lean = measured((1, 9), space="too large"), measured((1, 9), time="too slow")
    assert faults(quick, measured((1, 9), loops="it has a while")) == []
    assert faults(quick, lean) == [
        "no solution meets the requirements: for solution 1, too large; for solution 2, too slow"
    ]


def test_a_solution_must_get_through_the_workloads():
    stopped = Result(efficiency=Efficiency(reason="the solution was too slow at size 64"))
    assert faults(measured((1, 9)), stopped) == ["solution 2 was too slow at size 64"]
