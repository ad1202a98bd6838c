import pytest

from assay.building.draft import draft
from assay_languages.errors import InputError
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import BOUND_CONSTANT, BOUND_NLOGN, Requirements


@pytest.mark.parametrize(
    ("language", "solution", "signature", "entry_point"),
    [
        ("python", "def g(): ...\ndef f(n: int):\n    # A hint\n    g()", "def f(n: int):", "f"),
        ("python", "class Box:\n    def f(self, n): ...", "def f(self, n):", "Box.f"),
        ("java", "class Box { static int f(int n) { return n; } }", "static int f(int n)", "Box.f"),
        ("go", "package p\nfunc f(n []int) int { return 1 }", "func f(n []int) int", "f"),
    ],
)
def test_the_prompt_ends_with_the_signature_alone(language, solution, signature, entry_point):
    task = draft(LANGUAGES[language], "Solve it.", [solution], "f", Requirements())
    assert task.prompt.endswith(f"```{language}\n{signature}\n```\n")
    assert task.entry_point == entry_point


def test_the_requirements_are_worded_into_the_prompt():
    demands = Requirements(time=BOUND_NLOGN, space=BOUND_CONSTANT)
    task = draft(LANGUAGES["python"], "Solve it.", ["def f(): ..."], "f", demands)
    assert task.requirements == demands
    assert "O(n log n)" in task.prompt
    assert "O(1)" in task.prompt


def test_the_entry_point_must_exist():
    with pytest.raises(InputError, match="does not define f"):
        draft(LANGUAGES["python"], "Solve it.", ["def g(): ..."], "f", Requirements())
