import subprocess
import sys

import pytest

from assay_analyzers.diff.review import MAX_EDITS
from assay_proto.v1.analyzer_pb2 import MEASURE_DIFF
from assay_proto.v1.result_pb2 import EDIT_KIND_CHANGED, EDIT_KIND_EXTRA, EDIT_KIND_MISSING
from support.tasks import make_task


def messages(found):
    return [edit.message for edit in found.edits]


@pytest.mark.parametrize(
    ("language", "answer", "reference", "expected"),
    [
        ("python", "f()\n    assert a", "f()", "extra assertion, line 3: `assert a`"),
        ("java", "f();\nassertTrue(a);", "f();", "extra assertion, line 3: `assertTrue(a);`"),
        (
            "go",
            "f()",
            "if a > 1 {\nt.Fail()\n}\nf()",
            "missing assertion, line 2: `if a > 1 { t.Fail() }`",
        ),
        ("go", "f(1)", "f(2)", "changed value in statement, line 2: `1` instead of `2`"),
        (
            "python",
            "assert a < 1",
            "assert a <= 1",
            "changed operator in assertion, line 2: `a < 1` instead of `a <= 1`",
        ),
        (
            "java",
            "f(c ? 1 : 2);",
            "f(c ? 2 : 1);",
            "changed order in statement, line 2: `c ? 1 : 2` instead of `c ? 2 : 1`",
        ),
        (
            "java",
            "assertDoesNotThrow(() -> A.f());",
            "A.f();",
            "assertion in place of statement, line 2: "
            "`assertDoesNotThrow(() -> A.f());` instead of `A.f();`",
        ),
        (
            "python",
            "f(1, 2, 3)",
            "f(4, 5, 6)",
            "changed statement, line 2: `f(1, 2, 3)` instead of `f(4, 5, 6)`",
        ),
        (
            "go",
            "got := f()\ng(got, got)",
            "x := f()\ng(x, x)",
            "renamed variable, line 2: `got` instead of `x`",
        ),
        (
            "python",
            "if a:\n        f()\n    g()",
            "if a:\n        f()\n        g()",
            "moved statement, line 4: `g()`, from line 4 of the reference",
        ),
        (
            "java",
            "try {\nf(1);\ng(2);\n} finally {}",
            "f(1);\ng(2);",
            "extra statement, line 2: `try { f(1); g(2); } finally {}`",
        ),
        ("java", "int x = 1", "int x = 1;", "syntax error, line 2: expected `;`"),
    ],
)
def test_one_difference_is_one_remark(diff_bodies, language, answer, reference, expected):
    assert messages(diff_bodies(language, answer, reference)) == [expected]


def test_tests_imports_and_decorators_are_named(diff):
    reference = "import a\ndef test_x():\n    assert f(1)\ndef test_y():\n    g()\n"
    answer = "import a\nimport os\n@slow\ndef test_z():\n    assert f(1)\n"
    assert messages(diff("python", answer, reference)) == [
        "extra import, line 2: `import os`",
        "extra decorator in test, line 3: `@slow`",
        "changed name of test, line 4: `test_z` instead of `test_x`",
        "missing test, line 5: `test_y`",
    ]


def test_an_assertion_is_followed_into_another_test(diff):
    reference = "def test_a():\n    assert f(1)\n    assert not g.h(2, 3)\n"
    answer = "def test_a():\n    assert f(1)\ndef test_b():\n    assert not g.h(2, 4)\n"
    assert messages(diff("python", answer, reference)) == [
        "extra test, line 3: `test_b`",
        "moved assertion, line 4: `assert not g.h(2, 4)`, from line 3 of the reference",
        "changed value in assertion, line 4: `4` instead of `3`",
    ]


def test_positions_count_characters_from_one(diff):
    found = diff("python", "import os\nf('é', 1)\n", "\n\nf('é', 2)\nclass C: pass\n")
    places = [(e.kind, e.line, e.column, e.HasField("reference_line")) for e in found.edits]
    assert places == [
        (EDIT_KIND_EXTRA, 1, 1, False),
        (EDIT_KIND_CHANGED, 2, 8, True),
        (EDIT_KIND_MISSING, 2, 10, True),
    ]
    assert [edit.reference_line for edit in found.edits[1:]] == [3, 4]


def test_a_rename_and_a_move_cost_less_than_a_value(diff_bodies):
    def similarity(answer):
        return diff_bodies("java", answer, "int x = f(1); g(x, x); h(x);").similarity

    value = similarity("int x = f(2); g(x, x); h(x);")
    assert value < similarity("int y = f(1); g(y, y); h(y);") < 1
    assert value < similarity("int x = f(1); h(x); g(x, x);") < 1
    assert similarity("int y = f(1); g(y, a); h(y);") < value


def test_a_field_named_like_a_local_is_not_renamed_with_it(diff_bodies):
    assert messages(diff_bodies("python", "y = a.y", "x = a.x")) == [
        "renamed variable, line 2: `y` instead of `x`",
        "changed name in statement, line 2: `y` instead of `x`",
    ]


def test_the_nearest_reference_counts(diff):
    found = diff("python", "f(1, 2)", "import os", "f(1, 3)", "f(4, 5)")
    assert (found.reference, len(found.edits)) == (1, 1)
    assert diff("python", "f(4, 5)", "f(1, 3)", "f(4,5)").reference == 1
    assert diff("python", "f()") is None


def test_code_that_does_not_parse_is_still_compared(diff):
    reference = "class A { void a() { f(1); g(2); } void b() { h(3); k(4); } }"
    found = diff("java", reference[:-8], reference)
    assert 0.6 < found.similarity < 1
    assert any(message.startswith("syntax error") for message in messages(found))


def test_the_review_is_bounded_and_printable(diff):
    found = diff("python", f"f('\x1b[2J{'a' * 9000}')\n" * 3 + "g()\n" * 500, "import a")
    assert len(found.edits) == MAX_EDITS
    assert messages(found)[-1].startswith("405 more differences")
    assert all(message.isprintable() and len(message) < 250 for message in messages(found))


@pytest.mark.parametrize(
    ("language", "answer", "cause"),
    [
        ("python", "x = " + "[" * 5000 + "]" * 5000, "levels of nesting"),
        ("go", "(" * 50_000, "tokens that do not parse"),
        ("python", "f()\n" * 30_000, "syntax nodes"),
        ("java", "class A { void a() { " + "a<" * 100_000, "too long to parse"),
        ("java", "/* " * 100_000, "too long to parse"),
    ],
    ids=["deep", "broken", "large", "ambiguous", "unclosed"],
)
def test_an_answer_past_a_limit_says_so(diff, language, answer, cause):
    found = diff(language, answer, "f();")
    assert (found.similarity, found.perfect) == (0, False)
    assert cause in found.edits[0].message


def test_the_hash_seed_changes_nothing():
    script = """
from assay_analyzers.diff import References
from assay_languages.python.language import GRAMMAR
def tests(step):
    return "".join(f"def t{n * step}(x): f({n * step % 5}, x); g({n % 3})\\n" for n in range(30))
print(References(GRAMMAR, [tests(2)]).diff(tests(3)))
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert b"edits" in first


async def test_a_task_is_diffed_only_when_asked_and_when_it_has_references(judge):
    files, code = {"a.py": "def f():\n    pass\n"}, "def test_f():\n    pass\n"
    task = make_task("python", files, references=[code])
    assert (await judge(task, code, [MEASURE_DIFF])).diff.perfect
    assert (await judge(task, "", [MEASURE_DIFF])).HasField("diff")
    assert not (await judge(task, code, [])).HasField("diff")
    assert not (await judge(make_task("python", files), code, [MEASURE_DIFF])).HasField("diff")
