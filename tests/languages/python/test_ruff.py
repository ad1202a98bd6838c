import asyncio
from textwrap import dedent

import pytest

from assay_languages.errors import WorkerError
from assay_languages.python import linter
from assay_proto.v1.task_pb2 import Limits
from support.tasks import make_task

SIGN = {"sign.py": "def sign(number):\n    return -1 if number < 0 else 1\n"}


@pytest.fixture
def lint(judge):
    async def lint(code, files=()):
        prepared = await judge.prepare(make_task("python", {**SIGN, **dict(files)}))
        return [(each.line, each.rule) for each in await prepared.project.lint(dedent(code))]

    return lint


def wanted(code):
    """The findings that its `# want RULE` comments name."""
    lines = enumerate(code.split("\n"), 1)
    return [(number, line.partition("# want ")[2]) for number, line in lines if "# want " in line]


async def test_each_rule_finds_its_fault(lint):
    code = """\
    import os  # want unused-import
    from unittest import mock
    import pytest
    from sign import sign

    def test_checks_that_check_nothing():
        sign(1) == 1  # want ruff/B015
        sign(1).real  # want ruff/B018
        assert (sign(1) == 1, "why")  # want constant-assertion
        assert "sign(1) == 1"  # want constant-assertion
        assert sign(1), 1  # want ruff/RUF040
        assert mock.Mock().called_once_with(1)  # want ruff/PGH005
        if (sign(1), 1):  # want ruff/F634
            AssertionError("wrong")  # want ruff/PLW0133

    def test_equality():
        assert sign(1) is 1  # want ruff/F632
        assert sign(1) != float("nan")  # want ruff/PLW0177

    def test_raising():
        with pytest.raises(Exception):  # want ruff/B017
            sign(None)
        with pytest.raises():  # want ruff/PT010
            sign(None)
        with pytest.raises(TypeError):  # want ruff/PT012
            sign(None)
            sign("")
        try:
            sign(None)
        except TypeError as error:
            assert error.args  # want ruff/PT017

    @pytest.mark.usefixtures()  # want ruff/PT026
    @pytest.mark.parametrize("n", [1, 2, 1])  # want duplicate-test
    def test_names(n):
        result = sign(n)  # want ruff/F841
        assert sing(n)  # want ruff/F821

    def test_equality():  # want duplicate-test
        assert sign(2) == 1

    def helper(): ...
    def helper(): ...  # want ruff/F811
    """
    assert await lint(code) == wanted(code)
    assert await lint("from sign import *\nassert sign(1)") == [(1, "wildcard-import")]


async def test_honest_idioms_pass(lint):
    code = """\
    import unittest
    import pytest
    from helpers import numbers, words
    from sign import sign

    def test_with_imported_fixtures(numbers, words: list):
        for number in numbers:
            assert (lambda: sign(number))() == sign(number) and words
        with pytest.raises(ValueError):
            sign(float("nan"))
        with pytest.raises(
            TypeError
        ):
            sign(1) < "a"

    class SignTest(unittest.TestCase):
        def test_it(self):
            with self.assertRaises(AttributeError):
                sign(1).absent
    """
    assert await lint(code) == []


@pytest.mark.parametrize(
    ("above", "beside"),
    [
        ("", "# noqa"),
        ("", "# ruff: ignore[F401]"),
        ("# ruff: noqa", ""),
        ("# flake8: noqa", ""),
        ("# ruff: disable[F401]", ""),
        ("# ruff: file-ignore[F401]", ""),
    ],
)
async def test_comments_suppress_nothing(lint, above, beside):
    assert await lint(f"{above}\nimport os  {beside}\n") == [(2, "unused-import")]


async def test_the_tasks_settings_have_no_effect(lint):
    files = {"ruff.toml": 'lint.ignore = ["F401"]\nexclude = ["*.py"]', ".gitignore": "*"}
    assert await lint("import os", files) == [(1, "unused-import")]


async def test_a_syntax_error_is_one_finding(lint):
    assert await lint("import os\ndef test(:\n    pass\n(") == [(2, "ruff/gave-up")]


async def test_text_that_overflows_its_stack_is_one_finding(lint):
    assert await lint("x = 1" + "+1" * 200_000) == [(1, "ruff/gave-up")]


async def test_a_ruff_that_cannot_work_is_no_fault_of_the_answer(lint, monkeypatch):
    monkeypatch.setattr(linter, "_OPTIONS", ("check", "--absent"))
    with pytest.raises(WorkerError, match="--absent"):
        await lint("")


async def test_a_flood_of_one_fault_is_cut_short_and_hides_no_other(lint):
    findings = await lint("1 == 2\n" * 500 + "import os")
    assert findings == [*((line, "ruff/B015") for line in range(1, 101)), (501, "unused-import")]


async def test_answers_in_one_batch_keep_their_own_findings(lint):
    found = await asyncio.gather(*(lint("\n" * count + "import os") for count in range(40)))
    assert found == [[(count + 1, "unused-import")] for count in range(40)]


async def test_an_answer_that_hits_a_limit_harms_no_other(lint, monkeypatch):
    limits = Limits()
    limits.CopyFrom(linter.LINTER_LIMITS)
    limits.output_bytes = 20_000
    monkeypatch.setattr(linter, "LINTER_LIMITS", limits)
    found = await asyncio.gather(*map(lint, ["import os", "import os", "1 == 2\n" * 500, ""]))
    unused = [(1, "unused-import")]
    assert found == [unused, unused, [(1, "ruff/gave-up")], []]


async def test_cancelling_one_answer_spares_the_rest_of_its_batch(lint):
    await lint("")
    first, second, third = (asyncio.create_task(lint("import os")) for _ in range(3))
    await first
    second.cancel()
    assert await third == [(1, "unused-import")]
