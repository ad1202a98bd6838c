import json

import pytest

from assay.generation.prompts import Prompts
from assay.inputs import read_tasks
from assay_languages.errors import InputError

TESTS = {"kind": "write-tests", "files": {"a.py": "x = 1\n"}, "source_path": "a.py"}
CALLS = {"entry_point": "add", "cases": [{"args": [1, 2], "expected": "HIDDEN"}]}
CHECKED = {"source_path": "a.py", "references": ["x = 'HIDDEN'\n"]}
HIDDEN_TEST = {"test_a.py": "assert 'HIDDEN'\n"}


@pytest.fixture
def messages(tmp_path):
    def messages(row, templates=None):
        path = tmp_path / "tasks.jsonl"
        path.write_text(
            json.dumps({"task_id": "t", "kind": "write-code", "language": "python"} | row)
        )
        for name, text in (templates or {}).items():
            (tmp_path / name).write_bytes(text.encode())
        prompts = Prompts(templates and tmp_path).for_tasks(task for _, task in read_tasks(path))
        return [message["content"] for message in prompts["t"].messages]

    return messages


@pytest.mark.parametrize(
    ("row", "parts"),
    [
        (TESTS | {"references": ["HIDDEN"]}, ["test_a.py", "pytest", "```python\nx = 1\n```"]),
        (TESTS | {"files": {"a.py": "x = '```'"}}, ["````python\n"]),
        (TESTS | {"requirements": {"max_line_length": 60}}, ["longer than 60 characters"]),
        (TESTS | {"prompt": "Mind the edges."}, ["Mind the edges.", "x = 1"]),
        (
            TESTS | {"language": "go", "files": {"a.go": "package a"}, "source_path": "a.go"},
            ["Go test file a_test.go", "testing package"],
        ),
        (
            {"kind": "migrate", "language": "java", "source_path": "A.java"}
            | {"files": {"A.java": "class A {}", "T.java": "class T {}"}, "test_path": "T.java"},
            ["JUnit 5", "class T {}", "class A {}"],
        ),
        (
            CHECKED | {"kind": "repair", "files": {"a.py": "x = (", **HIDDEN_TEST}},
            ["Repair", "x = ("],
        ),
        (
            CHECKED | {"kind": "transpile", "files": {"a.go": "package a", **HIDDEN_TEST}},
            ["into Python", "package a"],
        ),
        (CHECKED | {"files": {"a.py": "def f(): ...", **HIDDEN_TEST}}, ["def f(): ..."]),
        (CHECKED | {"files": {"a.py": "x = 'HIDDEN'"}, "prompt": "Set x to one."}, ["a.py"]),
        (
            CALLS | {"prompt": 'def add(a, b):\n    """Sums."""\n'},
            ["Complete this Python code", "```python\ndef add(a, b):"],
        ),
        (
            CALLS | {"prompt": "Sum two numbers.", "references": ["def add(a, b): 'HIDDEN'"]},
            ["Sum two numbers.", "def add(a, b):"],
        ),
        (
            {"prompt": "Echo a line.", "cases": [{"stdin": "1", "stdout": "HIDDEN"}]},
            ["Python program", "standard input"],
        ),
    ],
)
def test_a_prompt_shows_what_is_needed_and_nothing_hidden(messages, row, parts):
    (prompt,) = messages(row)
    assert [part for part in parts if part not in prompt] == []
    assert "HIDDEN" not in prompt


@pytest.mark.parametrize(
    "row",
    [TESTS | {"prompt": "Test {{ this }}:\nx = 1\n"}, CALLS | {"prompt": "Write add in Python."}],
)
def test_a_whole_prompt_of_the_tasks_own_is_sent_as_it_is(messages, row):
    assert messages(row) == [row["prompt"]]


def test_a_task_with_nothing_to_ask_is_refused(messages):
    with pytest.raises(InputError, match="nothing to ask for the task t"):
        messages(CALLS)


def test_templates_replace_the_prompt(messages):
    templates = {
        "system.j2": "\ufeffBe brief.\r\n",
        "write-tests.j2": "unused",
        "write-tests.python.j2": "{{ source_path }}\r\n{{ default }}",
    }
    assert messages(TESTS, templates) == ["Be brief.", f"a.py\n{messages(TESTS)[0]}"]


@pytest.mark.parametrize(
    ("templates", "message"),
    [
        ({"write-tests.j2": "{{ references }}"}, "'references' is undefined"),
        ({"write-tests.j2": "{{ prompt.__class__ }}"}, "unsafe"),
        ({"write-tests.j2": "\n{% if %}"}, r"write-tests\.j2, line 2"),
        ({"write_tests.j2": "Hello"}, "would never be used"),
        ({"write-tests.j2": "Hello", "system.j2.txt": "Hi"}, "system.j2.txt would never be used"),
        ({"write-tests.j2": "\n"}, "the template for write-tests gives no text"),
    ],
)
def test_a_bad_template_is_named(messages, templates, message):
    with pytest.raises(InputError, match=message):
        messages(TESTS, templates)
