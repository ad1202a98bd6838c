import re
import textwrap
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.extraction import RULES, extract, markup
from assay.extraction.reader import Reader
from assay_languages.registry import language_named
from assay_proto.v1.task_pb2 import Response
from support.seeded import seeded
from support.tasks import make_task


@dataclass
class Example:
    language: str
    path: str
    source: str
    file: str
    test: str

    def tests(self, *names, text="a"):
        return "\n".join(self.test.replace("NAME", name).replace("TEXT", text) for name in names)

    def answer(self, *names, text="a"):
        return self.file.replace("TESTS", self.tests(*(names or ("One", "Two")), text=text))

    def extract(self, text, rule="smart"):
        task = make_task(self.language, {self.path: self.source})
        return extract(Response(response=text), task, rule)

    def code_in(self, layout, **parts):
        """Fills in a layout, whose `{block}` is the answer in a tidy fence."""
        defaults = {"code": self.answer(), "draft": self.answer(text="draft")}
        parts = {**defaults, "source": self.source, "fragment": self.tests("Two"), **parts}
        blocks = {
            f"{name}_block": f"```{self.language}\n{part}```\n" for name, part in parts.items()
        }
        text = layout.format(tag=self.language, block=blocks["code_block"], **parts, **blocks)
        return self.extract(text).code


PYTHON = Example(
    "python",
    "size.py",
    "def size(text):\n    return len(text)\n",
    "# Checks size.\nfrom size import size\n\n\nTESTS",
    'def test_NAME():\n    assert size("""TEXT""")\n',
)
JAVA = Example(
    "java",
    "Size.java",
    "package a;\n\nclass Size {\n    static int size(String s) { return s.length(); }\n}\n",
    "// Checks size.\npackage a;\n\nimport org.junit.jupiter.api.Test;\n\nclass T {\nTESTS}\n",
    '    @Test\n    void checkNAME() {\n        Size.size("""\nTEXT""");\n    }\n',
)
GO = Example(
    "go",
    "size.go",
    "package a\n\nfunc size(s string) int { return len(s) }\n",
    '// Checks size.\npackage a\n\nimport "testing"\n\nTESTS',
    'func TestNAME(t *testing.T) {\n\tsize("TEXT")\n}\n',
)
EXAMPLES = [PYTHON, JAVA, GO]
LAYOUTS = {
    "one block": "{block}",
    "prose around": "Sure, here it is:\n\n{block}\nThat covers it.",
    "no tag": "```\n{code}```",
    "tag in capitals, with a title": "```Python title=a\n{code}```",
    "wrong tag": "```kotlin\n{code}```",
    "tildes": "~~~{tag}\n{code}~~~\nDone.",
    "longer fence": "````{tag}\n{code}````",
    "fences of unequal length": "````{tag}\n{code}```\nDone.",
    "block within a block": "````markdown\nThe tests:\n{block}````",
    "unclosed": "Here:\n```{tag}\n{code}",
    "unclosed, then prose": "```{tag}\n{code}\nThese tests cover it all.",
    "only closed": "{code}```\nDone.",
    "doubled fences": "```\n{block}```",
    "closed at once": "```{tag}\n```\n{code}```",
    "opened after prose": "Here it is: {block}",
    "prose stuck to the end": " ```{tag}\n{code}```This covers it.",
    "stop token": "{code}<|eot_id|>",
    "single backticks": " `{code}`",
    "bare": "{code}",
    "bare in prose": "Sure! Here's the file:\n\n{code}\nHowever, if n = 0 it fails.\n\n- Run it.\n",
    "bare, then a shell block": "{code}\nRun it:\n```sh\nmake test\n```",
    "shell, pom and output": "```sh\nls\n```\n```xml\n<project/>\n```\n{block}```\nok 0.1s\n```",
    "echo first": "Given\n{source_block}the tests are\n{block}",
    "echo last": "{block}This tests\n{source_block}",
    "echo, then bare": "{source_block}The tests:\n{code}",
    "reasoning": "<think>\n{draft_block}</think>\n{block}",
    "reasoning with no opener": "{draft}\nNo, wrong.\n</thinking>\n{code}",
    "reasoning with an open fence": "<think>\n```{tag}\n{draft}</think>{block}",
    "reasoning with stray quotes": '<think>\n{draft}A " or a ` here.\n</think>\nA " too.\n{block}',
    "answer tags": "[THINK]{draft}[/THINK]<answer>{code}</answer>",
    "reasoning in triangles": "◁think▷{draft_block}◁/think▷{code}",
    "reasoning in special tokens": "<|begin_of_thought|>{draft_block}<|end_of_thought|>"
    "<|begin_of_solution|>{code}<|end_of_solution|>",
    "reasoning in a channel": "<|channel|>analysis<|message|>{draft_block}<|end|>"
    "<|start|>assistant<|channel|>final<|message|>{code}<|return|>",
    "reasoning afterwards": "{block}<reasoning>\n{draft_block}</reasoning>",
    "a tag that is only mentioned": "I need no <think> tag.\n{block}",
    "draft, then correction": "{draft_block}Oops. The corrected version:\n{block}",
    "draft that was never closed": "```{tag}\n{draft}\nLet me redo that.\n{block}",
    "bare draft, then final": "{draft}\nWait, that is wrong.\n\n{code}",
    "alternative": "{block}Alternatively, you can write:\n{draft_block}",
    "fragment after": "{block}Note the fix in this test:\n{fragment_block}",
    "fragment before": "A test looks like\n{fragment_block}In full:\n{block}",
}


@pytest.fixture(params=EXAMPLES, ids=lambda example: example.language)
def example(request):
    return request.param


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_answer_is_found(example, name):
    assert example.code_in(LAYOUTS[name]) == example.answer()


@pytest.mark.parametrize(
    "layout",
    [
        "I cannot help with that.",
        "import the module and call it, then package it up.\nDone",
        "Run:\n```sh\nmake test\n```",
        "```\nThat was easy.\n```",
        "{source_block}",
        "<think>\n{block}",
        "```{tag}\n```",
    ],
)
def test_what_holds_no_answer(example, layout):
    assert example.code_in(layout) is None


@pytest.mark.parametrize("layout", ["{block}", "Here:\n```{tag}\n{code}", "{code}"])
@pytest.mark.parametrize("text", ["```go a ```", "<think>", "a </think> b", "</s>"])
def test_markup_in_a_string_is_code(example, layout, text):
    code = example.answer(text=text)

    assert example.code_in(layout, code=code) == code


@pytest.mark.parametrize("layout", ["{block}Done.", "{code}", "<think>a</think>{block}"])
@pytest.mark.parametrize("example", [PYTHON, JAVA])
def test_fence_lines_in_a_string_are_code(example, layout):
    code = example.answer(text="\n```python\nimport a\n```\nSome prose.\n")

    assert example.code_in(layout, code=code) == code


@pytest.mark.parametrize("layout", ["{code}", "Here:\n{code}\nThat covers it."])
@pytest.mark.parametrize(
    "lines",
    [
        "CASES = [\n    1,\n]\n",
        'TEXT: str = """é\nSome prose.\n```\n"""\n',
        "Point = dict(x=1,\n    y=2)\n",
        "for a in b or [\n    1]:\n    pass\n",
        "WORDS = [\n[thought],\n]\n",
    ],
)
def test_bare_code_that_resembles_prose(layout, lines):
    code = f"import size\n{lines}{PYTHON.tests('One')}"

    assert PYTHON.code_in(layout, code=code) == code


def test_a_block_in_a_list_loses_its_indentation(example):
    block = textwrap.indent(f"```{example.language}\n{example.answer()}```\n", "     ")

    assert example.extract(f"1. Write:\n{block}2. Run.").code == example.answer()


def test_fences_that_share_a_line_with_the_code(example):
    code = example.answer().partition("\n")[2]

    assert example.extract(f"```{example.language} {code.rstrip()}```").code == code


def test_a_file_saved_on_windows(example):
    text = f"\ufeff```{example.language}\n{example.answer()}```\n".replace("\n", "\r\n")

    assert example.extract(text).code == example.answer()


def test_an_excerpt_with_a_header_does_not_replace_the_file(example):
    whole, excerpt = example.answer("A", "B", "C"), example.answer("B")

    assert example.code_in("{block}To fix B:\n{draft_block}", code=whole, draft=excerpt) == whole


def test_a_repeat_that_was_cut_off_does_not_replace_the_file(example):
    draft = example.answer(text="draft").rpartition("draft")[0]

    assert example.code_in("{block}Again:\n```{tag}\n{draft}", draft=draft) == example.answer()


@pytest.mark.parametrize("layout", ["{block}", "{code}", "{draft_block}Corrected:\n{block}"])
def test_a_syntax_error_is_not_cut_away(example, layout):
    broken = example.answer() + "Broken(((\n"

    assert example.code_in(layout, code=broken) == broken


@pytest.mark.parametrize(
    ("text", "with_code", "no_excess"),
    [
        ("```python\nimport a\n```\n", True, True),
        ("Here:\n```python\nimport a\n```", True, False),
        ("<think>a</think>\n```python\nimport a\n```", True, False),
        ("import a", False, False),
        ("import a\nb = '```'", False, False),
    ],
)
def test_the_form(text, with_code, no_excess):
    form = PYTHON.extract(text).form

    assert (form.with_code, form.no_excess) == (with_code, no_excess)


NOISE = ["Sure, here it is.\n", "\n", "## Notes\n", "```sh\nmake test\n```\n", "{source_block}"]
SCRAPS = ["```", "~~~", "\n", "\r", " ", "`", "<think>", "</think>", "go", '"""', "é", "\ue000"]


@seeded(150)
@given(st.sampled_from(EXAMPLES), st.sampled_from(sorted(LAYOUTS.values())), st.booleans())
def test_crlf_and_a_byte_order_mark_change_nothing(example, layout, has_mark):
    within_a_line = re.search(r".\{code\}", layout)
    saved = "\ufeff" * (has_mark and not within_a_line) + example.answer().replace("\n", "\r\n")

    assert example.code_in(layout.replace("\n", "\r\n"), code=saved) == example.answer()


@seeded(200)
@given(st.sampled_from(EXAMPLES), *[st.lists(st.sampled_from(NOISE), max_size=5)] * 2)
def test_noise_around_a_block_changes_nothing(example, before, after):
    assert example.code_in("".join([*before, "{block}", *after])) == example.answer()


@seeded(200)
@given(st.sampled_from(EXAMPLES), st.sampled_from(RULES), st.data())
def test_nothing_is_invented(example, rule, data):
    scraps = st.sampled_from([*SCRAPS, *example.answer().splitlines(keepends=True)])
    text = "".join(data.draw(st.lists(scraps, max_size=30)))

    code = example.extract(text, rule).code or ""

    rest = iter(text)
    assert all(character in rest for character in "".join(code.split()))


@seeded(200)
@given(st.sampled_from(EXAMPLES), st.data())
def test_the_short_cut_for_one_block_changes_nothing(example, data):
    odd = ["\n", "\n", " ", "\t", "`", "go", "Go", "package a", "import a", "\r", "\x0c", "é"]
    scraps = st.sampled_from([*odd * 3, *SCRAPS, *example.answer().splitlines(keepends=True)])
    before, code, after = ("".join(data.draw(st.lists(scraps, max_size=3))) for _ in range(3))
    tag = data.draw(st.sampled_from(["", example.language, "text", "package", " go"]))
    text = f"{before}\n```{tag}\n{code}\n```\n{after}".strip("\n")
    language = language_named(example.language)

    assert markup.split(text, Reader(language)) == markup._split_in_full(
        text.removeprefix("\ufeff").replace("\r\n", "\n"), Reader(language)
    )


def test_an_answer_before_a_flood_of_repeats(example):
    flood = f"```{example.language}\n{example.tests('Two')}```\n" * 3000

    assert example.code_in("{block}{flood}", flood=flood) == example.answer()
