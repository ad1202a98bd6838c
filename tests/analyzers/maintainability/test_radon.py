"""Python's figures are radon's, to the last digit."""

import ast
import textwrap
from pathlib import Path

import pytest
from radon.complexity import cc_visit
from radon.metrics import h_visit, mi_compute, mi_parameters, mi_visit

from assay_analyzers import maintainability
from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import parse
from assay_languages.python import language as python

# Without these, most of the programs below would have no volume, or an index cut off at 100.
BALLAST = "".join(f"v{i} = w{i} * {i + 2}\n" for i in range(20))

PROGRAMS = [
    # Logical lines
    "x = a[1:]\ny: int = 1\nz = {1: 2}\nw = lambda: 0\n(u := 1)\n",
    "if a: b\nif a: b; c\nif a: b(); c[1:]\nc[1:]; d\nif a: 1.5e-3; b\nif a: 'x'; b\na;\n",
    "if a:  # why: because\n    b = 1 + \\\n        2\n",
    "x = [\n    1,  # one\n\n    # two\n    2,\n]\n",
    "x = ':;#(' + \"\\\"\" + '''\n\n# no\n'''\n",
    "a = 1\r\n# note\r\n\r\nb = 2\r\n",
    "a = 1\n\f\nb = '''\u2028\x85'''\n",
    # Comments
    '"""One line."""\n# note\n',
    'def f():\n    r"""Two\n\n    lines.\n    """\n',
    '"""Two\nlines."""  # and a comment\n',
    '"a" "b"\n("""c\nd""")\nf"""e\n{a + b}"""\n',
    # Operands
    "a + 1, a + 1.0, a + True, a + 0x1, a + 0j, a + False, a + 1.5, a + 15e-1, a + 2j\n",
    "a + 'a', x.a + \"\\x61\", b'a' + r'\\x61', 'a' 'b' + ab, f'a' + f'a', None + ..., ﬁ + fi\n",
    "(a) + ((a)), a[0] + a[0], f() + f(), -a - +a, ~a, not a, a + -1\n",
    "a and b and c, a and (b and c), a or b and c or d\n",
    "a < b <= c, a is not b, a not in b, a is b, a in b, not a == b\n",
    "a ^ b & a | b, a ** -b ** a, a @ b // a\n",
    "a += 1\na = a + 1\na >>= b\n",
    "f(*a + b, **a | b), [*a + b], f(*a or b)\nwith a or b as c: pass\n",
    "x: int | None = 1\ny: list[int] | None | a.b = 2\n",
    "x = (a  # left\n    + b)\n",
    "def f(a):\n    return a + 1\ndef g(a):\n    return a + 1\ndef f(a):\n    return a + 1\n",
    "@d(a + b or c)\ndef f(x=a + b or c, y: a | b = 1) -> a | b:\n    return lambda z=a + b: z\n",
    "@d(a + b or c)\nclass A(a + b or c):\n    x = a if b else c\n",
    "await a ** b, await a + b, a + b\nmatch a:\n  case -1 - 2j: a\n  case 1 - 2j: a\n",
    # Decisions
    "match a:\n  case b,: a\n  case (b): a\nmatch a:\n  case b,: a\n",
    "if a: pass\nelif b: pass\nelse: pass\n",
    "for a in b: pass\nelse: pass\nwhile a: pass\nelse: pass\n",
    "try: a\nexcept A: b\nexcept (B, C) as e: b\nexcept: b\nelse: c\nfinally: d\n",
    "try: a\nexcept* A: b\nexcept* B: b\nelse: c\n",
    "[a for a in b if a if b for c in d], {a for a in b if a}, {a: 1 for a in b if a}\n",
    "f(a for a in b if a)\nassert a and b, c if d else e\nwith a: pass\n",
    "match a:\n  case 1: a\n  case None: a\n  case b.c if a: a\n  case b, c: a\n",
    "match a:\n    case b if b: pass\n    case _: pass\n",
    "match a:\n  case -1 | -2.5: a\n  case [-1, {-3: A(b=-4)}]: a\n  case 1 + 2j: a\n",
    "def f():\n    def g():\n        if a: pass\n    class A:\n        x = a or b\n",
    "class A:\n    async def f(self):\n        async for a in b: pass\n"
    "    class B:\n        def g(self):\n            if a: pass\n",
]


def measure(code):
    return maintainability_of(parse(python, code))


def assert_equals_radon(ours, code):
    volume, complexity, lines, _ = mi_parameters(code)
    assert ours.halstead_volume == volume
    assert ours.index_without_comments == mi_compute(volume, complexity, lines, 0)
    assert ours.index == mi_visit(code, multi=True)


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_file(program):
    code = f"{BALLAST}# note\n{program}"
    assert_equals_radon(measure(code), code)


@pytest.mark.parametrize("code", ["", "# only this", "print(f(x))\n", "a + b"])
def test_next_to_nothing(code):
    assert_equals_radon(measure(code), code)


def test_a_byte_order_mark_changes_nothing():
    code = f'"""Two\nlines."""\n{BALLAST}'
    assert measure(f"\ufeff{code}") == measure(code)


@pytest.mark.parametrize("name", ["measure", "scopes", "halstead", "recursion"])
def test_real_code_and_each_function_as_a_file_of_its_own(name):
    code = Path(maintainability.__file__).with_name(f"{name}.py").read_text()
    ours = measure(code)
    assert_equals_radon(ours, code)
    nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.FunctionDef)]
    spans = sorted((node.lineno, node.end_lineno, node.name) for node in nodes)
    assert [(each.line, each.end_line, each.name) for each in ours.functions] == spans
    for function in ours.functions:
        alone = textwrap.dedent("\n".join(code.split("\n")[function.line - 1 : function.end_line]))
        assert_equals_radon(function, alone)
        assert function.cyclomatic == cc_visit(alone)[0].complexity
        assert function.halstead_volume == h_visit(alone).functions[0][1].volume
