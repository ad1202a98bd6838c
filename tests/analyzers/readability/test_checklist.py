import pytest

from assay_analyzers.parsed import parse
from assay_analyzers.readability.checklist import readability_of
from assay_languages.registry import LANGUAGES
from assay_languages.review import Review
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Task, Thresholds

# Each keeps the code's first line as line 1.
FILES = {"python": "{}", "java": "class A {{ {}\n}}", "go": "package a; {}\n"}
CLEAN = {
    "python": 'def double(number):\n    """Doubles."""\n    return 2 * number\n',
    "java": "\n/** Doubles. */\nint twice(int number) {\n    return 2 * number;\n}",
    "go": "\n// twice doubles.\nfunc twice(number int) int {\n\treturn 2 * number\n}",
}


def graded(language, code, review=None, task=None, **thresholds):
    parsed = parse(LANGUAGES[language], FILES[language].format(code))
    return readability_of(parsed, Thresholds(**thresholds), review or Review(), task)


def breaches(rule, *arguments, **options):
    readability = graded(*arguments, **options)
    found = [finding for finding in readability.breaches if finding.rule == rule]
    assert getattr(readability.rules, rule) == (not found)
    return found


def lines(*arguments, **options):
    return [finding.line for finding in breaches(*arguments, **options)]


def names(*arguments, **options):
    return [finding.message.split("`")[1] for finding in breaches(*arguments, **options)]


@pytest.mark.parametrize("language", FILES)
def test_clean_code_meets_every_rule_and_an_empty_file_none(language):
    assert graded(language, CLEAN[language]).grade == 100
    assert graded(language, "").grade == 0


def test_a_function_with_no_body_meets_no_rule():
    assert graded("python", "# To do.\ndef solve():\n    pass\n").grade == 0


def test_the_tools_decide_formatting_and_style():
    finding = Finding(rule="ruff/E111", line=3, column=2, message="bad indent")
    readability = graded("python", CLEAN["python"], Review(layout=[finding], smells=[finding]))
    assert readability.grade == 90
    assert list(readability.breaches) == [
        Finding(rule="formatting", line=3, column=2, message="bad indent (ruff/E111)")
    ]
    assert lines("style_guide", "python", CLEAN["python"], Review(style=[finding])) == [3]


def test_limits_are_inclusive_and_settable():
    code = f"a = '{'x' * 114}'\nb = '{'x' * 115}'"
    assert lines("line_length", "python", code) == [2]
    assert lines("line_length", "python", code, line_length=119) == [1, 2]
    code = 'def f():\n "Does."\n # Adds.\n' + " a()\n" * 18 + "def g():\n" + " a()\n" * 20
    assert names("function_length", "python", code) == ["g"]
    assert names("function_length", "python", code, function_length=19) == ["f", "g"]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def f(self, a, /, b=lambda c: 1, *, d: int): 1\ndef g(a, b, *c, **d): 1"),
        ("java", "void f(A a, A b, A c) { h((A d) -> 1); } void g(A a, A b, A c, A... d) {}"),
        ("go", "func (t T) f(a, b int, c func(d int)) (e T) {}\nfunc g(a, b, c T, d ...T) { h() }"),
    ],
)  # fmt: skip
def test_argument_count(language, code):
    assert names("argument_count", language, code) == ["g"]
    assert names("argument_count", language, code, argument_count=0) == ["f", "g"]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "for a in b:\n while c: sum(d for d in e)\nelse:\n for a in b: pass"),
        ("java", "void f() { for (int a : b)\n do {} while (c);\n for (;;) {} }"),
        ("go", "func f() { for range a {\n if b { for {} } }\n for c {} }"),
    ],
)
def test_loop_nesting(language, code):
    assert lines("loop_nesting", language, code) == [2]
    assert lines("loop_nesting", language, code, loop_nesting=2) == []


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "a, b = ';', 1  # c\na = 1; b = 2\nif a: b()\n@c\ndef f(): ..."),
        ("java", "void f() { for (int i = 0; ; i++) {\n a(); b();\n if (a) b();\n"
                 "else if (c) { // d\n g(() -> { a(); }); }\n l: switch (a) {\n case 1: a(); }}}"),
        ("go", "func f() {\na := 1; b()\nif a { b() }\nif a := 1; b {\ng(func() { a() })\n}}"),
    ],
)  # fmt: skip
def test_one_statement_per_line(language, code):
    assert lines("one_statement_per_line", language, code) == [2, 3]


@pytest.mark.parametrize(
    ("language", "code", "strays"),
    [
        ("python", "def f(a_b):\n MOD = c_d = eF = g = 1", ["eF"]),
        ("python", "def a_b(cD): 1\ndef c_d(): 1\ndef eF(): 1", ["eF"]),
        ("java", "static final int A_B = 1; void f(int aB, int cD) { int e_f; }", ["e_f"]),
        ("go", "func ParseURL() {}\nfunc isOdd() {}\nfunc is_even() { f() }", ["is_even"]),
    ],
)
def test_consistent_naming(language, code, strays):
    assert names("consistent_naming", language, code) == strays


def test_names_that_the_task_dictates_are_not_judged():
    code, task = "def f(maxWidth):\n line_length = 0", Task(prompt="def f(maxWidth):")
    assert names("consistent_naming", "python", code) == ["maxWidth"]
    assert names("consistent_naming", "python", code, task=task) == []
    assert names("meaningful_names", "python", code, task=task) == []


@pytest.mark.parametrize(
    ("language", "code", "is_met"),
    [
        ("python", "def f():\n a()  # noqa", False),
        ("python", "# Module.\nimport a\ndef f():\n" + " a()\n" * 3, True),
        ("python", "# Module.\nimport a\ndef f():\n" + " a()\n" * 4, False),
        ("python", "def f():\n # One\n # comment.\n" + " a()\n" * 5, True),
        ("python", "def f():\n # One\n # comment.\n" + " a()\n" * 6, False),
        ("java", "\n/** Does. */\nvoid f() {\n" + "a();\n" * 10 + "}", True),
        ("java", "\n/** Does. */\nvoid f() {\n" + "a();\n" * 11 + "}", False),
        ("go", "\n// f does.\nfunc f() {\n// Why.\n" + "a()\n" * 15 + "}", True),
    ],
)
def test_comments(language, code, is_met):
    assert graded(language, code).rules.comments == is_met


@pytest.mark.parametrize(
    ("language", "code", "faults"),
    [
        ("python", "def add(a, b):\n return a + b\ndef g(foo, tmp2): 1", ["g", "foo", "tmp2"]),
        ("python", "def scan(n, q):\n for w in q:\n  x1 = r = l2 = 1\n" + " a()\n" * 3,
         ["q", "r", "l2"]),
        ("java", "int q; void scan() { for (int p = 0; ; ) try {} catch (E e) {} }", ["q"]),
        ("go", "func (p T) scan(r R, q Q) {\n" + "a()\n" * 5 + "}", ["q"]),
        ("python", "for p, (u, [v, *w]) in e:\n q = [1 for (a, (b, c)) in e]", ["q"]),
        ("go", "func scan(less func(p, q int) bool) {\nvar walk func(u int)\nvar d int\n"
         + "a()\n" * 5 + "}\ntype T interface{ Scale(a, e int) }", ["d"]),
        ("java", "interface T { int add(int a, int b); } int q; void scan() { a(); }", ["q"]),
    ],
)  # fmt: skip
def test_meaningful_names(language, code, faults):
    assert names("meaningful_names", language, code) == faults
