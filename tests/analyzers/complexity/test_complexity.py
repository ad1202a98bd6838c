import re
from pathlib import Path

import pytest

from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.parsed import parse
from assay_languages.registry import language_named
from assay_proto.enums import name_of
from assay_proto.v1.task_pb2 import Bound


def measured(code, language="python", entry_point=""):
    return complexity_of(parse(language_named(language), code), entry_point)


def bounds(found):
    return tuple(name_of(Bound, b) for b in (found.time, found.space))


def programs():
    """In programs/LANGUAGE.txt, each follows a line `=== TIME SPACE: what it shows`."""
    for path in sorted((Path(__file__).parent / "programs").glob("*.txt")):
        for entry in re.split(r"^=== ", path.read_text(), flags=re.MULTILINE)[1:]:
            heading, code = entry.split("\n", 1)
            expected, title = heading.split(": ")
            yield pytest.param(path.stem, code, tuple(expected.split()), id=f"{path.stem}: {title}")


@pytest.mark.parametrize(("language", "code", "expected"), list(programs()))
def test_bounds(language, code, expected):
    found = measured(code, language)
    assert bounds(found) == expected, (found.time_reason, found.space_reason)


TWO_FUNCTIONS = """\
def medians(nums):
    out = 0
    for x in nums:
        out += x
        sorted(nums)

def first(nums):
    return nums[0]
"""


def test_the_reasons_name_each_factor():
    found = measured(TWO_FUNCTIONS)
    assert found.time_reason == "loop over nums, line 3 x sorted, line 5"
    assert found.space_reason == "sorted, line 5"


def test_the_entry_point_decides_for_the_file():
    assert bounds(measured(TWO_FUNCTIONS)) == ("n2logn", "linear")
    assert bounds(measured(TWO_FUNCTIONS, entry_point="first")) == ("constant", "constant")


def test_each_function_has_its_own_bounds():
    assert [
        (f.name, f.line, f.end_line, *bounds(f)) for f in measured(TWO_FUNCTIONS).functions
    ] == [
        ("medians", 1, 5, "n2logn", "linear"),
        ("first", 7, 8, "constant", "constant"),
    ]


def test_a_function_inside_the_only_other_is_listed_once():
    code = "func outer() {\n inner := func() {}\n inner()\n}"
    assert [function.name for function in measured(code, "go").functions] == ["outer", "inner"]


@pytest.mark.parametrize(
    "code",
    [
        pytest.param("x = " + "(" * 5000 + "1" + ")" * 5000, id="deep"),
        pytest.param("x = 1\n" * 8_000, id="long"),
        pytest.param(
            "".join(f"def f{i}(): f{i + 1}(); f{i + 1}()\n" for i in range(25)), id="many paths"
        ),
    ],
)
def test_code_past_the_limits_is_unknown(code):
    found = measured(code)
    assert bounds(found) == ("unknown", "unknown")
    assert "too large" in found.time_reason


def test_a_long_switch_is_not_too_deep():
    arms = "".join(f"case {k}: return f(n - 1)\n" for k in range(500))
    code = f"func f(n int) int {{\nswitch n {{\n{arms}}}\nreturn 0\n}}"
    assert bounds(measured(code, "go")) == ("linear", "linear")
