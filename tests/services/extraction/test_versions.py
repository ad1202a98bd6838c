"""Which of several versions is the answer, for solutions and tests in every language."""

from dataclasses import dataclass

import pytest

from assay.extraction import extract
from assay_proto.v1.task_pb2 import Response, Task
from support.tasks import make_task


@dataclass
class Subject:
    task: Task
    file: str
    """Its only function has BODY for a body."""
    steps: tuple[str, str]
    comment: str

    def code(self, *lines):
        return self.file.replace("BODY", "".join(f"    {line}\n" for line in lines))

    @property
    def right(self):
        return self.code(*self.steps)

    @property
    def other(self):
        return self.right.replace("2", "3")

    def block(self, code):
        return f"```{self.task.language}\n{code}```\n"

    def code_in(self, layout, **parts):
        parts = {"right": self.right, "other": self.other, **parts}
        text = layout.format(**{name: self.block(code) for name, code in parts.items()})
        return code_in(text, self.task)


def code_in(text, task):
    return extract(Response(response=text), task, "smart").code


def writing(language, **fields):
    return Task(kind="TASK_KIND_WRITE_CODE", language=language, **fields)


SUBJECTS = {
    "python solution": Subject(
        writing("python", entry_point="twice"),
        "import math\n\ndef twice(n):\nBODY",
        ("m = math.floor(n)", "return m * 2"),
        "#",
    ),
    "java solution": Subject(
        writing("java", entry_point="Solution.twice"),
        "import java.util.*;\n\nclass Solution {\n  int twice(int n) {\nBODY  }\n}\n",
        ("int m = List.of(n).get(0);", "return m * 2;"),
        "//",
    ),
    "go solution": Subject(
        writing("go", entry_point="twice"),
        'package a\n\nimport "math"\n\nfunc twice(n float64) float64 {\nBODY}\n',
        ("m := math.Floor(n)", "return m * 2"),
        "//",
    ),
    "python tests": Subject(
        make_task("python", {"a.py": "def twice(n):\n    return n + n\n"}),
        "from a import twice\n\ndef test_twice():\nBODY",
        ("m = twice(1)", "assert m == 2"),
        "#",
    ),
    "java tests": Subject(
        make_task("java", {"A.java": "class A { static int twice(int n) { return n + n; } }\n"}),
        "import org.junit.jupiter.api.*;\n\nclass ATest {\n  @Test\n  void twice() {\nBODY  }\n}\n",
        ("int m = A.twice(1);", "Assertions.assertEquals(2, m);"),
        "//",
    ),
    "go tests": Subject(
        make_task("go", {"a.go": "package a\n\nfunc twice(n int) int { return n + n }\n"}),
        'package a\n\nimport "testing"\n\nfunc TestTwice(t *testing.T) {\nBODY}\n',
        ("m := twice(1)", "if m != 2 { t.Fail() }"),
        "//",
    ),
}
PYTHON = SUBJECTS["python solution"]


@pytest.fixture(params=SUBJECTS)
def subject(request):
    return SUBJECTS[request.param]


@pytest.mark.parametrize(
    "layout",
    [
        "{right}One frequent pitfall looks like this:\n{other}",
        "{right}The original version was off by one:\n{other}",
        "**After:**\n{right}**Before:**\n{other}",
        "{right}Don't write this:\n{other}",
        "{right}Compare:\n{other}That is incorrect for odd numbers.",
        "{right}It fails if the input is missing. Another form:\n{other}",
        "{right}If this does not work, try another form:\n{other}",
        "{right}That rounds correctly. Alternatively:\n{other}",
        "## First try (broken)\n{other}## Another try\n{right}",
        "{other}That version doesn't work for 1, which calls for another idea:\n{right}",
        "{other}That is wrong. You can write:\n{right}",
        "{other}To avoid a common mistake, write:\n{right}",
        "{other}The original code had a bug, so I rewrote it:\n{right}",
        "{other}Sorry for my mistake:\n{right}",
        "{other}Tidier:\n{right}",
        "{other}Below is a shorter form of the original solution:\n{right}",
        "{other}The original code had a bug, and the new one is:\n{right}",
        "{right}Alternatively, though this fails when n is odd:\n{other}",
    ],
)
def test_what_the_prose_disowns_loses(subject, layout):
    assert subject.code_in(layout) == subject.right


@pytest.mark.parametrize(
    "lines",
    [
        (),
        ("COMMENT to do",),
        ("...",),
        ("log(n)", "COMMENT ..."),
        ("log(n)", "COMMENT Rest of code"),
    ],
)
@pytest.mark.parametrize("layout", ["{right}In outline:\n{part}", "{part}You can write:\n{right}"])
def test_an_empty_or_elided_body_loses_on_either_side(subject, layout, lines):
    part = subject.code(*(line.replace("COMMENT", subject.comment) for line in lines))

    assert subject.code_in(layout, part=part.replace("(n)", "(k)")) == subject.right


def test_a_whole_correction_may_invite_more(subject):
    final = f"{subject.right}{subject.comment} ... and more\n"

    assert subject.code_in("{other}Corrected:\n{final}", final=final) == final


def test_a_correction_may_add_an_empty_method():
    subject = SUBJECTS["go tests"]
    final = f"{subject.right}\ntype fake struct{{}}\n\nfunc (fake) Close() {{}}\n"

    assert subject.code_in("{other}Corrected:\n{final}", final=final) == final


@pytest.mark.parametrize("prose", ["Step by step:", "We update a total. To begin:", "Finally:"])
def test_lines_that_only_repeat_the_answer_lose(subject, prose):
    for part in subject.code(subject.steps[0]), subject.right.rpartition("\n\n")[2]:
        assert subject.code_in(f"{{right}}{prose}\n{{part}}", part=part) == subject.right


def test_a_version_may_only_delete_lines(subject):
    first, last = subject.steps
    inside, at_the_end = subject.code(first, "log(m)", last), subject.code(first, last, "log(m)")

    assert subject.code_in("{draft}Quieter:\n{right}", draft=inside) == subject.right
    assert subject.code_in("{draft}Fixed:\n{right}", draft=at_the_end) == subject.right


def test_a_divisor_is_no_comment():
    final = "def twice(n):\n    return n * 4 // 2\n"
    draft = "import math\n" + final.replace("2", "3")

    assert PYTHON.code_in("{draft}Tidier:\n{final}", draft=draft, final=final) == final


def test_a_version_that_was_cut_off_loses_even_if_it_parses(subject):
    cut = subject.block(subject.code("log(0)", "END")).partition("    END")[0]

    assert code_in(f"{subject.block(subject.right)}Faster:\n{cut}", subject.task) == subject.right


def test_a_whole_correction_needs_no_closing_fence(subject):
    text = subject.block(subject.other) + "Fixed:\n" + subject.block(subject.right)

    assert code_in(text.removesuffix("```\n"), subject.task) == subject.right


@pytest.mark.parametrize("margin", ["> ", ">", "  > > "])
def test_a_block_in_a_blockquote_loses_its_marks(subject, margin):
    lines = f"Try:\n{subject.block(subject.right)}".splitlines()
    text = "".join(f"{margin}{line}".rstrip() + "\n" for line in lines)
    found = code_in(f"{text}\nThat is all.", subject.task)

    assert found.split() == subject.right.split()
    assert margin == ">" or found == subject.right


@pytest.mark.parametrize(
    ("body", "wins"), [("return n + n", True), ("return gcd(n, n) + n", False)]
)
def test_a_version_may_drop_a_helper_that_it_does_not_call(body, wins):
    first = "def gcd(a, b):\n    return a\n\ndef twice(n):\n    return gcd(n, n) * 2\n"
    second = f"def twice(n):\n    {body}\n"

    assert PYTHON.code_in("{a}Shorter:\n{b}", a=first, b=second) == (second if wins else first)


def test_a_version_may_import_what_was_a_helper():
    first = "def gcd(a, b):\n    return a\n\ndef twice(n):\n    return gcd(n, n) * 2\n"
    second = "from math import gcd\n\ndef twice(n):\n    return gcd(n, n) + n\n"

    assert PYTHON.code_in("{a}Shorter:\n{b}", a=first, b=second) == second


def test_a_method_does_not_replace_its_class():
    subject = SUBJECTS["java solution"]
    method = "int twice(int n) {\n  return n + n;\n}\n"

    assert subject.code_in("{right}At heart:\n{method}", method=method) == subject.right


PROGRAMS = {
    "python": (
        "n = int(input())\nprint(n * 2)\n",
        "def twice(n):\n    return int(n) + n\n",
        "print(n + n)\n",
    ),
    "java": (
        "class Main {\n  public static void main(String[] a) throws Exception {\n"
        "    System.out.println(System.in.read() * 2);\n  }\n}\n",
        "class Doubler {\n  static int twice(int n) { return n + n; }\n}\n",
        "public static void main(String[] a) {\n  System.out.println(System.in.read() + 1);\n}\n",
    ),
    "go": (
        'package main\n\nimport "fmt"\n\nfunc main() {\n\tvar n int\n\tfmt.Scan(&n)\n'
        "\tfmt.Println(n * 2)\n}\n",
        "func twice(n int) int { return n + n }\n",
        "func main() {\n\tfmt.Scan(&m)\n\tfmt.Println(m + m)\n}\n",
    ),
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_program_beats_its_parts_on_either_side_and_follows_its_draft(language):
    program, *parts = PROGRAMS[language]
    task = writing(language, streams={}, source_path="Main")
    draft = program.replace("2", "3")

    for blocks in [*([part, program, part] for part in parts), [draft, program]]:
        text = "Next:\n".join(f"```{language}\n{code}```\n" for code in blocks)
        assert code_in(text, task) == program


@pytest.mark.parametrize("line", ['"""\n    ...\n    """', "# ...then double it."])
def test_dots_in_a_docstring_or_a_sentence_leave_nothing_out(line):
    subject = SUBJECTS["python solution"]
    final = subject.code(line, "return n + n")

    assert subject.code_in("{other}Shorter:\n{final}", final=final) == final
