import textwrap
from contextlib import closing
from unittest.mock import Mock

import pytest

from assay_analyzers.mutation.generate import generate
from assay_languages.execution import InstrumentedSource
from assay_languages.java import language
from assay_languages.java.driver import open_driver
from assay_languages.java.jvm import Jvm
from assay_languages.limits import MIB, with_defaults
from assay_languages.mutants import Fate, Mutant, MutantSet, Trial
from assay_proto.v1.result_pb2 import OUTCOME_PASSED
from assay_proto.v1.task_pb2 import Limits
from support.tasks import make_task

PASSED, FAILED, RAN_AWAY = Fate.PASSED, Fate.FAILED, Fate.RAN_AWAY
LIMITS = with_defaults(Limits(memory_bytes=256 * MIB))
# `@` stands for a step.
SUMS = """\
package shop;
public class Sums {
    public static final int MAX = 10;
    static final int[] TABLE = {7};
    static int calls;
    public static int twice(int n) {@ calls++; return n * 2; }
    public static int upTo(int n) {@ int sum = 0; while (n > 0) {@ sum += n--; } return sum; }
    public static int depth(int n) {@ return n == 0 ? 0 : 1 + depth(n - 1); }
    public static int clamp(int n) {@ return Math.min(n, MAX); }
    public static String pad(String s) {@ while (s.length() < 4) {@ s += s; } return s; }
}
"""
EDITS = {
    "plus": ("n * 2", "n + 2"),
    "broken": ("n * 2", "n * true"),
    "endless": ("sum += n--", "sum += n"),
    "bottomless": ("depth(n - 1)", "depth(n + 1)"),
    "greedy": ("s.length() < 4", "s.length() > 0"),
    "constant": ("MAX = 10", "MAX = 11"),
    "table": ("{7}", "{8}"),
    "exit": ("calls++", "System.exit(0)"),
    "stepless": ("calls++", "while (n > 0) {}"),
}
HEAD = (
    "package shop; import static org.junit.jupiter.api.Assertions.*; import java.util.stream.*; "
    "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; "
    "import org.junit.jupiter.params.provider.*; class SumsTest {"
)
HELPERS = {
    "src/main/java/shop/Cap.java": "package shop; class Cap { static final int TOP = Sums.MAX; }",
    "src/test/java/shop/Aid.java": "package shop; class Aid { static int max = Sums.MAX; }",
}
JUNIT_4 = """<project><dependencies><dependency><groupId>junit</groupId>
<artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>"""


class Mutated:
    def __init__(self, project, build):
        self.project, self.build = project, build

    async def results(self, members, *edits, tests=None, max_steps=10**6, cpu_seconds=20):
        """After a control, which must pass. Without `tests`, all that pass are run."""
        code = f"{HEAD}{textwrap.dedent(members)}}}"
        execution = await self.project.run(code, LIMITS)
        passed = [
            run.result.name for run in execution.tests if run.result.outcome == OUTCOME_PASSED
        ]
        assert passed, execution
        assert set(tests or ()) <= set(passed)
        numbers = [edit and list(EDITS).index(edit) for edit in edits]
        async with self.build.trials_of(code, LIMITS) as trials:
            (control,) = await trials.run([Trial(None, tests or passed, max_steps, 20)])
            assert control.fate == PASSED, control
            return await trials.run(
                [Trial(number, tests or passed, max_steps, cpu_seconds) for number in numbers]
            )

    async def fates(self, members, *edits, **options):
        return [result.fate for result in await self.results(members, *edits, **options)]


async def mutated(driver, files):
    plain, stepped = (SUMS.replace("{@", f"{{{step}") for step in ("", "$assay.Probes.step();"))
    task = make_task("java", {"src/main/java/shop/Sums.java": plain, **files})
    project = await driver.prepare(task, InstrumentedSource(plain.encode(), 0))
    mutants = [
        Mutant(range(at := stepped.index(old), at + len(old)), new.encode())
        for old, new in EDITS.values()
    ]
    return Mutated(project, await project.build_mutants(MutantSet(stepped.encode(), mutants)))


@pytest.fixture(scope="module")
async def driver(site):
    async with open_driver(site) as driver:
        yield driver


@pytest.fixture(scope="module")
async def sums(driver):
    sums = await mutated(driver, {})
    with closing(sums.project):
        yield sums


@pytest.fixture
async def started_jvms(sums, monkeypatch):
    """Those that start after the shared one is warm."""
    await sums.fates("@Test void t() {}")
    started, start = [], Jvm.start

    async def counted(*arguments, **options):
        started.append(arguments)
        return await start(*arguments, **options)

    monkeypatch.setattr(Jvm, "start", counted)
    return started


# Two hooks of a kind are left to JUnit, which knows their order.
@pytest.fixture(
    params=["", "@BeforeEach void a() {} @BeforeEach void b() {}"], ids=["direct", "junit"]
)
def either_way(request):
    return request.param


async def test_a_mutant_that_does_not_compile_is_left_out(sums):
    assert {list(EDITS)[number] for number in sums.build.compiled} == EDITS.keys() - {"broken"}


async def test_a_trial_stops_at_the_first_failure(sums, either_way):
    members = """
        @Test void weak() { assertEquals(4, Sums.twice(2)); }
        @Test void strong() { assertEquals(6, Sums.twice(3)); }
        @Test void late() { Sums.upTo(100); }
    """
    tests = ["SumsTest.weak", "SumsTest.strong", "SumsTest.late"]
    killed, control = await sums.results(members + either_way, "plus", None, tests=tests)
    assert (killed.fate, killed.test, killed.steps) == (FAILED, "SumsTest.strong", 2)
    assert (control.fate, control.steps) == (PASSED, 103)
    assert await sums.fates(members + either_way, "plus", tests=tests[:1]) == [PASSED]


async def test_each_trial_starts_from_fresh_state(sums, either_way):
    members = """
        static int runs;
        @Test void t() { Sums.twice(1); assertEquals(1, Sums.calls); assertEquals(1, ++runs);
                         assertEquals(7, Sums.TABLE[0]++); }
    """
    fates = await sums.fates(members + either_way, None, "plus", "table", None)
    assert fates == [PASSED, PASSED, FAILED, PASSED]


@pytest.mark.parametrize(
    "hook", ["@BeforeAll static", "@BeforeEach", "@AfterEach", "@AfterAll static"]
)
async def test_hooks_can_kill(sums, either_way, hook):
    members = f"{hook} void hook() {{ assertEquals(6, Sums.twice(3)); }} @Test void t() {{}}"
    assert await sums.fates(members + either_way, "plus", "table") == [FAILED, PASSED]


async def test_a_failed_assumption_kills_nothing(sums, either_way):
    members = "@Test void t() { Assumptions.assumeTrue(Sums.twice(3) == 6); }"
    assert await sums.fates(members + either_way, "plus") == [PASSED]


@pytest.mark.parametrize(
    ("weak", "strong"),
    [
        ("SumsTest.sets(int, int)[1]", "SumsTest.sets(int, int)[2]"),
        ("SumsTest.again(RepetitionInfo)[2]", "SumsTest.again(RepetitionInfo)[1]"),
        ("SumsTest.made[1][1]", "SumsTest.made[1][2]"),
        ("SumsTest$Inner.weak", "SumsTest$Inner.strong"),
    ],
)
async def test_tests_are_selected_by_their_reported_names(sums, weak, strong):
    members = """
        static void check(int n) { assertEquals(n + n, Sums.twice(n)); }
        @ParameterizedTest @CsvSource({"2, 0", "3, 0"}) void sets(int n, int unused) { check(n); }
        @RepeatedTest(2) void again(RepetitionInfo info) { check(info.getCurrentRepetition()); }
        @TestFactory DynamicNode made() {
            return DynamicContainer.dynamicContainer("all",
                Stream.of(2, 3).map(n -> DynamicTest.dynamicTest("one", () -> check(n))));
        }
        @Nested class Inner { @Test void weak() { check(2); } @Test void strong() { check(3); } }
    """
    (survived,) = await sums.results(members, "plus", tests=[weak])
    assert (survived.fate, survived.steps) == (PASSED, 1)
    (killed,) = await sums.results(members, "plus", tests=[weak, strong])
    assert (killed.fate, killed.test) == (FAILED, strong)


@pytest.mark.parametrize(
    ("edit", "statement", "fate"),
    [
        ("endless", "Sums.upTo(3);", RAN_AWAY),
        ("endless", "try { Sums.upTo(3); } catch (Throwable all) {}", RAN_AWAY),
        ("bottomless", "Sums.depth(3);", FAILED),
        ("greedy", 'Sums.pad("x");', RAN_AWAY),
    ],
)
async def test_a_runaway_costs_no_jvm(sums, started_jvms, either_way, edit, statement, fate):
    members = f"@Test void t() {{ {statement} }} {either_way}"
    assert await sums.fates(members, edit, None) == [fate, PASSED]
    assert not started_jvms


@pytest.mark.parametrize(
    "loop",
    ["while (n-- > 0)%s", "for (; n-- > 0;)%s", "for (int i : a)%s", "do%s while (n-- > 0);"],
)
def test_a_loop_with_an_empty_statement_for_a_body_takes_steps(loop):
    source = f"class A {{ void f(int n, int[] a) {{ {loop % ';'} }} }}".encode()
    stepped = generate(language, source, Mock()).mutant_set.source
    assert loop % "{ $assay.Probes.step();;}" in stepped.decode()


async def test_a_test_that_retries_for_ever_is_stopped(sums):
    members = "@Test void t() { for (;;) try { Sums.upTo(3); return; } catch (Throwable all) {} }"
    assert await sums.fates(members, "endless", None) == [RAN_AWAY, PASSED]


async def test_trials_go_on_after_the_jvm_has_ended(sums):
    members = "@Test void t() { Sums.twice(1); }"
    fates = await sums.fates(members, "exit", "stepless", "plus", cpu_seconds=1)
    assert fates == [FAILED, RAN_AWAY, PASSED]


@pytest.mark.parametrize(
    ("check", "fate"),
    [("assertEquals(10, Sums.MAX)", FAILED), ("assertEquals(Sums.MAX, Sums.clamp(99))", PASSED)],
)
async def test_a_constant_changes_in_the_answer_too(sums, check, fate):
    assert await sums.fates(f"@Test void t() {{ {check}; }}", "constant") == [fate]


async def test_a_constant_changes_in_other_classes_too(driver):
    sums = await mutated(driver, HELPERS)
    with closing(sums.project):
        for copy in ("Cap.TOP", "Aid.max"):
            for other, fate in (("10", FAILED), ("Sums.clamp(99)", PASSED)):
                members = f"@Test void t() {{ assertEquals({other}, {copy}); }}"
                assert await sums.fates(members, "constant") == [fate], members


async def test_an_answer_that_runs_alone_keeps_its_jvm_between_trials(sums, started_jvms):
    members = """
        @Test void t() { assertNull(System.setProperty("seen", ""));
                         assertEquals(6, Sums.twice(3)); }
    """
    edits = ["table", "plus"] * 4
    assert await sums.fates(members, *edits) == [PASSED, FAILED] * 4
    assert len(started_jvms) < len(edits) / 2 + 1


@pytest.mark.parametrize(
    "first_time_only",
    [
        'assertTrue(new java.io.File("left").createNewFile());',
        'assertNull(java.security.Security.getProperty("x")); '
        'java.security.Security.setProperty("x", "");',
    ],
    ids=["file", "state of the JDK"],
)
async def test_what_one_trial_leaves_behind_kills_no_mutant(sums, first_time_only):
    members = f"@Test void t() throws Exception {{ {first_time_only} }}"
    assert await sums.fates(members, "plus", "table") == [PASSED, PASSED]


async def test_what_another_thread_allocates_kills_no_mutant(sums):
    members = """
        @Test void t() {
            assertTimeoutPreemptively(java.time.Duration.ofMinutes(1), () -> {
                for (int i = 0; i < 300; i++) Sums.twice(new byte[1 << 20].length);
            });
        }
    """
    assert await sums.fates(members, "plus") == [PASSED]


async def test_junit_4_tests_are_selected_too(driver):
    sums = await mutated(driver, {"pom.xml": JUNIT_4})
    code = """
        package shop; import org.junit.*;
        public class SumsTest {
            @Test public void weak() { Assert.assertEquals(4, Sums.twice(2)); }
            @Test public void strong() { Assert.assertEquals(6, Sums.twice(3)); }
        }
    """
    with closing(sums.project):
        async with sums.build.trials_of(code, LIMITS) as trials:
            results = await trials.run(
                [Trial(0, [f"SumsTest.{name}"], 100, 20) for name in ("weak", "strong")]
            )
    assert [(result.fate, result.steps) for result in results] == [(PASSED, 1), (FAILED, 1)]


async def test_a_class_file_does_not_give_the_mutant_away(sums):
    members = """
        static int hash(java.io.InputStream file) throws Exception {
            return java.util.Arrays.hashCode(file.readAllBytes());
        }
        @Test void t() throws Exception {
            assertEquals(hash(Sums.class.getResource("Sums.class").openStream()),
                         hash(Sums.class.getResourceAsStream("Sums.class")));
        }
    """
    assert await sums.fates(members, "plus") == [PASSED]
