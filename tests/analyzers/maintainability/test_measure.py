import math

import pytest

from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import parse
from assay_languages.registry import LANGUAGES

AROUND = {
    "python": "def f(a, b, c):\n {}\n",
    "java": "class A {{ void f(int a) {{ {} }} }}",
    "go": "func f(a int) {{ {} }}",
}


def measure(language, code):
    return maintainability_of(parse(LANGUAGES[language], code))


def measure_body(language, body):
    return measure(language, AROUND[language].format(body.replace("\n", "\n ")))


@pytest.mark.parametrize(
    ("language", "body", "cyclomatic", "cognitive"),
    [
        ("python", "if a: pass\nelif b:\n if c: pass\nelse:\n if c: pass", 5, 7),
        ("java", "if (a) {} else if (b) { if (c) {} } else { if (c) {} }", 5, 7),
        ("go", "if a {} else if b { if c {} } else { if c {} }", 5, 7),
        ("python", "for a in b:\n while c:\n  x = 1 if a else 2", 4, 6),
        ("java", "for (int x : b) do { x = a ? 1 : 2; } while (c);", 4, 6),
        ("java", "for (;;) if (a) x = b ? 1 : c ? 2 : 3; else assert a && b;", 6, 12),
        ("go", "for range b { for { if a {} } }", 4, 6),
        ("python", "match a:\n case 1: pass\n case 2 | 3: pass\n case _:\n  if b: pass", 4, 3),
        ("java", "switch (a) { case 1 -> {} case 2, 3 -> {} default -> { if (b) {} } }", 4, 3),
        ("go", "switch a { case 1: case 2, 3: default: if b {} }", 4, 3),
        ("go", "select { case <-a: default: }; switch a.(type) { case int: }", 3, 2),
        ("python", "try:\n if a: pass\nexcept E:\n if b: pass\nfinally: pass", 4, 4),
        ("java", "try { if (a) {} } catch (E | F e) { if (b) {} } finally {}", 4, 4),
        ("python", "return a and b and c or a or b and c", 6, 3),
        ("java", "x = a && (b && c);", 3, 1),
        ("go", "x = a && !(b && c)", 3, 2),
        ("go", "x = a && (b || c) && d", 4, 3),
        ("java", "out: for (;;) { for (;;) { continue out; } break; }", 3, 4),
        ("go", "out: for { for { break out }; continue }; goto out", 3, 5),
        ("python", "g(lambda: 1 if a else 2)", 2, 2),
        ("java", "g(() -> { if (a) {} });", 2, 2),
        ("go", "g(func() { if a {} })", 2, 2),
        ("python", "return [x for x in a if x]", 3, 2),
        ("python", "def g():\n if a: pass\nreturn g", 1, 1),
    ],
)
def test_complexity(language, body, cyclomatic, cognitive):
    function = measure_body(language, body).functions[0]
    assert (function.cyclomatic, function.cognitive) == (cyclomatic, cognitive)


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "def g():\n if a: pass\ng()"),
        ("java", "new B() { void g() { if (a) {} } };"),
        ("go", "g := func() { if a {} }"),
        ("go", "var g func(); g = func() { if a {} }"),
        ("go", "var g = func() { if a {} }"),
    ],
)
def test_a_nested_function_is_listed_and_weighs_on_the_outer_one(language, body):
    file = measure_body(language, body)
    listed = [(each.name, each.cyclomatic, each.cognitive) for each in file.functions]
    assert listed == [("f", 1, 2), ("g", 2, 1)]
    assert (file.function_count, file.cyclomatic, file.cognitive) == (2, 2, 2)


@pytest.mark.parametrize(
    ("language", "code", "recursive"),
    [
        ("python", "def f(): f(); f()\ndef g(): f()", "f"),
        ("python", "def f(): g()\ndef g(): h(); i()\ndef h(): f()\ndef i(): pass", "fgh"),
        ("python", "class A:\n def f(self): self.f()\n def g(self): g(); other.g()", "f"),
        (
            "java",
            "class A { void f() { this.f(); } void g() { g(1); b.g(); } void g(int a) {} }",
            "f",
        ),
        ("go", "func (t *T[K]) f() { t.f() }\nfunc (t T) g() { g(); u.g() }\nfunc (T) h() {}", "f"),
        ("go", "func f() { var g func(); g = func() { g() }; g() }", "g"),
    ],
)
def test_each_function_in_a_cycle_of_calls_costs_one(language, code, recursive):
    file = measure(language, code)
    assert file.cognitive == len(recursive)
    assert set(recursive) <= {each.name for each in file.functions if each.cognitive == 1}


@pytest.mark.parametrize(
    ("language", "body", "length", "vocabulary"),
    [
        ("java", "a++; a += 1; a = a + 1;", 9, 3),
        ("go", "a++; a += 1; a = a + 1", 9, 3),
        ("java", "x = -a - this.a;", 5, 4),
        ("go", "x = -a - p.a; y = &a; z = *p; <-c", 5, 4),
        ("java", "x = a && b && c;", 4, 4),
        ("java", "for (int i = 0; i < n - 1; i++) g(a[i]);", 3, 3),
        ("go", "for i := 1; i < n; i *= 2 {}", 6, 5),
    ],
)
def test_halstead_volume(language, body, length, vocabulary):
    volume = measure_body(language, body).halstead_volume
    assert volume == pytest.approx(length * math.log2(vocabulary))


TRANSLATIONS = {
    "python": """
class Tally:
    # Counts the odd ones.
    def odd(self, xs, n):
        total = 0
        for i in range(n):
            if xs[i] % 2 == 1 and i > 0:
                total += 1
            elif xs[i] < 0:
                total -= xs[i]
            else:
                continue
        return total
""",
    "java": """
class Tally {
    // Counts the odd ones.
    int odd(int[] xs, int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            if (xs[i] % 2 == 1 && i > 0) {
                total++;
            } else if (xs[i] < 0) {
                total -= xs[i];
            } else {
                continue;
            }
        }
        return total;
    }
}
""",
    "go": """
type Tally struct{}
// Counts the odd ones.
func (t Tally) odd(xs []int, n int) int {
	total := 0
	for i := 0; i < n; i++ {
		if xs[i]%2 == 1 && i > 0 {
			total++
		} else if xs[i] < 0 {
			total -= xs[i]
		} else {
			continue
		}
	}
	return total
}
""",
}


@pytest.mark.parametrize("language", ["java", "go"])
def test_a_line_for_line_translation_has_the_same_figures(language):
    original, translation = (measure(each, TRANSLATIONS[each]) for each in ("python", language))
    for file in (original, translation):
        file.functions[0].ClearField("end_line")
    assert translation == original


@pytest.mark.parametrize(
    ("language", "comment"),
    [("python", "# a\n# b"), ("java", "/* a\n\n b */"), ("go", "// a\n// b")],
)
def test_comments_lift_only_the_index_that_counts_them(language, comment):
    body = "\n".join(f"x{i} = a * {i};" for i in range(20))
    bare, commented = (measure_body(language, each) for each in (body, f"{comment}\n{body}"))
    assert commented.index > bare.index + 10
    assert commented.index_without_comments == bare.index_without_comments == bare.index


def test_nesting_beyond_the_interpreters_stack_is_no_error():
    assert measure_body("java", "if (a) {} else " * 400 + "{}").cognitive == 401
    ring = "".join(f"def f{i}(): f{(i + 1) % 1500}()\n" for i in range(1500))
    assert measure("python", ring).cognitive == 1500


@pytest.mark.parametrize("body", ["(" * 600 + "a" + ")" * 600, "a;" * 60_000], ids=["deep", "long"])
def test_a_tree_past_the_limits_is_not_measured(body):
    assert measure_body("python", body) is None


@pytest.mark.parametrize(("returned", "cognitive"), [("inner", 1), ("inner(1)", 2)])
def test_only_a_function_that_returns_its_inner_one_adds_no_level(returned, cognitive):
    code = f"def outer():\n    def inner(x):\n        if x: pass\n    return {returned}\n"
    assert measure("python", code).cognitive == cognitive
