"""Each mutant is marked in its source as «original»«replacement»."""

import re
from contextlib import asynccontextmanager

import pytest

from assay_languages.errors import WorkerError
from assay_languages.execution import InstrumentedSource
from assay_languages.go.driver import open_driver
from assay_languages.limits import with_defaults
from assay_languages.mutants import Fate, Mutant, MutantSet, Trial
from support.tasks import make_task

PASSED, FAILED, RAN_AWAY = Fate.PASSED, Fate.FAILED, Fate.RAN_AWAY
MARK = re.compile("«(.*?)»«(.*?)»".encode(), re.DOTALL)


@pytest.fixture(scope="module")
async def mutated(site):
    async with open_driver(site) as driver:

        @asynccontextmanager
        async def mutated(marked, files=(), **fields):
            source, mutants = f"package p\n{marked}".encode(), []
            while mark := MARK.search(source):
                mutants.append(Mutant(range(mark.start(), mark.start() + len(mark[1])), mark[2]))
                source = source[: mark.start()] + mark[1] + source[mark.end() :]
            plain = source.replace(b"_assayStep();", b"")
            task = make_task("go", {"p.go": plain, **dict(files)}, **fields)
            project = await driver.prepare(task, InstrumentedSource(plain, 0))
            try:
                yield await project.build_mutants(MutantSet(source, mutants))
            finally:
                project.close()

        yield mutated


async def results(build, answer, tests=("TestIt",), imports="", package="p"):
    """Of a control, and then of each mutant that compiles."""
    lines = "".join(f'; import "{path}"' for path in ["testing", *imports.split()])
    async with build.trials_of(f"package {package}{lines}\n{answer}", with_defaults()) as trials:
        numbers = [None, *sorted(build.compiled)]
        return await trials.run([Trial(number, tests, 1_000_000, 5) for number in numbers])


async def fates(*arguments, **options):
    control, *mutants = await results(*arguments, **options)
    assert control.fate is PASSED
    return [each.fate for each in mutants]


def expecting(condition):
    return f"func TestIt(t *testing.T) {{ if !({condition}) {{ t.Fail() }} }}"


def builds(build):
    return len({each.folder for each in build.variants.by_mutant.values()})


async def test_each_mutant_is_compiled_by_itself(mutated):
    source = """import "strings"
    func F(s string, n int) (string, uint8) {
        unused := 1
        «n += unused»«»
        «s = strings.ToUpper(s)»«»
        n = n / «1»«0»
        n = n «+»«-» 1
        if n > 0 { return s «+»«-» "!", «255»«256» }
        «panic(n)»«»
    }
    const size = «2»«3»
    const free = «2»«3»"""
    async with mutated(source, {"other.go": "package p; var _ [2]int = [size]int{}"}) as build:
        assert build.compiled == {3, 8}


async def test_a_mutant_is_judged_by_the_language_version(mutated):
    source = "func F(a int) int { return «a»«min(a, 1)» + «1»«2» }"
    async with mutated(source, {"go.mod": "module p\ngo 1.16\n"}) as build:
        assert build.compiled == {1}
        assert await fates(build, expecting("F(1) == 2")) == [FAILED]


async def test_one_build_holds_mutants_of_every_kind_of_function(mutated):
    source = """
    type Box[T ~int] struct{ v T }
    func (b *Box[T]) Twice(_ bool, more ...T) T { x := b.v «*»«+» 2; return x }
    func (Box[T]) One(int) int { return «1»«0» }
    func Rescue(n *int) { if r := recover(); r «!=»«==» nil { *n = «7»«8» } }
    func Caught() (n int) { «defer Rescue(&n)»«»; panic(0) }
    func Swallow() { r := «recover()»«any(nil)»; _ = r }
    func Quiet() (ok bool) { defer Swallow(); ok = true; panic(0) }
    func Pairs() (n int) {
    outer:
        for i := «0»«1»; i «<»«<=» 3; i«++»«+=2» {
            for { const step = «1»«2»; n += step; «continue»«break» outer }
        }
        return
    }
    func Pick(n int) int {
        switch { case n «>»«<» 0: n++; «fallthrough»«»; case false: n++; «break»«n++» }
        switch n { case «3»«4»: return n }
        return 0
    }
    var ready int
    func init() { ready = «1»«2» }
    var table = map[string][]float64{"a": {«1»«2», 2}}
    var sum, half = ready «+»«-» 1, func(n int) int { return n «/»«*» 2 }
    var doubled = half(4) «*»«+» 3
    """
    checks = """(&Box[int]{3}).Twice(true) == 6 && Box[int]{}.One(0) == 1 && Caught() == 7 &&
        Quiet() && Pairs() == 3 && Pick(1) == 3 && ready == 1 && table["a"][0] == 1 &&
        sum == 1 && doubled == 6"""
    async with mutated(source) as build:
        assert await fates(build, expecting(checks)) == [FAILED] * source.count("»«")
        assert await fates(build, expecting("true")) == [PASSED] * source.count("»«")
        assert builds(build) == 2  # Only `sum` needs its own.


async def test_what_no_switch_can_do_is_built_apart(mutated):
    source = """
    const Limit = «2»«3»
    const Spare = «2»«3»
    const Size = «2»«3»
    var Ratio = «2.0»«2»
    func Shadow() (n int) { defer func() { n++ }(); m, n := «1»«2», 5; n += m - m; return }
    func Jump() (n int) { goto loop; loop: for ; n < 4; n«++»«+=3» {}; return n «+»«-» 1 }
    """
    answer = "var _ [2]int = [Size]int{}\n" + expecting(
        "Limit == 2 && any(Ratio) == 2.0 && Shadow() == 6 && Jump() == 5"
    )
    async with mutated(source) as build:
        assert await fates(build, answer) == [FAILED, PASSED, FAILED, FAILED, PASSED] + [FAILED] * 2


async def test_the_source_may_be_in_another_package(mutated):
    source = "const C = «1»«2»; func F() int { return «1»«2» + «0»«0*1» }"
    files = {"go.mod": "module p\ngo 1.22\n"}
    async with mutated(source, files, test_path="q/q_test.go") as build:
        answer = expecting("p.C == p.F()")
        assert await fates(build, answer, imports="p", package="q") == [FAILED, FAILED, PASSED]


async def test_running_away_cannot_be_caught(mutated):
    source = """
    func Loop() { _assayStep(); for i := 0; «i < 3»«true»; i++ { _assayStep(); } }
    func Down(n int) int { if «n == 0»«false» { return 0 }; return Down(n-1) + 1 }
    func Grow() { for s := "x"; «len(s) < 4»«true»; s += s {} }
    """
    answer = "func TestIt(t *testing.T) { defer func() { recover() }(); Loop(); Down(3); Grow() }"
    async with mutated(source) as build:
        control, *mutants = await results(build, answer)
    assert (control.fate, control.steps) == (PASSED, 4)
    assert [each.fate for each in mutants] == [RAN_AWAY] * 3
    assert mutants[0].test == "TestIt"


@pytest.mark.parametrize(
    "use", ["Down(1_000_000) > 0", "len(bytes.Repeat([]byte{1}, 150<<20)) > 0"]
)
async def test_tests_that_need_much_room_get_it(mutated, use):
    source = "func Down(n int) int { if n «==»«<=» 0 { return 0 }; return Down(n-1) + 1 }"
    async with mutated(source) as build:
        answer = "var _ bytes.Buffer\n" + expecting(use)
        assert await fates(build, answer, imports="bytes") == [PASSED]


@pytest.fixture(scope="module")
async def one(mutated):
    async with mutated("func One() int {\nreturn «1»«2»\n}") as build:
        yield build


SUBTESTS = """
func TestIt(t *testing.T) {
    t.Run("weak", func(t *testing.T) { One() })
    t.Run("broken", func(t *testing.T) { t.Fail() })
    t.Run("a strong/one", func(t *testing.T) { t.Parallel(); if One() != 1 { t.Fail(); for {} } })
}
func TestBroken(t *testing.T) { t.Fail(); t.Run("weak", func(t *testing.T) { One() }) }
func TestParent(t *testing.T) { t.Run("weak", func(t *testing.T) {}); if One() != 1 { t.Fail() } }
func TestNamed(t *testing.T) {
    t.Run("broken", func(t *testing.T) { t.Fail() })
    t.Run(fmt.Sprint("weak", One()), func(t *testing.T) {})
    t.Run(fmt.Sprint("strong", One()), func(t *testing.T) { if One() != 1 { t.Fail() } })
}
func TestOnlyNamed(t *testing.T) { t.Run(fmt.Sprint(One()), func(t *testing.T) {}) }
func TestCrash(t *testing.T) { if One() != 1 { go panic(0); select {} } }
func TestExit(t *testing.T) { if One() != 1 { log.Fatal() } }
func ExampleOne() {
    fmt.Println(One())
    // Output: 1
}
"""


@pytest.mark.parametrize(
    ("tests", "fate", "stopped_at"),
    [
        (["TestIt/weak"], PASSED, ""),
        (["TestIt/weak", "TestIt/a_strong/one"], FAILED, "TestIt/a_strong/one"),
        (["TestBroken/weak"], PASSED, ""),
        (["TestParent/weak"], FAILED, "TestParent"),
        (["TestNamed/weak1", "TestNamed/strong1"], FAILED, "TestNamed/strong2"),
        (["TestOnlyNamed/1"], PASSED, ""),
        (["TestCrash"], FAILED, ""),
        (["TestExit"], FAILED, "TestExit"),
        (["ExampleOne"], FAILED, "ExampleOne"),
    ],
)
async def test_only_the_chosen_tests_decide(one, tests, fate, stopped_at):
    control, mutant = await results(one, SUBTESTS, tests, imports="fmt log")
    assert (control.fate, mutant.fate, mutant.test) == (PASSED, fate, stopped_at)


async def test_each_trial_starts_afresh(one):
    answer = """var runs int
    func TestIt(t *testing.T) {
        if runs++; runs > 1 || os.Mkdir("mark", 0o700) != nil { t.Fail() }
    }"""
    assert await fates(one, answer, imports="os") == [PASSED]


async def test_a_mutant_keeps_its_line_numbers(mutated):
    source = """import "runtime"
    func Line(n int) int {
        _, _, line, _ := runtime.Caller(«0»«0*1»)
        if n «>»«>=» 0 { _, _, line, _ = runtime.Caller(«0»«0*1») }
        return line
    }"""
    async with mutated(source) as build:
        assert await fates(build, expecting("Line(-1) == 4 && Line(1) == 5")) == [PASSED] * 3


@pytest.mark.parametrize("value", ["", "= 7"])
async def test_an_answer_cannot_link_to_the_switch(one, value):
    answer = f"""import _ "unsafe"
//go:linkname chosen internal/testlog.Mutant
var chosen int {value}
{expecting("chosen == 0")}"""
    with pytest.raises(WorkerError, match="may not name the test runner"):
        await results(one, answer)


async def test_subtests_of_one_name_are_tried_together(mutated):
    answer = """func TestIt(t *testing.T) {
        t.Run("same", func(t *testing.T) {})
        t.Run("same", func(t *testing.T) { if f() != 1 { t.Fail() } })
    }"""
    code = f'package p; import "testing"\n{answer}'
    async with (
        mutated("func f() int { return «1»«2» }") as build,
        build.trials_of(code, with_defaults()) as trials,
    ):
        await trials.run([Trial(None, ("TestIt/same", "TestIt/same#01"), 1000, 5)])
        [result] = await trials.run([Trial(0, ("TestIt/same",), 1000, 5)])
    assert result.fate is FAILED
