import pytest

from assay_languages.stopwatch import UntimedError
from support.stopwatches import KIB, reader

SHAPES = """package shapes

import "runtime/debug"

var last []int64

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return 1 + depth(n-1)
}

func f(shape string, n int) (total int) {
	switch shape {
	case "slice":
		return len(make([]int64, n))
	case "stack":
		return depth(n)
	case "garbage":
		for ; total < n; total++ {
			last = make([]int64, 10)
		}
	case "uncollected":
		debug.SetGCPercent(-1)
		return f("garbage", n)
	default:
		panic(shape)
	}
	return total
}
"""


@pytest.fixture
async def driver(judge):
    return await judge.driver("go")


async def test_weighing_counts_what_is_held_and_not_garbage(driver):
    n = 100_000
    async with reader(driver, "s.go", SHAPES, warm_up=[["stack", n]], weighing=True) as read:

        async def weight(shape):
            reading = await read(shape, n)
            assert reading.value == str(n)
            return reading.peak_bytes

        assert await weight("slice") == pytest.approx(8 * n, rel=0.15)
        assert await weight("stack") > 16 * n
        assert await weight("garbage") < 32 * KIB
        assert await weight("uncollected") == pytest.approx(80 * n, rel=0.15)
        with pytest.raises(UntimedError, match="failed with panic: odd"):
            await read("odd", n)


async def test_a_timed_call_gives_its_value_though_warming_up_panicked(driver):
    code = "func f(items []float64) { items[0] = items[1] }"
    async with reader(driver, "s.go", code, warm_up=[[[]]]) as read:
        assert (await read([1, float("inf")])).value == "[Infinity, Infinity]"


async def test_a_solution_that_does_not_compile_is_not_timed(driver):
    with pytest.raises(UntimedError, match="does not compile"):
        async with reader(driver, "s.go", "func f() int {}"):
            pass
