import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.extraction import extract
from assay_proto.v1.task_pb2 import Response, Task
from support.seeded import seeded

PROMPT = 'import math\n\ndef add(a, b):\n    """Sums."""\n'
ADD = "def add(a, b):\n    return a + b\n"
JAVA_PROMPT = "import java.util.*;\nclass Sum {\n    static int add(int a, int b) {\n"


def block(code, tag="python"):
    return f"```{tag}\n{code}```\n"


def code_in(text, language="python", kind="WRITE_CODE", **fields):
    task = Task(kind=f"TASK_KIND_{kind}", language=language, source_path="a", **fields)
    return extract(Response(response=text), task, "smart").code


@pytest.mark.parametrize(
    "known",
    [
        {"entry_point": "add"},
        {"prompt": PROMPT},
        {"files": {"a": b"def add(a, b):\n    pass\n"}},
        {"files": {"test_a.py": b"def test_it():\n    assert add(1, 1) == 2\n"}},
        {"entry_point": "plus", "free_name": True},
    ],
)
@pytest.mark.parametrize(
    "other",
    [
        "from a import add\nprint(add(1, 2))\n",
        "import a\n\ndef test_add():\n    assert a.add(1, 2) == 3\n",
    ],
)
def test_examples_and_tests_lose_on_either_side(known, other):
    assert code_in(block(other) + block(ADD) + block(other), **known) == ADD


@seeded(60)
@given(
    st.lists(st.sampled_from(["a += 1\n", "if a:\n    b = 0\n", "# Next.\n"]), max_size=3),
    st.sampled_from(["", "  ", "    ", "\t"]),
    st.lists(st.sampled_from(["Here it is.\n", block("pip install a\n", "sh"), block(PROMPT)])),
)
def test_a_body_at_any_indent_completes_the_prompt(steps, indent, before):
    body = "".join([*steps, "return a + b\n"])
    code = code_in("".join([*before, block(textwrap.indent(body, indent))]), prompt=PROMPT)
    assert code == PROMPT + textwrap.indent(body, "    ")


def test_a_repeated_stub_loses():
    stub = block(PROMPT + "    # Your code here\n    pass\n")
    assert code_in(stub + block(ADD) + stub, prompt=PROMPT) == ADD


def test_the_broken_source_loses_but_is_an_answer_when_alone():
    broken = "def add(a, b):\n    return a - b\n"
    task = {"kind": "REPAIR", "files": {"a": broken.encode()}}
    assert code_in(block(ADD) + "It was:\n" + block(broken), **task) == ADD
    assert code_in(block(broken), **task) == broken


def test_a_repair_of_indentation_alone_is_taken():
    broken = "def add(a, b):\nreturn a + b\n"
    task = {"kind": "REPAIR", "files": {"a": broken.encode()}}
    assert code_in(block(broken) + "Fixed:\n" + block(ADD), **task) == ADD


def test_a_draft_in_the_reasoning_and_an_alternative_lose():
    wrong = block("def add(a, b):\n    return 0\n")
    text = f"{wrong}</think>{block(ADD)}Alternatively:\n{wrong}"
    assert code_in(text, entry_point="add") == ADD


def test_a_nested_helper_and_a_demonstration_stay():
    code = "def f(x):\n    def f2():\n        return x\n    return f2()\n\nprint(f(1))\n"
    assert code_in(f"Here it is:\n\n{code}\nThat is all you need.", entry_point="f") == code


@pytest.mark.parametrize(
    "text",
    [
        "    if a:\n        b += a\n    return b",
        "if a:\n        b += a\n    return b",
        block("if a:\n    b += a\nreturn b\n"),
        "The body:\n" + block("    if a:\n        b += a\n    return b\n") + block("add(1, 2)\n"),
    ],
)
def test_a_body_continues_the_prompt(text):
    assert code_in(text, prompt=PROMPT) == PROMPT + "    if a:\n        b += a\n    return b\n"


@pytest.mark.parametrize(
    "code",
    [
        "return a + b;\n",
        "        return a + b;\n    }\n}\n",
        "static int add(int a, int b) {\n    return a + b;\n}\n",
    ],
)
def test_a_body_or_a_method_goes_into_the_prompts_class(code):
    whole = code_in(block(code, "java"), "java", prompt=JAVA_PROMPT)
    assert whole.split() == f"{JAVA_PROMPT} return a + b; }} }}".split()


def test_a_body_may_begin_with_a_helper():
    body = "    def one():\n        return 1\n    while True:\n        return a + b\n"
    assert code_in(block(body), prompt=PROMPT) == PROMPT + body


def test_a_function_of_another_name_is_no_body():
    code = "def plus(a, b):\n    return a + b\n"
    assert code_in(block(code), prompt=PROMPT) == code


@pytest.mark.parametrize("text", ["I cannot return that to you.", "Sorry"])
def test_prose_is_no_body(text):
    assert code_in(text, prompt=PROMPT) is None


@pytest.mark.parametrize("form", ["{}", "```\n{}```\nIt prints:\n```\n3\n```", "```py\n{}```"])
def test_a_script_needs_no_function(form):
    script = "a, b = map(int, input().split())\nprint(a + b)\n"
    assert code_in(form.format(script), streams={}) == script


def test_the_original_of_a_translation_loses():
    original = block("class A {\n  int add(int a, int b) { return a + b; }\n}\n", "java")
    go = "package a\n\nfunc add(a, b int) int { return a + b }\n"
    stub = {"a": b"package a\n\nfunc add(a, b int) int {}\n"}
    assert code_in(block(go, "go") + original, "go", "TRANSPILE", files=stub) == go
