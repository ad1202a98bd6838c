import pytest

from assay_languages.java.sharing import Footprint, may_share
from support.judge import status


async def shares(java, members, after=""):
    project = (await java.judge.prepare(java.task())).project
    source = {"SignTest.java": java.answer(members, after).encode()}
    compiled = await project.tools.compilers.compile(source, project.setting, reuse=True)
    assert not compiled.diagnostics
    footprints = {name: Footprint(data) for name, data in compiled.classes.items()}
    return may_share(["shop/SignTest"], footprints.get)


@pytest.mark.parametrize(
    "members",
    [
        '@Test void t() { assertThrows(Error.class, () -> System.out.println("a" + this)); }',
        "record P(long a, double b) {} enum E { A } void t(P p) { assert p.a() < 1L << 40; }",
        '@ParameterizedTest @CsvSource("1,a") void t(int n, String s) { List.of(n).stream(); }',
        '@ParameterizedTest @MethodSource("m") void t(int[] n) {} static Stream<Arguments> m;',
    ],
)
async def test_ordinary_tests_share(java, members):
    assert await shares(java, members)


@pytest.mark.parametrize(
    "members",
    [
        "void t() { System.setOut(null); }",
        'void t() { System.setProperty("a", "b"); }',
        "java.util.function.IntConsumer exit = System::exit;",
        "void t() { Locale.setDefault(Locale.FRANCE); }",
        "void t() { TimeZone.getDefault(); }",
        "void t() { new Thread(); }",
        "void t() { new Timer(); }",
        "void t() { List.of(1).parallelStream(); }",
        "void t() { Arrays.parallelSort(new int[0]); }",
        "void t() { StreamSupport.stream(null, true); }",
        "void t() { assertTimeoutPreemptively(null, () -> {}); }",
        "void t() { getClass().getDeclaredFields(); }",
        'void t() throws Exception { Class.forName("a"); }',
        "void t() { java.lang.invoke.MethodHandles.lookup(); }",
        'void t() throws Exception { new Formatter("file"); }',
        'void t() throws Exception { new java.io.PrintStream("file"); }',
        "protected void finalize() {}",
        "class L extends ArrayList<String> {} void t() { new L().parallelStream(); }",
        "static class Deep { static { System.gc(); } }",
        '@ParameterizedTest @MethodSource("java.lang.System#gc") void t(int n) {}',
        '@ParameterizedTest @MethodSource("parallelStream()") void t(int n) {}',
        '@ParameterizedTest @ValueSource(strings = "file") void t(java.io.PrintStream p) {}',
        '@ParameterizedTest @ValueSource(strings = "a.B") void t(Class<?> c) {}',
        '@org.junit.jupiter.api.condition.EnabledIf("a.B#c") @Test void t() {}',
        "@Timeout(1) @Test void t() {}",
        "@org.junit.jupiter.api.io.TempDir Object folder;",
        "void t() { org.junit.platform.commons.util.ReflectionUtils.newInstance(Object.class); }",
    ],
)
async def test_what_could_outlive_an_answer_does_not_share(java, members):
    assert not await shares(java, members)


@pytest.mark.parametrize(
    "spoil",
    [
        "Sign.calls = 9;",
        'System.setProperty("mark", "1"); Locale.setDefault(Locale.FRANCE); System.setOut(null);',
        "((AutoCloseable) System.out).close();",
        "Spoiler.spoil();",
        # Each frame tries to initialise the JDK's classes with a little more stack than the last.
        """new Object() { void dive() {
            try { dive(); } catch (Error e) { new java.text.DecimalFormat("0.0").format(1); }
        } }.dive();""",
    ],
)
async def test_a_neighbour_is_unharmed(java, spoil):
    files = {
        "src/main/java/shop/Spoiler.java": """package shop; class Spoiler {
            static void spoil() { System.setProperty("mark", "1"); } }"""
    }
    await java.statements(spoil, files)
    result = await java.statements(
        """assertEquals(0, Sign.calls); assertNull(Integer.getInteger("mark"));
        System.out.print(new java.text.DecimalFormat("0.0").format(1.5));""",
        files,
    )
    assert (status(result), result.output.stdout) == ("passed", "1.5")


async def test_a_stack_overflow_is_an_ordinary_error(java):
    result = await java.members("""
        void dive() { dive(); }
        @Test void caught() { assertThrows(StackOverflowError.class, this::dive); }
        @Test void uncaught() { dive(); }
    """)
    assert (result.tests.passed, result.tests.errored) == (1, 1)
