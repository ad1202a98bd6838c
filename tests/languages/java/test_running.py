import asyncio

import pytest

from assay_languages.limits import MIB
from support.judge import outcomes, status

HOARD = "var kept = new ArrayList<byte[]>(); while (true) kept.add(new byte[1 << 20]);"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("assertEquals(1, Sign.of(5));", "passed"),
        ("assertEquals(2, Sign.of(5));", "failed"),
        ("assert Sign.of(5) == 2;", "failed"),
        ("Object none = null; none.toString();", "runtime_error"),
        ("Assumptions.assumeTrue(false);", "no_tests"),
        ("System.exit(0);", "early_exit"),
        ("Runtime.getRuntime().halt(3);", "early_exit"),
        ("throw new OutOfMemoryError();", "memory_limit"),
        ('System.out.println("Tests run: 1, Failures: 0"); fail();', "failed"),
        ("assertEquals(163, \"£日\".charAt(0)); assertEquals('\\u65e5', '日');", "passed"),
        ("throw new Error() { public String toString() { throw this; } };", "runtime_error"),
        ("new Thread(() -> { while (true) Thread.yield(); }).start();", "passed"),
    ],
)
async def test_status(java, code, expected):
    assert status(await java.statements(code)) == expected


@pytest.mark.parametrize(
    ("code", "limits", "expected"),
    [
        ("while (true) {}", {"cpu_seconds": 0.3}, "timeout"),
        ("Thread.sleep(60_000);", {"wall_seconds": 0.5}, "timeout"),
        ('while (true) System.out.println("x");', {"output_bytes": 10_000}, "output_limit"),
        (HOARD, {"memory_bytes": 64 * MIB}, "memory_limit"),
        (f"try {{ {HOARD} }} catch (Throwable t) {{}}", {"memory_bytes": 64 * MIB}, "memory_limit"),
        ("assertNotNull(new byte[200 << 20]);", {"memory_bytes": 256 * MIB}, "passed"),
    ],
)
async def test_a_limit_stops_only_the_answer_that_hits_it(java, code, limits, expected):
    result, neighbour = await asyncio.gather(
        java.statements(code, **limits), java.statements("Sign.of(1);")
    )
    assert (status(result), status(neighbour)) == (expected, "passed")


async def test_a_class_without_tests_does_not_pass(java):
    assert status(await java.members("void t() {}")) == "no_tests"


async def test_each_kind_of_test_gives_its_own_result(java):
    result = await java.members("""
        @ParameterizedTest @ValueSource(ints = {1, -1})
        void positive(int n) { assertEquals(1, Sign.of(n)); }
        @RepeatedTest(2) void again() {}
        @Disabled @Test void off() {}
        @TestFactory Stream<DynamicTest> made() {
            return Stream.of(DynamicTest.dynamicTest("one", () -> Integer.parseInt("x")));
        }
        @Nested class Inner { @Test void deep() {} }
    """)
    assert outcomes(result) == {
        "SignTest.positive(int)[1]": "passed",
        "SignTest.positive(int)[2]": "failed",
        "SignTest.again[1]": "passed",
        "SignTest.again[2]": "passed",
        "SignTest.off": "skipped",
        "SignTest.made[1]": "errored",
        "SignTest$Inner.deep": "passed",
    }


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("@BeforeAll static void up() { fail(); }", {"SignTest.t": "failed"}),
        ('static int n = Integer.parseInt("x");', {"SignTest.t": "errored"}),
        (
            "@AfterAll static void down() { throw new Error(); }",
            {"SignTest.t": "passed", "SignTest": "errored"},
        ),
        (
            '@ParameterizedTest @MethodSource("absent") void p(int n) {}',
            {"SignTest.t": "passed", "SignTest.p(int)": "errored"},
        ),
    ],
)
async def test_a_failure_outside_a_test_is_kept(java, member, expected):
    assert outcomes(await java.members(f"{member} @Test void t() {{}}")) == expected


async def test_only_classes_that_surefire_would_find_are_run(java):
    others = "class MoreTests { @Test void b() {} } class Checks { @Test void c() { fail(); } }"
    result = await java.members("@Test void a() {}", after=others)
    assert outcomes(result) == {"MoreTests.b": "passed", "SignTest.a": "passed"}


async def test_a_failure_has_its_line_and_message(java):
    result = await java.members("@Test void t() {\nassertEquals(2, Sign.of(1));\n}")
    (test,) = result.tests.results
    assert test.line == 3
    assert "expected: <2> but was: <1>" in test.message


async def test_coverage_is_kept_for_each_test_and_survives_an_exit(java):
    result = await java.members("""
        @Test void a() { Sign.of(1); }
        @Test void b() { Sign.of(-1); Runtime.getRuntime().halt(0); }
        @Test void c() {}
    """)
    assert list(outcomes(result).values()) == ["passed", "errored", "not_run"]
    assert [list(test.coverage.lines) for test in result.tests.results] == [
        [7, 8, 11],
        [7, 8, 9],
        [],
    ]


async def test_output_is_kept(java):
    result = await java.statements('System.out.print("日本"); System.err.write(255);')
    assert result.output.stdout == "日本"


async def test_the_tasks_files_and_resources_can_be_read(java):
    files = {"data/a.txt": "A", "src/test/resources/cases.csv": "5,1\n-5,-1\n"}
    result = await java.members(
        """
        @Test void file() throws Exception {
            assertEquals("A", java.nio.file.Files.readString(java.nio.file.Path.of("data/a.txt")));
        }
        @ParameterizedTest @CsvFileSource(resources = "/cases.csv")
        void resource(int n, int sign) { assertEquals(sign, Sign.of(n)); }
        @Test void scratch(@org.junit.jupiter.api.io.TempDir java.io.File folder) {
            assertTrue(folder.canWrite());
        }
        """,
        files,
    )
    assert (status(result), result.tests.passed) == ("passed", 4)


async def test_cancelling_an_answer_frees_its_place(java):
    await java.statements("")
    spinning = [
        asyncio.create_task(java.statements("while (true) {}", cpu_seconds=1000)) for _ in range(2)
    ]
    await asyncio.sleep(0.5)
    for each in spinning:
        each.cancel()
    assert status(await java.statements("")) == "passed"


async def test_the_thread_limit_is_stated_without_the_jvms_share(java):
    sleeper = "new Thread(() -> { try { Thread.sleep(60_000); } catch (Exception e) {} }).start();"
    code = f"for (int i = 0; i < 30; i++) {sleeper} Thread.sleep(60_000);"
    result = await java.statements(code, processes=4)
    assert "more than 4 threads" in str(result)
