import pytest

from assay_languages.java import linter
from assay_languages.java.libraries import DEFAULT_POM
from assay_proto.v1.task_pb2 import Limits

POM = f"""<project><groupId>a</groupId><artifactId>b</artifactId><version>1</version>
<properties><maven.compiler.release>{{}}</maven.compiler.release></properties>
<dependencies>{DEFAULT_POM.dependencies[0].xml()}</dependencies></project>"""
UNUSED_IMPORT = "import java.util.List; class Sample {}"


@pytest.fixture
def lint(java):
    async def lint(code, files=None):
        prepared = await java.judge.prepare(java.task(files))
        return [(each.line, each.rule) for each in await prepared.project.lint(code)]

    return lint


def wanted(code):
    """The findings that its `// want RULE` comments name."""
    lines = enumerate(code.split("\n"), 1)
    return [(number, line.partition("// want ")[2]) for number, line in lines if "// want " in line]


async def test_a_column_counts_code_points(java):
    code = "class Sample {\r\n\t/*é😀*/ private int count; }"
    [found] = await (await java.judge.prepare(java.task(None))).project.lint(code)
    assert code.split("\n")[found.line - 1][found.column - 1 :] == "count; }"


async def test_each_rule_finds_its_fault(lint):
    code = """package shop;
    import static org.junit.jupiter.api.Assertions.*;
    import java.io.File; // want unused-import
    import java.util.*; // want wildcard-import
    import org.junit.jupiter.api.Test;
    import shop.Sign; // want pmd/UnnecessaryImport

    class SignTest {
        private int count; // want pmd/UnusedPrivateField

        @Test void assertions() {
            assert Sign.of(1) == 1; // want pmd/AssertStatementInTest
            assertTrue(Sign.of(1) == 1); // want pmd/SimplifiableTestAssertion
            assertEquals(Sign.of(1), 1); // want pmd/AssertEqualsArgumentOrder
        }

        @Test void comparisons() {
            List<String> names = new ArrayList<>();
            assertFalse(names.contains(Sign.of(1))); // want pmd/CollectionTypeMismatch
            if (names.get(0) == "a") fail(); // want pmd/UseEqualsToCompareStrings
            if (Sign.of(1) == Double.NaN) fail(); // want pmd/ComparisonWithNaN
        }

        @Test void waste() {
            int result = Sign.of(1); // want pmd/UnusedLocalVariable
            System.exit(0); // want pmd/DoNotTerminateVM
        }

        void forgotten() {} // want pmd/DetachedTestCase
        private void helper() {} // want pmd/UnusedPrivateMethod
    }
    class HiddenTest {
        @Test private void hidden() {} // want pmd/JUnitJupiterTestNoPrivateModifier
        @Test void shown() { hidden(); }
    }
    class OtherTest {} // want pmd/TestClassWithoutTestCases
    """
    assert await lint(code) == wanted(code)


async def test_honest_idioms_pass(lint):
    code = """package shop;
    import static org.junit.jupiter.api.Assertions.*;
    import java.util.stream.IntStream;
    import org.junit.jupiter.api.Nested;
    import org.junit.jupiter.api.Test;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.MethodSource;

    class SignTest {
        private static IntStream numbers() { return IntStream.of(1, 2); }

        @ParameterizedTest @MethodSource("numbers") void positive(int n) {
            assertEquals(1, Sign.of(n));
        }

        @Nested class Throwing {
            @Test void inBothStyles() {
                assertThrows(RuntimeException.class, () -> { "".substring(Sign.of(1)); });
                try {
                    "".charAt(Sign.of(1));
                    fail();
                } catch (IndexOutOfBoundsException e) {}
            }
        }
    }
    """
    assert await lint(code) == []


async def test_comments_and_annotations_suppress_nothing(lint):
    code = """
    import java.util.List; // NOPMD // want unused-import
    @SuppressWarnings({"PMD", "all", "unused"})
    class Sample {
        @SuppressWarnings("unused") private int count; // want pmd/UnusedPrivateField
        @SuppressWarnings("unused") private void helper() { // want pmd/UnusedPrivateMethod
            @SuppressWarnings("PMD") int result = 1; // want pmd/UnusedLocalVariable
        }
    }
    """
    assert await lint(code) == wanted(code)


async def test_it_knows_the_types_of_each_tasks_own_classes(lint):
    code = "class Sample { boolean same() { return Item.id == Item.id; } }"
    for kind, found in (("String", [(1, "pmd/UseEqualsToCompareStrings")]), ("int", [])):
        files = {"src/main/java/Item.java": f"class Item {{ static {kind} id; }}"}
        assert await lint(code, files) == found


async def test_one_answers_classes_are_unknown_to_the_next(lint):
    use = "class Sample { boolean same() { return Item.id == Item.id; } }"
    assert await lint(use + " class Item { static String id; }") != []
    assert await lint(use) == []


async def test_it_reads_at_the_tasks_language_level(lint):
    record = "record Point(int x) {}"
    assert await lint(record, {"pom.xml": POM.format(17)}) == []
    assert await lint(record, {"pom.xml": POM.format(8)}) == [(1, "pmd/gave-up")]


async def test_a_syntax_error_is_one_finding_at_its_line(lint):
    assert await lint(f"{UNUSED_IMPORT}\n\nclass {{}}") == [(3, "pmd/gave-up")]


@pytest.mark.parametrize(
    "code",
    ["class Sample {", "\0\ud800 #", f"class A {{ int a = {'(' * 50_000}1{')' * 50_000}; }}"],
    ids=["unfinished", "not text", "deep"],
)
async def test_what_it_cannot_read_is_one_finding(lint, code):
    assert await lint(code) == [(1, "pmd/gave-up")]
    assert await lint(UNUSED_IMPORT) == [(1, "unused-import")]


async def test_hitting_a_limit_is_one_finding(lint, monkeypatch):
    limits = Limits()
    limits.CopyFrom(linter.LINTER_LIMITS)
    limits.cpu_seconds = 0.05
    with monkeypatch.context() as patch:
        patch.setattr(linter, "LINTER_LIMITS", limits)
        long = f"class A {{ void f() {{ {'String.valueOf(1 + 2);' * 40_000} }} }}"
        assert await lint(long) == [(1, "pmd/gave-up")]
    assert await lint(UNUSED_IMPORT) == [(1, "unused-import")]


async def test_a_flood_of_one_fault_is_cut_short(lint):
    fields = "".join(f"private int f{number};" for number in range(300))
    assert len(await lint(f"class Sample {{ {fields} }}")) == 100
