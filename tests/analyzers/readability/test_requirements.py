import pytest

from assay_analyzers.parsed import parse
from assay_analyzers.readability.requirements import check_requirements
from assay_languages.registry import LANGUAGES
from assay_proto.v1 import task_pb2 as pb

SNAKE, CAMEL = pb.NAMING_STYLE_SNAKE, pb.NAMING_STYLE_CAMEL
EVERYTHING = {
    "function_names": SNAKE,
    "variable_names": SNAKE,
    "max_line_length": 80,
    "max_function_lines": 20,
    "comments": pb.COMMENT_STYLE_LINE,
    "function_count": 1,
    "loops": pb.LOOP_STYLE_FOR,
}
FILES = {"python": "{}", "java": "class A {{\n{}\n}}", "go": "package a\n{}\n"}


def unmet(language, code, task=None, **demands):
    """The findings for some top-level code, or the members of a Java class."""
    parsed = parse(LANGUAGES[language], FILES[language].format(code))
    met, findings = check_requirements(parsed, pb.Task(requirements=demands, **(task or {})))
    broken = {finding.rule for finding in findings}
    assert {f.name: value for f, value in met.ListFields()} == {k: k not in broken for k in demands}
    return findings


def faulted(*arguments, **demands):
    return [finding.message.split("`")[1] for finding in unmet(*arguments, **demands)]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", ""),
        ("python", '"""Nothing."""\n# at all\nimport os\npass'),
        ("java", "// nothing"),
        ("go", 'import "fmt"'),
        ("python", 'def f():\n "Does."\ndef g(): pass\ndef h(): ...\nf()'),
        ("java", "A() {} void f() { /* to do */ }"),
        ("go", "func f() {}"),
    ],
)
def test_an_empty_file_obeys_nothing(language, code):
    assert [f.rule for f in unmet(language, code, **EVERYTHING)] == list(EVERYTHING)


def test_the_function_that_was_asked_for_needs_a_body():
    code = "def given(): return 1\ndef f(): pass"
    assert not unmet("python", code, max_line_length=80)
    assert unmet("python", code, {"entry_point": "f"}, max_line_length=80)


def test_a_script_may_have_a_function_with_no_body():
    assert not unmet("python", "def log(): pass\n" + "print(1)\n" * 4, max_line_length=80)


BINDINGS = {
    "python": """
async def f(aA, /, bB=1, *cC: int, dD: int, eE: int = 1, **fF):
    gG: int = 1
    hH, (iI, *jJ), [kK] = x
    [0 for lL, (mM, _) in x if (nN := 1)]
    with x as oO, x as (pP, qQ):
        self.rR = lambda sS, tT=1, *uU: other.notOurs
    try:
        other.notOurs = call(notOurs=1)
    except E as vV:
        match x:
            case [wW, *xX] | Point(notOurs=yY) | Color.notOurs as zZ: pass
""",
    "java": """
int aA, bB;
record R(int cC) {}
void f(int dD, int... eE) {
    int fF = 1, gG[];
    for (int hH = 0; ; ) for (int iI : x) g(jJ -> 1, (kK, lL) -> 2, (int mM) -> other.notOurs);
    try (var nN = g()) {} catch (E oO) {}
    if (x instanceof S pP && x instanceof R(int qQ)) switch (x) { case S rR -> g(); }
}""",
    "go": """
var aA, bB int
type T struct{ cC, dD int }
func (eE T) f(fF, gG int, hH ...int) (iI int) {
    jJ, kK := func(lL int) {}, other.notOurs
    for mM, nN := range x {}
    for oO := 0; ; {}
    switch pP := x.(type) {}
    select { case qQ := <-x: }
}""",
}


@pytest.mark.parametrize("language", BINDINGS)
def test_every_binding_form_is_examined(language, monkeypatch):
    monkeypatch.setattr("assay_analyzers.readability.outline._MOST_FINDINGS", 26)
    code = BINDINGS[language]
    names = [c + c.upper() for c in "abcdefghijklmnopqrstuvwxyz" if c + c.upper() in code]
    assert faulted(language, code, variable_names=SNAKE) == names
    assert faulted(language, code, variable_names=CAMEL) == []


@pytest.mark.parametrize(
    ("language", "style", "code", "faults"),
    [
        ("python", CAMEL, "l1 = myVar2 = _hidden = sum_ = _ = 1\nmy_var = 2", ["my_var"]),
        ("python", SNAKE, "__all__ = []\nMAX_SIZE = 3\ndef f():\n MOD = 7\n _ = 1", []),
        ("python", SNAKE, "def f(N):\n TOTAL = 0\n TOTAL += 1\n Sum = 2", ["N", "TOTAL", "Sum"]),
        ("python", SNAKE, "Point = namedtuple('P', 'x')\nSeen = set()", ["Seen"]),
        ("python", SNAKE, "Num = int | float\nGraph = defaultdict[int, int]\nGrid = t.List[int]\n"
         "Node = int\nKey: TypeAlias = 'A'\nFirst = nums[0]\nBits = left | 1", ["First", "Bits"]),
        ("python", SNAKE, "try:\n A_B = f()\nexcept E:\n A_B = 1\nC_D = 0\nif a:\n C_D = 1",
         ["C_D"]),
        ("java", CAMEL, "final int A_B, c_d; int E_F; A() { A_B = c_d = E_F = 1; }",
         ["c_d", "E_F"]),
        ("python", SNAKE, "maxvalue = maximum = filename = 1", ["maxvalue"]),
        ("java", CAMEL, "static final int pass_mark = 1; void f() { final int A_B = 1; }", []),
        ("java", SNAKE, "enum E { Red } void f() { int N = 0; N++; }", ["N"]),
        ("go", SNAKE, "const passMark = 1\ntype T struct{ Name, ID, FullName int }\n"
         "func f() { g() }", ["FullName"]),
        ("go", CAMEL, "var PassMark int\nfunc f() { Total, _ := g() }", ["Total"]),
    ],
)  # fmt: skip
def test_variable_names(language, style, code, faults):
    assert faulted(language, code, variable_names=style) == faults


@pytest.mark.parametrize(
    ("language", "style", "code", "faults"),
    [
        ("python", CAMEL, "class A:\n def __init__(s): 1\n async def a_b(s): 1", ["a_b"]),
        ("python", SNAKE, "class A(B):\n @override\n def aB(s):\n  def cD(): 1", ["cD"]),
        ("java", SNAKE, "A() { f(); } @Override void aB() {} int hashCode() {} void cD() {}",
         ["cD"]),
        ("java", SNAKE, "interface I { void aB(); } I i=new J() { public void cD() { f(); } };",
         ["aB"]),
        ("java", SNAKE, "M m = new M() { protected void aB() { f(); } void cD() {} };", ["cD"]),
        ("java", SNAKE, "@java.lang.Override void aB() { f(); } void forEach() {}", ["forEach"]),
        ("java", SNAKE, "class B extends C { void forEach() {} void aB() { super.aB(); }"
         "void cD() { super.aB(); } }", ["cD"]),
        ("python", CAMEL, "class A(B):\n def a_b(s): super().a_b()\n def c_d(s): s.c_d()", ["c_d"]),
        ("go", CAMEL, "func ParseURL() {}\nfunc main() { f() }\nfunc is_odd() {}", ["is_odd"]),
        ("go", SNAKE, "func Is_odd() {}\nfunc (T) ServeHTTP() {}\nfunc IsOdd() { f() }",
         ["IsOdd"]),
    ],
)  # fmt: skip
def test_function_names(language, style, code, faults):
    assert faulted(language, code, function_names=style) == faults


@pytest.mark.parametrize(
    ("task", "faults"),
    [
        ({"entry_point": "twoSum"}, ["allNums", "myTotal"]),
        ({"entry_point": "twoSum", "free_name": True}, ["twoSum", "allNums", "myTotal"]),
        ({"prompt": "Write twoSum(allNums: list), and keep myTotal low."}, ["myTotal"]),
        ({"prompt": "def twoSum (allNums):"}, ["myTotal"]),
        ({"prompt": "def twoSum[T](at=(0, (1, 2)), allNums=()) for myTotal"}, ["myTotal"]),
        ({"prompt": "def two_sum(allNums):", "entry_point": "two_sum", "free_name": True},
         ["twoSum", "myTotal"]),
        ({"files": {"a.py": b"def twoSum(allNums):\n myTotal = 1"}}, ["myTotal"]),
        ({"files": {"test_a.py": b"myTotal = twoSum(allNums=[])"}}, ["myTotal"]),
        ({"program": {"appended": "allNums = []\ntwoSum(allNums)"}}, ["allNums", "myTotal"]),
        ({"references": ["def twoSum(allNums): 1"]}, ["twoSum", "allNums", "myTotal"]),
    ],
)  # fmt: skip
def test_names_that_the_task_dictates_are_no_faults(task, faults):
    code = "def twoSum(allNums):\n myTotal = 0"
    assert faulted("python", code, task, function_names=SNAKE, variable_names=SNAKE) == faults


def test_the_tests_own_names_excuse_nothing():
    test = b"""package a
        func TestF(t *testing.T) {
            for _, eachRow := range []struct{ rawScore int }{{rawScore: 1}} {
                t.Run("", func(*testing.T) { f(eachRow.rawScore, T{passMark: 1}) })
            }
        }
    """
    code = "type T struct{ passMark int }\nfunc f(rawScore int, eachRow T) { g() }"
    task = {"files": {"a_test.go": test}}
    assert faulted("go", code, task, variable_names=SNAKE) == ["rawScore", "eachRow"]


def test_a_line_may_be_as_wide_as_the_limit():
    code = "func f() {\r\n\tg(`éééé`) // ab\r\n}"
    assert not unmet("go", code, max_line_length=19)
    assert [f.line for f in unmet("go", code, max_line_length=18)] == [3]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", '@cache\ndef f():\n """A\n\n b."""\n # c\n x = 1\n\n return x  # d\n\n # e\n'),
        ("java", "/** A. */\n@Override\nint f() {\n /* b\n c */\n\n return 1;\n}"),
        ("go", "// A.\nfunc f() {\n // b\n\n return\n}"),
    ],
)
def test_documentation_does_not_lengthen_a_function(language, code):
    assert not unmet(language, code, max_function_lines=4)
    assert unmet(language, code, max_function_lines=3)


@pytest.mark.parametrize(
    ("language", "code", "faults"),
    [
        ("python", 'def f():\n # a\n r"""Does."""\n def g(): return 1', ["g"]),
        ("python", '"""Module."""\n# Does.\ndef f():\n x = 1\n "Late."\ndef g(): r""', ["f", "g"]),
        ("java", "/** Does. */\n\n@Override\nvoid f() { g(); }\n/** */\nvoid g() {}", ["g"]),
        ("java", "// Does.\nvoid f() { g(); /** Inside. */ }\nvoid g() {}", ["f", "g"]),
        ("go", "// f does.\n//\n//go:noinline\nfunc f() { g() }\n//go:noinline\nfunc g() {}",
         ["g"]),
        ("go", "// Apart.\n\nfunc f() { g() } // Of f.\nfunc g() {}", ["f", "g"]),
    ],
)  # fmt: skip
def test_function_comments(language, code, faults):
    assert faulted(language, code, comments=pb.COMMENT_STYLE_FUNCTION) == faults


@pytest.mark.parametrize(
    ("language", "code", "bare_lines"),
    [
        ("python", "#one\na = 1\nb = 2  # two\nc = f(\n 1)  # three\nd = 4", []),
        ("python", "# one\n# two\n# three\ndefault = 1\nb = ' # no '\nc = 3  # noqa", [5, 6]),
        ("python", 'import a\ndef f():\n """Does."""\n return 1', [4]),
        ("python", "if a:\n # one\n b = 1\n c = 2  #", [1, 4]),
        ("java", "void f() {\n// one\nif (a) {\nb(); // two\n} else {\n/* c */\nc();\n}}", []),
        ("go", "// f does.\nfunc f() {\na()\n// two\nb()\n}", [4]),
        ("python", "# a\nif a:\n f()\n# b\nelif b:\n g()\nelse:  # c\n h()\ni()", [3, 9]),
        ("java", "void f() {\nif (a) {\n// b\n} else {\ng();\n// end\n}\nh();\n}", [3, 9]),
        ("go", "func f() {\nswitch {\n// a\ncase a:\ng()\n}\n}", [3]),
        ("java", "/** Adds. */\nint f() { return 1; }", [3]),
        ("go", "// f adds\n// things.\nfunc f() { g() }", [4]),
        ("go", "func f() { g() } // Adds.", []),
        ("python", "def f():\n 'Does.'\n 'One.'\n return 1", [4]),
    ],
)
def test_line_comments_are_tied_to_lines(language, code, bare_lines):
    assert [f.line for f in unmet(language, code, comments=pb.COMMENT_STYLE_LINE)] == bare_lines


@pytest.mark.parametrize(
    ("language", "code", "count"),
    [
        ("python", "def f():\n def g(): 1\n return map(g, lambda: 1)", 2),
        ("python", "def f():\n g = 1  # h()\n return g\ndef g(): h()\ndef h(): g()", 1),
        ("python", "def f(): A().g()\nclass A:\n def __init__(s): 1\n def g(s): 1", 3),
        ("python", "def f(): 1\nclass A:\n def __init__(s): 1", 1),
        ("python", "def f(s): s.g = g\ndef g(): h()\ndef h(): 1\nh = cache(h)", 3),
        ("python", "def unused(): 1\ndef named(): helper()\ndef helper(): 1", 2),
        ("java", "private A() {} void f() { int g = g(A::h); } int g() {} T h() {} T i() {}", 3),
        ("java", "void f() { new B<>(); } class B<T> { B() {} String toString() {} }", 3),
        ("go", "func f() { g(func() {}) }\nfunc g(t T) { t.h() }\nfunc (T) h() {}\nfunc i() {}", 3),
        # Demos and tests are no helpers.
        ("java", "void f() { a(); } void main() { f(); g(); } void g() {} @Test void h() {}", 1),
        ("go", "func main() {}\nfunc init() {}\nfunc g() { h() }\nfunc h() {}", 2),
        ("go", "func f() { a() }\nfunc init() { g() }\nfunc g() {}", 3),
        ("python", "def f(): 1\ndef test_f(): f()\ndef main(): f()\nmain()", 1),
        ("python", "def f(): 1\ndef g(): f()\nif __name__ == '__main__':\n g()", 1),
        ("python", "def f(): test_a()\ndef test_a(): 1", 2),
        # A name that means something else.
        ("java", "int f() { return Math.max(a.size, A.g()); } T max() {} T size() {} T g() {}", 2),
        ("python", "def f(s): sorted(s.split(), key=len)\ndef key(): 1\ndef split(): 1", 1),
        ("python", "class A:\n def f(s): max(math.gcd())\n def max(s): 1\n def gcd(s): 1", 1),
        ("python", "class A:\n def f(s): s.p\n def g(s): 1\n p = property(g)", 2),
        ("go", "func f(p T) { g(T{count: p.count}) }\nfunc count() {}", 1),
        # Overrides with no annotation.
        ("java", "void f() { new B(); } class B implements R { void run() { g(); } } T g() {}", 3),
        ("java", "M m = new M() { protected void g() {} }; void f() { a(); }", 2),
        ("java", "void f() { a(); } void g() { new M() { public void h() {} }; }", 1),
    ],
)  # fmt: skip
def test_only_functions_in_use_count(language, code, count):
    task = {"entry_point": "f"}
    assert [n for n in range(6) if not unmet(language, code, task, function_count=n)] == [count]


@pytest.mark.parametrize(
    ("language", "code", "task"),
    [
        ("go", "func main() { g() }\nfunc g() {}", {}),
        ("go", "func main() { g() }\nfunc g() {}", {"streams": {}, "prompt": "Use `g`."}),
        ("java", "@Test void a() { b(); } void b() {} void c() {}", {}),
        ("python", "def test_a(): b()\ndef b(): 1\ndef testament(): 1",
         {"kind": pb.TASK_KIND_WRITE_TESTS, "entry_point": "f"}),
    ],
)  # fmt: skip
def test_a_main_or_a_test_counts_where_no_function_is_called(language, code, task):
    assert not unmet(language, code, task, function_count=2)


@pytest.mark.parametrize(
    ("language", "code", "obeys"),
    [
        ("python", "for a in b: pass", ["for"]),
        ("python", "a = [b for b in c]", ["for"]),
        ("python", "while a: pass", ["while"]),
        ("python", "while a: sum(b for b in c)", []),
        ("python", "a = 'for while'", []),
        ("java", "void f() { for (;;) for (int a : b) {} }", ["for"]),
        ("java", "void f() { do {} while (a); while (a) {} }", ["while"]),
        ("go", "func f() { for range a { for ; a; i++ {} } }", ["for"]),
        ("go", "func f() { for a { for { for ; a; {} } } }", ["while"]),
    ],
)
def test_loops(language, code, obeys):
    styles = {"for": pb.LOOP_STYLE_FOR, "while": pb.LOOP_STYLE_WHILE}
    assert [name for name in styles if not unmet(language, code, loops=styles[name])] == obeys


def test_code_too_deep_to_examine_obeys_nothing():
    [finding] = unmet("go", "var a = " + "(" * 5000 + "1" + ")" * 5000, variable_names=SNAKE)
    assert "too deeply nested" in finding.message
