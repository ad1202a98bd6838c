import pytest

from assay.checking.stages import check
from assay.projects.subject import subject_of
from assay.projects.tree import Tree
from assay_proto.v1.assay_pb2 import STAGE_STATIC
from assay_proto.v1.task_pb2 import BOUND_LINEAR
from support.served import SIGN


async def read(files):
    tree = Tree(None, {path: text.encode() for path, text in files.items()})
    # With no fleet, any use of an analyzer would fail.
    [reply] = [r async for r in check(None, subject_of(tree, next(iter(files))), [STAGE_STATIC])]
    return {report.path: report for report in reply.files}


def places(report):
    return [(finding.rule, finding.line, finding.column) for finding in report.findings]


async def test_a_source_with_no_tests_has_findings_and_metrics():
    source = "# Adds.\ndef total(foo):\n    return sum(x for x in foo if x)\n"
    [report] = (await read({"a.py": source})).values()
    assert places(report) == [("meaningful_names", 2, 11)]
    assert report.complexity.time == BOUND_LINEAR
    assert [function.name for function in report.maintainability.functions] == ["total"]


async def test_findings_are_filed_under_their_own_file():
    hollow = "from sign import sign\n\ndef test_it():\n    sign(1)\n"
    reports = await read({**SIGN["python"], "test_sign.py": hollow})
    assert [rule for rule, *_ in places(reports["sign.py"])] == ["comments"]
    assert [(rule, line) for rule, line, _ in places(reports["test_sign.py"])] == [
        ("no-assertion", 3)
    ]


@pytest.mark.parametrize(
    ("language", "line", "column"), [("python", 2, 15), ("java", 5, 20), ("go", 4, 12)]
)
async def test_a_syntax_error_is_placed_by_characters(language, line, column):
    (path, source), (test_path, _), *_ = SIGN[language].items()
    reports = await read({**SIGN[language], path: source.replace("n < 0", '"é😀" < § 0')})
    assert places(reports[path]) == [("syntax-error", line, column)]
    assert reports[test_path].HasField("maintainability")


async def test_the_tests_findings_follow_an_edit_of_the_source():
    tests = {"test_a.py": "from a import f\n\ndef test_it():\n    f()\n"}
    before = await read({"a.py": "def f():\n    return 1\n", **tests})
    after = await read({"a.py": "def f():\n    pass\n", **tests})
    assert places(before["test_a.py"]) != places(after["test_a.py"])


@pytest.mark.parametrize("source", ["", "# Later.\n", "import os\n"])
async def test_an_empty_source_is_no_fault(source):
    assert places((await read({"a.py": source}))["a.py"]) == []


@pytest.mark.parametrize("source", ["a<" * 10_000, "-" * 1000 + "1"], ids=["wide", "deep"])
async def test_text_that_is_too_costly_to_read_says_so(source):
    reports = await read({**SIGN["python"], "sign.py": source})
    assert places(reports["sign.py"]) == [("assay/gave-up", 1, 1)]
