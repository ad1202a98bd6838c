import pytest

from assay_analyzers.diff import References
from assay_languages.registry import LANGUAGES

BODIES = {
    "python": "def test_a(a, b):\n    {}\n",
    "java": "class A {{ @Test void a(int a, int b) {{\n{}\n}} }}\n",
    "go": "package p; func TestA(a, b int) {{\n{}\n}}\n",
}


@pytest.fixture(scope="session")
def diff():
    def diff(language, answer, *references):
        return References(LANGUAGES[language].GRAMMAR, references).diff(answer)

    return diff


@pytest.fixture(scope="session")
def diff_bodies(diff):
    """Compares two bodies of a test that has the parameters `a` and `b`. They start on line 2."""

    def diff_bodies(language, answer, reference):
        return diff(language, *(BODIES[language].format(body) for body in (answer, reference)))

    return diff_bodies
