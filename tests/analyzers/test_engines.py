"""The stock engine is the warm one's oracle."""

import asyncio
from pathlib import Path

import pytest

from assay.inputs import read_tasks
from assay_analyzers.prepared import analyze
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.task_pb2 import (
    ENGINE_STOCK,
    ENGINE_WARM,
    TASK_KIND_WRITE_CODE,
    Case,
    Cases,
    Task,
)
from support.judge import outcomes, status

EXAMPLES = Path(__file__).parents[2] / "examples" / "tasks.jsonl"
TASKS = {task.language: task for _, task in read_tasks(EXAMPLES)}

# In each, one test passes, one fails, one is skipped, and the last one raises.
MIXED = {
    "python": """
import pytest
from shipping import shipping_cost

def test_light(): assert shipping_cost(1, False) == 400
def test_wrong(): assert shipping_cost(1001, False) == 1
def test_later(): pytest.skip()
def test_raises(): shipping_cost(0, False)
""",
    "java": """
package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class ShippingTest {
    @Test void light() { assertEquals(400, Shipping.cost(1, false)); }
    @Test void wrong() { assertEquals(1, Shipping.cost(1001, false)); }
    @Test @Disabled void later() {}
    @Test void raises() { Shipping.cost(0, false); }
}
""",
    "go": """
package shop
import "testing"

func TestLight(t *testing.T) { if shippingCost(1, false) != 400 { t.Fail() } }
func TestWrong(t *testing.T) { if shippingCost(1001, false) != 1 { t.Fail() } }
func TestLater(t *testing.T) { t.Skip() }
func TestRaises(t *testing.T) { shippingCost(0, false) }
""",
}


async def under(judge, engine, task, code):
    chosen = Task(engine=engine)
    chosen.MergeFrom(task)
    request = AnalyzeRequest(code=code, measures=[MEASURE_RUN])
    return await analyze(await judge.prepare(chosen), request)


@pytest.mark.parametrize("language", MIXED)
async def test_both_engines_tell_the_same_of_each_test(judge, language):
    task, code = TASKS[language], MIXED[language]
    warm, stock = await asyncio.gather(
        under(judge, ENGINE_WARM, task, code), under(judge, ENGINE_STOCK, task, code)
    )
    assert (warm.engine, stock.engine) == (ENGINE_WARM, ENGINE_STOCK)
    assert status(warm) == status(stock) == "runtime_error"
    assert outcomes(warm) == outcomes(stock)
    assert sorted(outcomes(stock).values()) == ["errored", "failed", "passed", "skipped"]
    assert not warm.coverage.HasField("native")


@pytest.mark.parametrize("language", MIXED)
async def test_both_engines_miss_the_same_lines(judge, language):
    task = TASKS[language]
    code = "\n".join(line for line in MIXED[language].split("\n") if "aises" not in line)
    warm, stock = await asyncio.gather(
        under(judge, ENGINE_WARM, task, code), under(judge, ENGINE_STOCK, task, code)
    )
    assert status(warm) == status(stock) == "failed"
    assert len(warm.coverage.uncovered_lines) == 2
    assert set(warm.coverage.uncovered_lines) <= set(stock.coverage.uncovered_lines)
    assert not set(warm.coverage.uncovered_lines) & set(stock.coverage.native.covered_lines)


async def test_cases_run_warm_whatever_is_asked(judge):
    task = Task(
        kind=TASK_KIND_WRITE_CODE,
        language="python",
        source_path="solution.py",
        entry_point="twice",
        calls=Cases(cases=[Case(input="[2]", expected="4")]),
    )
    result = await under(judge, ENGINE_STOCK, task, "def twice(n): return 2 * n")
    assert (status(result), result.engine) == ("passed", ENGINE_WARM)
    assert result.engine_reason == "the task has no test files"
