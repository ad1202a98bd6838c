import textwrap

import pytest

from support.tasks import make_task

SIGN = """\
package shop;

public class Sign {
    public static int calls;

    public static int of(int n) {
        calls++;
        if (n < 0) {
            return -1;
        }
        return 1;
    }
}
"""
# One line, so that a body starts on line 2.
HEAD = (
    "package shop; import static org.junit.jupiter.api.Assertions.*; import java.util.*; "
    "import java.util.stream.*; import org.junit.jupiter.api.*; "
    "import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*; "
)


class Java:
    """Judges answers to a small task, which a test may give more files."""

    def __init__(self, judge):
        self.judge = judge

    def task(self, files=None):
        return make_task("java", {"src/main/java/shop/Sign.java": SIGN, **(files or {})})

    def answer(self, body, after=""):
        return f"{HEAD}class SignTest {{\n{textwrap.dedent(body).strip()}\n}}\n{after}"

    async def file(self, code, files=None, **limits):
        return await self.judge(self.task(files), code, **limits)

    async def members(self, body, files=None, after="", **limits):
        return await self.file(self.answer(body, after), files, **limits)

    async def statements(self, code, files=None, **limits):
        return await self.members(f"@Test void t() throws Exception {{ {code} }}", files, **limits)


@pytest.fixture
def java(judge):
    return Java(judge)
