"""Answers that are judged together share binaries, and must not be able to tell."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from assay_languages.go.workers import Worker
from support.judge import outcomes, status

COUNTER = {"count.go": "package school; var count int"}
INNOCENT = """
    var scores = []struct{ score int }{{50}, {%d}}
    func Test%d(t *testing.T) { if count++; count != 1 || len(scores) != 2 { t.Fail() } }
"""


@pytest.fixture
def links(monkeypatch):
    """Each call of the real linker."""
    calls, call = [], Worker.call

    async def counting(self, tool, *arguments):
        calls.extend([arguments] * (tool == "link"))
        return await call(self, tool, *arguments)

    monkeypatch.setattr(Worker, "call", counting)
    return calls


async def among_innocents(go, *others):
    await go("", files=COUNTER)
    innocents = [go(INNOCENT % (n, n), files=COUNTER) for n in range(4)]
    results = await asyncio.gather(*others, *innocents, return_exceptions=True)
    for n, result in enumerate(results[len(others) :]):
        assert outcomes(result) == {f"Test{n}": "passed"}
    return results[: len(others)]


async def test_plain_answers_share_one_link_and_no_state(go, links):
    await among_innocents(go)
    assert len(links) == 1


async def test_a_batch_waits_for_more_while_every_worker_is_busy(go, judge, site, links):
    await go("", files=COUNTER)
    driver = await judge.driver("go")
    async with AsyncExitStack() as busy:
        for _ in range(site.jobs - 1):
            await busy.enter_async_context(driver.pool.take())
        first = asyncio.create_task(go(INNOCENT % (0, 0), files=COUNTER))
        while driver.pool.spare:
            await asyncio.sleep(0)
        async with driver.pool.take():  # It comes when the first has been compiled.
            await asyncio.sleep(0.01)
            second = asyncio.create_task(go(INNOCENT % (1, 1), files=COUNTER))
            await asyncio.sleep(0.01)
        results = await asyncio.gather(first, second)
    assert (list(map(status, results)), len(links)) == (["passed", "passed"], 1)


async def test_a_compile_error_does_not_cost_a_worker(go, monkeypatch):
    await go("", files=COUNTER)
    monkeypatch.delattr(Worker, "close")
    assert status(await go("\nvar _ = missing", files=COUNTER)) == "compile_error"


@pytest.mark.parametrize(
    ("code", "imports", "expected"),
    [
        ('func init() { panic("spoilt") }', "", "runtime_error"),
        ("var _ = Grade(-1)", "", "runtime_error"),
        ("var m = map[any]int{[]int{}: 1}", "", "runtime_error"),
        ("var big [1 << 20]*int; func TestB(t *testing.T) { big[1] = nil }", "", "passed"),
        ("func TestMain(m *testing.M) {}", "", "no_tests"),
        ("var _ unsafe.Pointer", "unsafe", "passed"),
        ("var _ os.File", "os", "passed"),
        ("func f(v reflect.Value) { v.UnsafePointer() }", "reflect", "passed"),
    ],
)
async def test_an_answer_that_could_see_or_touch_others_is_alone(
    go, links, code, imports, expected
):
    answer = go(f"\n{code}; func TestA(t *testing.T) {{}}", imports, files=COUNTER)
    [result] = await among_innocents(go, answer)
    assert (status(result), len(links)) == (expected, 2)


async def test_an_answer_that_asks_for_its_import_path_gets_the_real_one(go):
    code = "\ntype a int; func TestA(t *testing.T) { t.Skip(reflect.TypeOf(a(0)).PkgPath()) }"
    assert (await go(code, "reflect")).tests.results[0].message == "school"


async def test_a_failed_link_harms_only_its_cause(go, monkeypatch):
    call = Worker.call

    async def spoiling(self, tool, *arguments):
        main = arguments[1].with_name("main.go")
        if tool == "link" and "TestCursed" in main.read_text():
            arguments = ("-E=missing", *arguments)
        return await call(self, tool, *arguments)

    monkeypatch.setattr(Worker, "call", spoiling)
    [result] = await among_innocents(go, go("\nfunc TestCursed(t *testing.T) {}", files=COUNTER))
    assert status(result) == "compile_error"
    assert "missing" in result.reason


async def test_cancelling_one_answer_during_its_link_harms_no_other(go, site, links):
    await go("", files=COUNTER)
    folders = set(site.builds.iterdir())
    doomed = asyncio.create_task(go("\nfunc TestA(t *testing.T) { for {} }", files=COUNTER))

    async def cancel_when_linking():
        while not links:
            await asyncio.sleep(0.001)
        doomed.cancel()

    await among_innocents(go, doomed, cancel_when_linking())
    assert doomed.cancelled()
    assert set(site.builds.iterdir()) == folders


async def test_a_generic_types_name_has_the_real_import_path(go):
    code = """
        type Box[T any] struct{}
        type Item struct{}
        func TestName(t *testing.T) {
            if name := fmt.Sprintf("%T", Box[Item]{}); name != "school.Box[school.Item]" {
                t.Error(name)
            }
        }
    """
    result = await go(code, imports="fmt")
    assert (status(result), result.reason) == ("passed", "")
