import pytest

from assay_analyzers.prepared import analyze
from assay_proto.v1 import analyzer_pb2 as pb
from assay_proto.v1.task_pb2 import (
    BOUND_CONSTANT,
    BOUND_LINEAR,
    BOUND_QUADRATIC,
    TASK_KIND_WRITE_CODE,
    Requirements,
    Task,
    Thresholds,
)
from support.tasks import make_task

PAIRS = """\
def count_pairs(numbers):
    total = 0
    for first in numbers:
        for second in numbers:
            total += first < second
    return total
"""
STATIC = {"readability", "maintainability", "complexity"}


def unchecked(**requirements):
    return Task(
        kind=TASK_KIND_WRITE_CODE,
        language="python",
        source_path="solution.py",
        requirements=Requirements(**requirements) if requirements else None,
    )


async def analyzed(judge, task, code, **request):
    return await analyze(await judge.prepare(task), pb.AnalyzeRequest(code=code, **request))


def measured(result):
    return {field.name for field, _ in result.ListFields()}


async def test_a_task_with_no_checks_is_read_and_not_run(judge):
    result = await analyzed(judge, unchecked(), PAIRS)
    assert measured(result) == {"lint", *STATIC}
    assert result.complexity.time == BOUND_QUADRATIC


@pytest.mark.parametrize("name", sorted(STATIC))
async def test_only_what_is_asked_for_is_measured(judge, name):
    measure = pb.Measure.Value(f"MEASURE_{name.upper()}")
    assert measured(await analyzed(judge, unchecked(), PAIRS, measures=[measure])) == {name}


async def test_a_test_file_gets_no_big_o(judge):
    task = make_task("python", {"calc.py": "def twice(n):\n    return 2 * n\n"})
    code = "from calc import twice\n\n\ndef test_twice():\n    assert twice(2) == 4\n"
    assert STATIC & measured(await analyzed(judge, task, code)) == STATIC - {"complexity"}


async def test_thresholds_reach_the_checklist(judge):
    usual = await analyzed(judge, unchecked(), PAIRS)
    lax = await analyzed(judge, unchecked(), PAIRS, thresholds=Thresholds(loop_nesting=2))
    assert not usual.readability.rules.loop_nesting
    assert lax.readability.rules.loop_nesting


async def test_without_workloads_the_static_bound_judges_time_and_space(judge):
    task = unchecked(time=BOUND_LINEAR, space=BOUND_CONSTANT)
    result = await analyzed(judge, task, PAIRS, measures=[pb.MEASURE_DIFF])
    assert (result.requirements.time, result.requirements.space) == (False, True)
    [unmet] = result.unmet_requirements
    assert unmet.message.startswith("its time is quadratic, not linear: ")
    assert not result.HasField("complexity")


@pytest.mark.parametrize("code", ["", "# nothing yet\n", "def broken(:\n"])
async def test_a_file_without_working_code_obeys_nothing(judge, code):
    task = unchecked(time=BOUND_LINEAR, max_line_length=80)
    result = await analyzed(judge, task, code, measures=[pb.MEASURE_DIFF])
    met = {field.name: value for field, value in result.requirements.ListFields()}
    assert met == {"time": False, "max_line_length": False}
    assert {unmet.rule for unmet in result.unmet_requirements} == set(met)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        pytest.param("def broken(:\n", "does not parse", id="broken"),
        pytest.param("x = a < b\n" * 4000, "too costly to parse", id="costly"),
        pytest.param("x = a" + " + a" * 600, "too deeply nested", id="deep"),
    ],
)
async def test_a_missing_measure_has_a_reason(judge, code, reason):
    result = await analyzed(judge, unchecked(), code, measures=[pb.MEASURE_MAINTAINABILITY])
    assert not result.HasField("maintainability")
    assert reason in result.quality_reason
