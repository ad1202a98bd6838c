import json

import pytest

from assay_languages.stopwatch import UntimedError
from support.stopwatches import KIB, reader

SHAPES = """class S {
    static int[] cache;
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
    static int f(String shape, int n) {
        int total = 0;
        switch (shape) {
            case "array" -> total = new int[n].length;
            case "cache" -> total = (cache = cache == null ? new int[n] : cache).length;
            case "direct" -> total = java.nio.ByteBuffer.allocateDirect(4 * n).capacity() / 4;
            case "stack" -> total = depth(n);
            case "garbage" -> { while (total < n) total += new int[100].length / 100; }
            case "list" -> {
                Object[] list = null;
                for (; total < n; total++) list = new Object[] {list};
            }
            default -> throw new IllegalStateException(shape);
        }
        return total;
    }
}"""


@pytest.fixture
async def driver(judge):
    return await judge.driver("java")


async def test_weighing_counts_what_is_held_and_not_garbage(driver):
    n = 100_000
    async with reader(driver, "S.java", SHAPES, weighing=True) as read:

        async def weight(shape):
            reading = await read(shape, n)
            assert reading.value == str(n)
            return reading.peak_bytes

        for shape, each in {"array": 4, "cache": 4, "direct": 4, "list": 24}.items():
            assert await weight(shape) == pytest.approx(each * n, rel=0.15), shape
        assert await weight("stack") > 16 * n
        assert await weight("garbage") < 32 * KIB
        with pytest.raises(UntimedError, match=r"with java\.lang\.IllegalStateException: odd"):
            await read("odd", n)


async def test_a_timed_call_gives_its_value_whatever_warming_up_printed_or_threw(driver):
    code = """class S { void f(Object[] items) {
        System.out.println("x".repeat(10_000));
        items[0] = items[1];
    } }"""
    items = [0, {'a\n"é': [-1, 2**40, 2**70, 1e-3, float("inf"), True, None, [], {}]}]
    async with reader(driver, "S.java", code, warm_up=[[[1, 2]], [[]]]) as read:
        assert json.loads((await read(items)).value) == [items[1]] * 2


async def test_a_solution_that_does_not_compile_is_not_timed(driver):
    with pytest.raises(UntimedError, match="does not compile"):
        async with reader(driver, "S.java", "class S { int f() {} }"):
            pass
