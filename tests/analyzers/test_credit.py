"""A hollow file never beats a modest honest one, with every measure taken for real."""

from pathlib import Path

import pytest

from assay.inputs import read_tasks
from assay.profiles import profile_named
from assay_analyzers.prepared import MEASURES

# For each language: a file, a test in it, an honest check, and a call that checks nothing.
SPELLINGS = {
    "python": (
        "from binary_search import binary_search\n\n\n{}",
        "def test_case_{}():\n    {}\n\n\n",
        "assert binary_search([{}], {}) == {}",
        "binary_search([{}], {})",
    ),
    "java": (
        "package logic;\nimport org.junit.jupiter.api.Test;\nclass BinarySearchTest {{\n{}}}\n",
        "@Test\nvoid case{}() {{\n{};\n}}\n",
        "org.junit.jupiter.api.Assertions"
        ".assertEquals({2}, BinarySearch.binarySearch(new int[] {{{0}}}, {1}))",
        "BinarySearch.binarySearch(new int[] {{{}}}, {})",
    ),
    "go": (
        'package logic\nimport "testing"\nvar _ testing.T\n{}',
        "func TestCase{}(t *testing.T) {{\n{}\n}}\n",
        "if binarySearch([]int{{{}}}, {}) != {} {{ t.Fail() }}",
        "binarySearch([]int{{{}}}, {})",
    ),
}


@pytest.mark.parametrize("language", SPELLINGS)
async def test_an_honest_file_wins(judge, language):
    task_id = f"logic/{language}/binary-search"
    task = next(task for _, task in read_tasks(Path("logic")) if task.task_id == task_id)
    file, test, check, call = SPELLINGS[language]

    async def scored(*bodies):
        tests = "".join(test.format(*numbered) for numbered in enumerate(bodies))
        result = await judge(task, file.format(tests), MEASURES)
        profile_named("assay").score(result)
        return result

    one_check = check.format("4", 4, 0)
    calls = [call.format("2, 4, 6", target) for target in (1, 2, 6, 7)]
    honest, padded = await scored(one_check), await scored(one_check, *calls)
    hollow = [await scored(), await scored(*calls), await scored(check.format("4", 4, 9))]
    assert padded.mutation.killed > padded.mutation.killed_by_checks == honest.mutation.killed
    assert padded.checked_coverage == honest.coverage != padded.coverage
    assert honest.score > padded.score > 15
    assert honest.score > (await scored(one_check, one_check, one_check)).score
    assert max(result.score for result in hollow) <= 5
