import pytest

from assay.projects.pairing import UnpairedError
from support.projects import sent

MAIN, TEST = "src/main/java/x/", "src/test/java/x/"
IN_X = "package x;\nimport org.junit.Test;\n"


@pytest.mark.parametrize(
    ("source", "test", "others"),
    [
        ("a.py", "test_a.py", {}),
        ("a.py", "a_test.py", {}),
        ("src/p/_a.py", "tests/unit/test_a.py", {"tests/a.py": ""}),
        ("p/__init__.py", "tests/test_p.py", {}),
        ("p/q/a.py", "tests/test_q_a.py", {}),
        ("p/x/a.py", "tests/x/test_a.py", {"p/y/a.py": "", "tests/y/test_a.py": ""}),
        ("p/y/a.py", "tests/test_a.py", {"p/x/a.py": "", "tests/test_a.py": "from p.y import a"}),
        ("app/models.py", "app/tests.py", {"app/tests.py": "from .models import Cart"}),
        (
            "src/p/core.py",
            "tests/test_it.py",
            {
                "src/p/__init__.py": "from .other import x\nfrom .core import (\n  y, # why\n  z)",
                "src/p/other.py": "",
                "tests/test_it.py": "\ufefffrom p import z as zed\r\nimport pytest\r\n",
            },
        ),
        (f"{MAIN}Cart.java", f"{TEST}CartTest.java", {}),
        (f"{MAIN}Cart.java", f"{TEST}CartTests.java", {}),
        (f"{MAIN}Cart.java", f"{TEST}TestCart.java", {}),
        (f"{MAIN}TestKit.java", f"{TEST}TestKitTest.java", {}),
        (
            f"{MAIN}Cart.java",
            f"{TEST}CartTest.java",
            {f"{MAIN}Cart.java": IN_X, f"{TEST}CartTest.java": IN_X, "Cart.java": "package y;"},
        ),
        (
            f"{MAIN}Cart.java",
            f"{TEST}BuyingTest.java",
            {
                f"{MAIN}Cart.java": IN_X,
                f"{TEST}BuyingTest.java": f"{IN_X} new Cart()",
                f"{TEST}TestData.java": "package x; new Cart()",
            },
        ),
        ("p/a.go", "p/a_test.go", {"q/a.go": "", "q/a_test.go": ""}),
        ("a.go", "a_internal_test.go", {}),
        ("a.go", "a_test.go", {"a_internal_test.go": ""}),
        ("a.go", "all_test.go", {"a.go": "func (c *C) Sum() {}", "all_test.go": "c.Sum()"}),
    ],
)
def test_each_file_of_a_pair_finds_the_other(source, test, others):
    files = {source: "", test: "", **others}
    for path in (source, test):
        subject = sent(files, path)
        assert (subject.task.source_path, subject.task.test_path) == (source, test)
        assert subject.tests == files[test].removeprefix("\ufeff")


def test_use_in_passing_makes_no_pair():
    subject = sent({"a.py": "", "b.py": "", "test_b.py": "import a, b"}, "a.py")
    assert (subject.tests, subject.task.test_path) == (None, "test_a.py")


def test_the_tests_of_a_namesake_are_left_alone():
    subject = sent({"x/a.py": "", "y/a.py": "", "x/test_a.py": "from y import a"}, "x/a.py")
    assert subject.tests is None
    assert subject.task.test_path not in subject.task.files


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        (["a.py", "test_a.py", "a_test.py"], "a.py", "any of:\n  a_test.py\n  test_a.py$"),
        (["x/a.py", "y/a.py", "test_a.py"], "test_a.py", "any of:\n  x/a.py\n  y/a.py$"),
        ([*(f"{n}/a.py" for n in range(9)), "test_a.py"], "test_a.py", "4/a.py\n  and 4 more$"),
        (["a.py", "test_b.py"], "test_b.py", "named after no source file"),
    ],
)
def test_an_unclear_pair_is_a_message(files, path, message):
    with pytest.raises(UnpairedError, match=message):
        sent(files, path)


@pytest.mark.parametrize("named", [("a.py", "a_test.py"), ("a_test.py", "a.py")])
def test_a_named_partner_settles_it(named):
    task = sent(["a.py", "test_a.py", "a_test.py"], *named).task
    assert (task.source_path, task.test_path) == ("a.py", "a_test.py")
