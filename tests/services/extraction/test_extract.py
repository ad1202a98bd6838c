import pytest

from assay.extraction import RULES, extract
from assay_languages.errors import InputError
from assay_proto.v1.result_pb2 import ResponseForm
from assay_proto.v1.task_pb2 import Response, Task

TASK = Task(language="python", prompt="def test_f():\n")


@pytest.mark.parametrize("rule", RULES)
def test_a_provider_error_has_no_code_and_no_flag(rule):
    extraction = extract(Response(), TASK, rule)

    assert (extraction.code, extraction.form) == (None, ResponseForm())


@pytest.mark.parametrize("rule", RULES)
def test_a_solution_is_taken_whole(rule):
    text = ' x = """\n```\n1\n```\n"""'

    assert extract(Response(solution=text), TASK, rule).code == text


def test_a_completion_continues_the_prompt():
    assert extract(Response(completion="    f()"), TASK, "smart").code == "def test_f():\n    f()"


@pytest.mark.parametrize(
    ("prompt", "is_kept"),
    [("Write add.", False), ("write a function to add", False), ("# Write add.\n", True)],
)
def test_a_completion_stands_alone_after_prose(prompt, is_kept):
    task, code = Task(language="python", prompt=prompt), "def add(a, b): return a + b"
    assert extract(Response(completion=code), task, "smart").code == prompt * is_kept + code


@pytest.mark.parametrize(("field", "start"), [("solution", ""), ("completion", TASK.prompt)])
def test_a_byte_order_mark_and_crlf_are_no_part_of_the_code(field, start):
    assert extract(Response(**{field: "\ufeff f()\r\n"}), TASK, "smart").code == f"{start} f()\n"


def test_an_empty_completion_leaves_the_prompt_to_be_run():
    extraction = extract(Response(completion=""), TASK, "smart")

    assert (extraction.code, extraction.form) == (TASK.prompt, ResponseForm(no_error=True))


@pytest.mark.parametrize("field", ["response", "solution"])
def test_a_blank_answer_has_no_code(field):
    extraction = extract(Response(**{field: " \n"}), TASK, "smart")

    assert (extraction.code, extraction.form) == (None, ResponseForm(no_error=True))


def test_an_unknown_rule_is_refused():
    with pytest.raises(InputError, match="unknown extraction rule 'best'"):
        extract(Response(response="x"), TASK, "best")
