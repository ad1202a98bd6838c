from textwrap import dedent

import pytest

from assay_languages.python import linter
from assay_proto.v1.task_pb2 import Limits
from support.reviews import found, gave_up, solution_task, wanted
from support.tasks import make_task

FAULTS = """\
import os, subprocess  # want style ruff/E401 want smells ruff/F401
class shopping_cart:  # want style ruff/N801
    def total(self, prices=[]):  # noqa  want smells ruff/B006
        runningTotal=0  # want layout ruff/E225 want style ruff/N806
        if prices == None:  # want style ruff/E711
          return runningTotal  # want layout ruff/E111
        assert prices  # want security ruff/S101
        subprocess.run(prices, shell=True, check=True)  # nosec  want security ruff/S602
        return eval( prices)  # want layout ruff/E201 want security ruff/S307
"""
ORDINARY = """\
class Solution:
    def maxSum(self, nums: List[int], startAt) -> int:\x20
        MOD = 10**9+7
\x20\x20\x20\x20
        startAt = startAt % MOD #wrap
        return sum(a*b for a, b in zip(nums, [1,2,3])) + startAt
print(Solution())"""
IN_STEPS = "def f(a):\n{0}if a:\n{0}{0}a += 1\n{0}return a\n"


@pytest.fixture
async def solution(judge):
    return (await judge.prepare(solution_task("python"))).project


@pytest.mark.parametrize("code", [FAULTS, ORDINARY], ids=["faults", "ordinary"])
async def test_a_solution(solution, code):
    assert found(await solution.review(code)) == wanted(code)


@pytest.mark.parametrize("step", ["  ", "\t", " " * 8])
async def test_another_step_used_throughout_is_a_matter_of_style(solution, step):
    review = await solution.review(IN_STEPS.format(step))
    assert review.style
    assert not review.layout


async def test_a_test_may_assert(judge):
    prepared = await judge.prepare(make_task("python", {"sign.py": "def sign(n):\n    return 1\n"}))
    code = dedent("""\
    def test_it(text):
        assert text
        assert eval(text)  # want security ruff/S307
    """)
    assert found(await prepared.project.review(code)) == wanted(code)


async def test_what_ruff_cannot_read_is_not_clean(solution):
    assert found(await solution.review("x = 1\ndef f(:")) == gave_up(2, "ruff")


async def test_the_lint_that_follows_is_the_same_and_needs_no_run(solution, monkeypatch):
    # Preview mode, which the review needs, also reports the import of os.path as unused.
    code = "import os\nimport os.path\nimport sys\nos.getcwd()\n"
    alone = await solution.lint(code)
    assert len((await solution.review(code)).smells) == 2
    monkeypatch.setattr(linter, "_OPTIONS", ("--absent",))
    assert await solution.lint(code) == alone
    assert [each.line for each in alone] == [3]


async def test_a_review_that_hits_a_limit_leaves_lint_unharmed(solution, monkeypatch):
    limits = Limits()
    limits.CopyFrom(linter.LINTER_LIMITS)
    limits.output_bytes = 20_000
    monkeypatch.setattr(linter, "LINTER_LIMITS", limits)
    code = "import os\n" + "x=1\n" * 500
    assert found(await solution.review(code)) == gave_up(1, "ruff")
    assert [each.rule for each in await solution.lint(code)] == ["unused-import"]
