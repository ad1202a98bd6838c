from textwrap import dedent

import pytest

from support.tasks import make_task

SIGN = """\
def sign(number):
    if number < 0:
        return -1
    return 1
"""


@pytest.fixture
def run(judge):
    """Judges tests of `sign.py`, with `pytest` and `sign` imported on the first two lines."""

    async def run(code, files=(), **limits):
        others = {path: dedent(text) for path, text in dict(files).items()}
        task = make_task("python", {"sign.py": SIGN, **others})
        return await judge(task, "import pytest\nfrom sign import sign" + dedent(code), **limits)

    return run
