import pytest

from assay.building.vetting import judge_references
from assay_proto.v1.result_pb2 import Consumption, Efficiency, RequirementsMet, Result
from assay_proto.v1.task_pb2 import BOUND_LINEAR, BOUND_QUADRATIC, Requirements, Task


def measured(seconds=(1, 1), size=(4096, 4096), index=100, **met):
    time, space = (
        Consumption(best_reference=best, worst_reference=worst, index=index, growth=BOUND_QUADRATIC)
        for best, worst in (seconds, size)
    )
    return Result(
        efficiency=Efficiency(time=time, space=space), requirements=RequirementsMet(**met)
    )


def faults(*results, **requirements):
    task = Task(requirements=Requirements(**requirements))
    return judge_references(task, list(results), "solution").faults


@pytest.mark.parametrize("gap", [{"seconds": (1, 1.51)}, {"size": (100_000, 151_000)}])
def test_either_resource_may_differ(gap):
    assert faults(measured(**gap), measured(**gap)) == []


def test_just_half_as_much_again_is_too_little():
    assert faults(measured(seconds=(1, 2)), measured(seconds=(0.002, 0.003))) == [
        "neither time nor memory differs measurably by more than 50%: "
        "time from 2.000 to 3.000 ms, memory from 4 to 4 KiB"
    ]


def test_a_gap_within_the_noise_does_not_count():
    assert faults(measured(size=(0, 100), index=None))


def test_one_solution_must_meet_all_the_requirements():
    quick, lean = (measured((1, 9), time=time, space=not time) for time in (True, False))
    assert faults(quick, lean, time=BOUND_LINEAR) == []
    (fault,) = faults(quick, lean, time=BOUND_LINEAR, space=BOUND_LINEAR)
    assert "within linear time and linear space: solution 1 has quadratic time and" in fault


def test_a_solution_must_get_through_the_workloads():
    stopped = measured((1, 9))
    stopped.efficiency.reason = "a wrong value at size 64"
    assert faults(measured((1, 9)), stopped) == [
        "solution 2 was not measured in full: a wrong value at size 64"
    ]
