import pytest

from assay_analyzers.coverage.instrument import instrument
from assay_analyzers.mutation.generate import MAX_MUTANTS, generate
from assay_languages.registry import LANGUAGES

FRAMES = {
    "python": "def f(a, b):\n    {}\n",
    "java": "class A {{ int f(int a, int b) {{\n{}\n}} }}",
    "go": "package p\nfunc f(a, b int) int {{\n{}\n}}",
}


def generated(language, source):
    source = source.encode()
    return generate(LANGUAGES[language], source, instrument(LANGUAGES[language], source))


def mutants(language, source):
    return [each.diff.partition(" → ")[2] for each in generated(language, source).descriptions]


@pytest.mark.parametrize(
    ("language", "statement", "expected"),
    [
        ("python", "return a < 5", ["return a >= 5", "return a <= 5", "return a < 4"]),
        ("python", "return a > 5", ["return a <= 5", "return a >= 5", "return a > 6"]),
        ("python", "return not a", ["return a"]),
        ("python", "return a not in b", ["return a in b"]),
        ("python", "c = a or b", ["c = not (a) or b", "c = a and b", "c = a or not (b)"]),
        ("python", "a == b == a", ["a != b == a", "a == b or b == a", "a == b != a"]),
        ("python", "return a // b", ["return (zero value)", "return a * b"]),
        ("python", "a += 1", ["(removed)", "a -= 1"]),
        ("python", "c = a + 0", ["c = a + 1"]),
        ("python", "c = a; c = b", ["c = a; (removed)"]),
        ("python", "c = str(a) + b", []),
        ("python", "c = []; d = c + b", []),
        ("python", "c = 'é'", ["c = 'X'"]),
        ("python", "c = f'{a}!'", ["c = f'{a}!X'"]),
        ("python", "'''Adds 1.'''; c: Literal[1]; assert a > 1", []),
        ("python", "logger.info('at %d', 1)", []),
        ("python", "return []", []),
        ("python", "raise NotImplementedError", []),
        ("java", "return 0x1F;", ["return 32;"]),
        ("java", "return -1;", ["return 0;"]),
        ("java", "long c = 017L;", ["long c = 16L;"]),
        ("java", "float c = 1_0.5f;", ["float c = 11.5f;"]),
        ("java", "double c = 1e300;", []),
        ("java", r"char c = '\n';", ["char c = 'X';"]),
        ("java", '@SuppressWarnings("all") String c = "" + a;', [
            '@SuppressWarnings("all") String c = "X" + a;'
        ]),
        ("java", "switch (a) { case 1: case 2: break; }", []),
        ("java", "while (true) { }", []),
        ("go", "switch { case a == b: }", ["switch { case a != b: }"]),
        ("go", "var c [3]int; d := &c; e := *d", []),
        ("go", "c := 'é'", ["c := 'X'"]),
        ("go", "c := make([]int, a, 10)", []),
    ],
)  # fmt: skip
def test_the_mutants_of_a_statement(language, statement, expected):
    assert mutants(language, FRAMES[language].format(statement)) == expected


def test_a_mutant_of_several_lines_keeps_them_and_is_shown_on_one():
    made = generated("python", "def f(a):\n    print(\n        a,\n    ); return\n")
    (mutant,), (description,) = made.mutant_set.mutants, made.descriptions
    assert mutant.applied_to(made.mutant_set.source) == b"def f(a):\n    (None\n\n); return\n"
    assert (description.line, description.diff) == (2, "print( a, ); return → (removed); return")


def test_a_huge_source_has_evenly_spread_mutants():
    source = "".join(f"A{n} = {n}\n" for n in range(MAX_MUTANTS * 10))
    lines = [each.line for each in generated("python", source).descriptions]
    assert lines == list(range(6, MAX_MUTANTS * 10, 10))


def test_deep_nesting_needs_no_stack():
    source = FRAMES["go"].format("return " + "(" * 3000 + "a" + ")" * 3000)
    assert [each.operator for each in generated("go", source).descriptions] == ["return"]


def test_a_long_line_is_cut_between_words():
    left, right = "première_" * 5, "dernière_" * 5
    source = f"def f(a, b):\n    g({left}, b, a == b, a, {right})\n"
    assert mutants("python", source) == ["(removed)", "…, b, a != b, a, …"]
