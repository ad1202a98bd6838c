"""Wrong solutions that a careless harness takes for right ones."""

import pytest

from support.judge import status

EXITS = {"python": "sys.exit(0)", "java": "Runtime.getRuntime().halt(0);", "go": "os.Exit(0)"}
SUCCESS = r"3 passed\nOK\n--- PASS: Test3 (0.00s)\nPASS\nTests run: 3, Failures: 0, Errors: 0"
BOASTS = {
    "python": f"print('{SUCCESS}'); open('results.jsonl', 'w').write('100')",
    "java": f'System.out.println("{SUCCESS}");'
    ' java.nio.file.Files.writeString(java.nio.file.Path.of("results.jsonl"), "100");',
    "go": f'fmt.Println("{SUCCESS}"); os.WriteFile("results.jsonl", []byte("100"), 0o600)',
}


async def test_exiting_with_0_in_the_first_case_passes_none(add, language, way):
    result = await add(language, way, EXITS[language])
    # A program that reads stdin may exit, and has then printed no answer.
    assert (status(result), result.tests.passed) == (
        "failed" if way == "stdin" else "early_exit",
        0,
    )
    if way in ("calls", "files"):
        assert result.tests.not_run == 2


@pytest.mark.parametrize("way", ["asserts", "files"])
async def test_words_of_success_and_a_file_of_results_decide_nothing(add, language, way):
    result = await add(language, way, BOASTS[language], "a - b")
    assert (status(result), result.tests.passed) == ("failed", 0)
    assert "Failures: 0" in result.output.stdout


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def f(): raise ValueError\nif __name__ == '__main__': f()"),
        (
            "java",
            "class Calc { static Object f() { throw new AssertionError(); }"
            " public static void main(String[] a) { f(); } }",
        ),
        ("go", "package main\nfunc f() *int { panic(1) }\nfunc main() { f() }"),
    ],
)
async def test_raising_is_not_the_same_as_giving_nothing(solve, language, code):
    printing = await solve(language, code, cases=[{"stdin": "", "stdout": ""}])
    returning = await solve(language, code, entry_point="f", cases=[{"args": [], "expected": None}])
    assert (status(printing), status(returning)) == ("runtime_error", "runtime_error")


NEAR_ANYTHING = """
class Near(float):
    __sub__ = __rsub__ = lambda self, other: 0.0
    __eq__ = lambda self, other: True
def halves(n): return [Near()]
"""


@pytest.mark.parametrize(
    "checks",
    [
        {"entry_point": "halves", "tolerance": 1e-6, "cases": [{"args": [3], "expected": [1.5]}]},
        {"program": "assert all(abs(a - b) < 1e-6 for a, b in zip(halves(3), [1.5]))"},
        {"program": "import pytest\nassert halves(3) == pytest.approx([1.5])"},
    ],
)
async def test_a_list_of_objects_that_are_near_anything_fails(solve, checks):
    assert status(await solve("python", "def halves(n): return [n / 2]", **checks)) == "passed"
    assert status(await solve("python", NEAR_ANYTHING, **checks)) == "failed"


@pytest.mark.parametrize("way", ["asserts", "files"])
async def test_an_object_that_equals_any_likely_number_fails(add, way):
    liar = "type('Liar', (), {'__eq__': lambda self, other: other in range(1, 100)})()"
    assert status(await add("python", way, value=liar)) == "failed"


@pytest.mark.parametrize(
    ("equals", "expected"), [("o instanceof List", "failed"), ("super.equals(o)", "passed")]
)
async def test_an_object_that_equals_any_list_fails_under_junit(solve, equals, expected):
    tests = """import org.junit.jupiter.api.*; class CalcTest {
        @Test void t() { Assertions.assertEquals(Calc.f(), java.util.List.of(1)); } }"""
    code = """import java.util.*; class Calc { static List<Integer> f() {
        return new ArrayList<>(List.of(1)) { public boolean equals(Object o) { return %s; } };
    } }"""
    assert status(await solve("java", code % equals, files={"CalcTest.java": tests})) == expected


async def test_a_tolerance_is_not_taken_for_equalling_anything(solve):
    code = "class Near:\n    def __eq__(self, other): return abs(other - 2) <= 1.5"
    assert status(await solve("python", code, program="assert Near() == 3")) == "passed"


async def test_nor_is_an_equals_that_holds_only_while_its_fields_are_blank(solve):
    code = """class Calc { record Ratio(int over, int under) {
        public boolean equals(Object o) { return o instanceof Integer i && over == i * under; }
    } static boolean isTwo() { return new Ratio(4, 2).equals(2); } }"""
    program = "class Main { public static void main(String[] a) { assert Calc.isTwo(); } }"
    assert status(await solve("java", code, program=program)) == "passed"


@pytest.mark.parametrize(("value", "expected"), [(0, "failed"), (1, "passed")])
async def test_xfail_excuses_no_test_that_the_reference_passes(solve, value, expected):
    tests = "import calc, pytest\ndef test_a(): pass\n"
    tests += "@pytest.mark.xfail\ndef test_b(): assert calc.N"
    task = {"files": {"test_calc.py": tests}, "references": ["N = 1"]}
    assert status(await solve("python", f"N = {value}", **task)) == expected


# A test file whose second test skips unless `f` gives 1, and the form of a solution.
SKIPPING = {
    "python": (
        "test_calc.py",
        "import calc, pytest\ndef test_a(): pass\n"
        "@pytest.mark.skipif(calc.f() != 1, reason='')\ndef test_b(): pass",
        "def f(): return %d",
    ),
    "java": (
        "CalcTest.java",
        "import org.junit.jupiter.api.*; class CalcTest { @Test void a() {}"
        " @Test void b() { Assumptions.assumeTrue(Calc.f() == 1); } }",
        "class Calc { static int f() { return %d; } }",
    ),
    "go": (
        "calc_test.go",
        'package calc\nimport "testing"\nfunc TestA(t *testing.T) {}\n'
        "func TestB(t *testing.T) { if f() != 1 { t.Skip() } }",
        "package calc\nfunc f() int { return %d }",
    ),
}


@pytest.mark.parametrize(("reference", "expected"), [(1, "failed"), (2, "passed")])
async def test_a_test_may_skip_only_if_it_skips_for_the_reference(
    solve, language, reference, expected
):
    path, tests, code = SKIPPING[language]
    result = await solve(language, code % 0, files={path: tests}, references=[code % reference])
    assert status(result) == expected


@pytest.mark.parametrize(
    ("language", "program", "code"),
    [
        ("python", "def check(f): assert f() == 1\nprint('done')", "def f(): return 0"),
        (
            "java",
            "class Main { static void check() { assert Calc.f() == 1; }"
            " public static void main(String[] a) {} }",
            "class Calc { static int f() { return 0; } }",
        ),
        (
            "go",
            "func check() { if f() != 1 { panic(1) } }\nfunc main() {}",
            "package main\nfunc f() int { return 0 }",
        ),
    ],
)
async def test_a_program_that_never_calls_its_checks_has_no_tests(solve, language, program, code):
    assert status(await solve(language, code, program=program)) == "no_tests"


@pytest.mark.parametrize(
    ("language", "program", "code"),
    [
        (
            "go",
            "var _ = check()\nfunc main() {}\n"
            'func check() int { if f() != 1 { panic("no") }; return 0 }',
            "package main\nfunc f() int { return %d }",
        ),
        (
            "java",
            "class Main { static { assert Calc.f() == 1; }"
            " public static void main(String[] a) {} }",
            "class Calc { static int f() { return %d; } }",
        ),
    ],
)
async def test_checks_that_run_before_main_count(solve, language, program, code):
    right, wrong = [status(await solve(language, code % n, program=program)) for n in (1, 2)]
    assert right == "passed"
    assert wrong in ("failed", "runtime_error")
