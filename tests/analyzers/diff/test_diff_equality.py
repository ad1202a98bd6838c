import pytest


@pytest.mark.parametrize(
    ("language", "answer", "reference"),
    [
        ("python", "f(\n  a,\n  b,\n)  # why", "f(a, b)"),
        ("python", "f(); g();", "f()\n    g()"),
        ("python", "x = (a\n + b)", "x = a + \\\n b"),
        ("python", "x, y = (a, b)", "(x, y) = a, b"),
        ("python", '"""Docs."""\n    f()', "f()"),
        ("python", "f('it\\'s', '', b'x')", 'f("it\'s", """""", B"x")'),
        ("python", "f(r'\\d')", "f('\\\\d')"),
        ("python", "f('a'\n 'b')", "f('ab')"),
        ("python", "f(f'{a} \"b\"')", 'f(f"{a} \\"b\\"")'),
        ("python", "from m import (\n     x,\n     y,\n    )", "from m import x, y"),
        ("python", "with (f() as x, g()): pass", "with f() as x, g():\n        pass"),
        ("python", "x = a[1, 2,]", "x = a[1, 2]"),
        ("python", "class C(): pass", "class C: pass"),
        ("java", "f(a, /* why */ b);; // so", "f(a,b);"),
        ("java", "int[] x = {1, 2,};", "int[] x = {1, 2};"),
        ("java", "f((x) -> (a + b));", "f(x -> a + b);"),
        ("java", 'f("""\n    a\n      "b"\n    """);', 'f("a\\n  \\"b\\"\\n");'),
        ("java", "@A() int x;", "@A int x;"),
        ("go", "f(\na,\nb,\n); g();", "f(a, b)\ng()"),
        ("go", 'f(`a"\\`)', 'f("a\\"\\\\")'),
        ("go", "if (a > b) { /* why */ }", "if a > b {\n}"),
        ("go", "var (\nx = 1\ny = 2\n)", "var x = 1\nvar y = 2"),
    ],
)
def test_layout_never_matters(diff_bodies, language, answer, reference):
    found = diff_bodies(language, answer, reference)
    assert (found.perfect, found.similarity, list(found.edits)) == (True, 1, [])


@pytest.mark.parametrize(
    ("language", "answer", "reference"),
    [
        ("go", 'package p\nimport (\n"a"\n"b"\n)\n', 'package p\nimport "a"\nimport "b"'),
        ("java", "import a . /* c */ B;; class A {};", "import a.B; class A {}"),
        ("python", "\ufeffx = '''a\r\nb'''\r\n", "x = '''a\nb'''"),
        ("python", "# Only this.\n", ""),
    ],
)
def test_layout_of_a_file_never_matters(diff, language, answer, reference):
    assert diff(language, answer, reference).perfect


@pytest.mark.parametrize(
    ("language", "answer", "reference"),
    [
        *(
            (language, f"f({answer});", f"f({reference});")
            for language in ("python", "java", "go")
            for answer, reference in [
                ("a < b", "a <= b"),
                ("a - b", "b - a"),
                ("a, b", "b, a"),
                ("(a + b) * 2", "a + b * 2"),
                ("-a", "a"),
                ("1", "1.0"),
                ('"a b"', '"a  b"'),
                ('"1"', "1"),
                ('"a // b # c"', '"a // b # d"'),
                ("a.x", "a.y"),
                ("a,, b", "a, b"),
            ]
        ),
        ("python", "x = 1 if a else 2", "x = 2 if a else 1"),
        ("python", "if a:\n        f()\n        g()", "if a:\n        f()\n    g()"),
        ("python", "x = (a,)", "x = (a)"),
        ("python", "(x,) = a", "(x) = a"),
        ("python", "x = a[1,]", "x = a[1]"),
        ("python", "f(),", "f()"),
        ("python", "x = a[1:]", "x = a[:1]"),
        ("python", "x = a not in b", "x = a in b"),
        ("python", "x = b'a'", "x = 'a'"),
        ("python", "x = r'\\n'", "x = '\\n'"),
        ("python", "x = f'{a}'", "x = '{a}'"),
        ("python", "x = f'{a:>3}'", "x = f'{a:>4}'"),
        ("python", "f'{g()}'\n    f()", "f()"),
        ("python", "'a', g()\n    f()", "f()"),
        ("python", "from .m import x", "from ..m import x"),
        ("python", "match a:\n     case (x,): pass", "match a:\n     case (x): pass"),
        ("java", "f(a > 0 ? 1 : 2);", "f(a > 0 ? 2 : 1);"),
        ("java", "f(a++);", "f(++a);"),
        ("java", "f('a');", 'f("a");'),
        ("java", "long x;", "int x;"),
        ("java", "final int x;", "int x;"),
        ("java", "f()", "f();"),
        ("java", "if (c); f();", "if (c) f();"),
        ("java", "for (f();;) {}", "for (;;f()) {}"),
        ("go", "if a > b { f() } else { g() }", "if a > b { g() } else { f() }"),
        ("go", "x := 1", "x = 1"),
        ("go", "for f(); ; {}", "for ; ; f() {}"),
        ("go", "f(a...)", "f(a)"),
        ("go", "const (\nx = iota\ny = iota\n)", "const x = iota\nconst y = iota"),
    ],
)
def test_meaning_always_shows(diff_bodies, language, answer, reference):
    for found in diff_bodies(language, answer, reference), diff_bodies(language, reference, answer):
        assert not found.perfect
        assert 0 < found.similarity < 1
        assert found.edits


@pytest.mark.parametrize(
    ("name", "answer", "reference", "is_perfect"),
    [
        ("ExampleF", "// Output: 2", "// Output: 1", False),
        ("ExampleF", "// Output:\n// 1\n// 3", "// Output:\n// 1\n// 2", False),
        ("ExampleF", "// Unordered output: 1", "// Output: 1", False),
        ("ExampleF", "/* Output: 2 */", "/* Output: 1 */", False),
        ("ExampleF", "", "// Output: 1", False),
        ("ExampleF", "// Why.\n\n\t// Output: \n\t// 1", "// Output:\n// 1", True),
        ("TestF", "// Output: 2", "// Output: 1", True),
    ],
)
def test_the_output_of_an_example_is_compared(diff, name, answer, reference, is_perfect):
    files = (f"package p\nfunc {name}() {{\nF()\n{end}\n}}" for end in (answer, reference))
    found = diff("go", *files)
    assert (found.perfect, len(found.edits)) == (is_perfect, 0 if is_perfect else 1)
