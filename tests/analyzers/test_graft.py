import pytest

from assay_analyzers.graft import graft, without_tests
from assay_languages.registry import language_named

CASES = {
    "a function, and the import that the file lacks": (
        "python",
        "import os\n\ndef test_a():\n    pass\n",
        "import os\nimport re\n\ndef test_b():\n    pass",
        "import os\nimport re\n\ndef test_a():\n    pass\n\ndef test_b():\n    pass\n",
    ),
    "an indented function": (
        "python",
        "X = 1\n",
        "    def test_b():\n        pass\n",
        "X = 1\n\ndef test_b():\n    pass\n",
    ),
    "a method, whose string keeps its margin": (
        "python",
        "class TestA:\n  def test_a(self):\n    pass\n\nmain()\n",
        "def test_b(self):\n  assert '''\nx'''\n",
        "class TestA:\n  def test_a(self):\n    pass\n\n"
        "  def test_b(self):\n    assert '''\nx'''\n\nmain()\n",
    ),
    "a class stays outside the file's class": (
        "python",
        "class TestA:\n    pass\n",
        "class TestB:\n    def test_b(self): pass\n",
        "class TestA:\n    pass\n\nclass TestB:\n    def test_b(self): pass\n",
    ),
    "a method goes into the test class, not its helper": (
        "java",
        "package p;\nimport a.A;\nclass T {\n\t@Test void a() {}\n}\nclass H {}\n// }\n",
        "import a.A;\nimport b.B;\n@Test\nvoid é() {}\n",
        "package p;\nimport a.A;\nimport b.B;\n"
        "class T {\n\t@Test void a() {}\n\n\t@Test\n\tvoid é() {}\n}\nclass H {}\n// }\n",
    ),
    "a nested class goes into an empty class": (
        "java",
        "class T {\n}\n",
        "@Nested class N { @Test void b() {} }",
        "class T {\n\n    @Nested class N { @Test void b() {} }\n}\n",
    ),
    "no package is imported twice": (
        "go",
        'package p\nimport ("os"; "testing")\n',
        'package p\nimport "testing"\nimport (\n"os"\n"io"\n)\nfunc TestB() {}\n',
        'package p\nimport ("os"; "testing")\nimport (\n    \n"io"\n)\n\nfunc TestB() {}\n',
    ),
}


@pytest.mark.parametrize(("language", "file", "tests", "expected"), CASES.values(), ids=CASES)
def test_bare_tests_are_added(language, file, tests, expected):
    assert graft(language_named(language).GRAMMAR, file, tests) == expected


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", b"import os\n", ""),
        ("java", b"// note\npackage a.b;\nclass C {}", "package a.b;\n"),
        ("go", b"package p\nfunc F() {}", "package p\n"),
    ],
)
def test_a_file_without_tests_is_in_its_sources_package(language, source, expected):
    assert without_tests(language_named(language).GRAMMAR, source) == expected
