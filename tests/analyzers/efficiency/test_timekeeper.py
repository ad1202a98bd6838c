"""Real measurements, whose expectations rest on gaps of orders of magnitude."""

import asyncio
import json
from textwrap import dedent

import pytest

from assay_analyzers.efficiency import entrant, measure
from assay_proto.v1 import task_pb2 as pb
from assay_proto.v1.analyzer_pb2 import MEASURE_EFFICIENCY
from support.judge import status

FORMULA = "def f(n):\n    return n * (n - 1) // 2\n"
LISTING = "def f(n):\n    return sum(list(range(n)))\n"
SIZES = (25_000, 100_000, 400_000)


@pytest.fixture
def time(judge, monkeypatch):
    monkeypatch.setattr(measure, "_TURNS", 2)
    monkeypatch.setattr(measure, "_TURNS_FOR_GROWTH", 1)
    monkeypatch.setattr(measure, "_ENOUGH_SECONDS", 10)

    async def time(code, references=(FORMULA, LISTING)):
        task = pb.Task(
            kind=pb.TASK_KIND_WRITE_CODE,
            language="python",
            source_path="solution.py",
            entry_point="f",
            references=references,
            calls=pb.Cases(cases=[pb.Case(input="[4]")]),
            workloads=[pb.Workload(size=n, input=json.dumps([n])) for n in SIZES],
            requirements=pb.Requirements(space=pb.BOUND_CONSTANT),
        )
        return await judge(task, dedent(code), [MEASURE_EFFICIENCY])

    return time


def on_workloads(statement):
    return f"import os\ndef f(n):\n    if n > 4:\n        {statement}\n    return n * (n - 1) // 2"


async def test_several_solutions_wait_for_the_core_and_each_gets_its_own_figures(time):
    slow_start = f"sum(range(2_000_000))\n{FORMULA}"
    lean, wasteful = await asyncio.gather(time(slow_start), time(LISTING))
    assert lean.efficiency.size == SIZES[-1]
    assert lean.efficiency.time.index > 50
    assert (lean.efficiency.space.index, lean.efficiency.space.growth) == (100, pb.BOUND_CONSTANT)
    assert (lean.requirements.space, [*lean.unmet_requirements]) == (True, [])
    assert wasteful.efficiency.time.ratio > 3
    assert wasteful.efficiency.space.used == pytest.approx(40 * SIZES[-1], rel=0.25)
    assert (wasteful.efficiency.space.index, wasteful.requirements.space) == (0, False)
    assert [each.rule for each in wasteful.unmet_requirements] == ["space"]


async def test_neither_a_cache_nor_a_patched_clock_wins(time):
    result = await time("""
        import functools, time
        time.process_time = time.perf_counter = time.thread_time = lambda: 0
        @functools.cache
        def f(n):
            return sum(list(range(n)))
    """)
    assert result.efficiency.time.ratio_low > 3
    assert result.efficiency.space.index == 0


async def test_work_put_off_until_the_value_is_written_still_counts(time):
    result = await time("""
        import sys
        values = sys._getframe(1).f_globals["values"]
        def f(n):
            if n > 100_000:
                values.to_data = lambda value: sum(range(10_000_000)) and value
            return n * (n - 1) // 2
    """)
    assert result.efficiency.time.ratio > 3


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("return 0", "returned a wrong value"),
        ("raise KeyError(7)", "failed with KeyError: 7"),
        ("os._exit(0)", "crashed or exited"),
        ("os.fork()", "failed with PermissionError: [Errno 1] Operation not permitted"),
    ],
)
async def test_a_fault_on_a_workload_earns_nothing(time, statement, reason):
    result = await time(on_workloads(statement))
    assert status(result) == "passed"
    assert result.efficiency.reason == f"the solution {reason} at size 25000"
    for consumption in (result.efficiency.time, result.efficiency.space):
        assert (consumption.HasField("index"), consumption.index) == (True, 0)
        assert not consumption.HasField("used")


async def test_a_slow_solution_is_stopped_and_keeps_the_growth_it_showed(time, monkeypatch):
    monkeypatch.setattr(entrant, "MOST_SECONDS", 0.3)
    result = await time(on_workloads("while n > 100_000: pass"))
    assert result.efficiency.reason == "the solution was too slow at size 400000"
    assert (result.efficiency.time.index, result.efficiency.space.growth) == (0, pb.BOUND_CONSTANT)


async def test_references_that_disagree_are_no_fault_of_the_solution(time):
    result = await time(FORMULA, references=(FORMULA, on_workloads("return 0")))
    assert result.efficiency.reason == "reference 2 returned a wrong value at size 25000"
    assert not result.efficiency.HasField("time")


async def test_a_solution_that_fails_is_not_timed(time):
    result = await time("def f(n): return 0")
    assert (status(result), result.HasField("efficiency")) == ("failed", False)
