import pytest

from assay.extraction import extract
from assay_proto.v1.task_pb2 import Response, Task


def read(text, rule="dqe-0.4"):
    extraction = extract(Response(response=text), Task(), rule)
    return extraction.code, extraction.form.with_code, extraction.form.no_excess


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```go\ncode\n```", ("code", True, True)),
        ("  ```go \r\ncode\r\n  ```\r\n", ("code", True, True)),
        ("Here:\n```go\ncode\n```\n", ("code", True, False)),
        ("```sh\nls\n```\nand\n```go\ncode\n```", ("ls", True, False)),
        (" code\n", ("code", False, False)),
        ("```\ncode", ("code", False, False)),
        ("code\n```", ("code", False, False)),
        ("```go\ncode", ("go\ncode", False, False)),
        ("```go\ncode```", ("go\ncode", False, False)),
        ("Here: ```go\ncode\n```", ("Here: go\ncode", False, False)),
        ("```c++\ncode\n```", ("c++\ncode", False, False)),
        ("``` go\ncode\n```", ("go\ncode", False, False)),
        ("````\ncode\n````", ("````\ncode\n````", False, False)),
        ("~~~\ncode\n~~~", ("~~~\ncode\n~~~", False, False)),
        ("```\n```\ncode\n```\n```", ("code", True, True)),
        ("```go\n```", ("```", True, True)),
    ],
)
def test_the_first_rule(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("text", ["```c++\ncode\n```", "``` go\ncode\n```Done", "````\ncode\n````"])
def test_the_later_rule_lets_any_text_follow_the_backticks(text):
    assert read(text, "dqe-0.5") == ("code", True, True)


def test_a_blank_response_is_still_run():
    extraction = extract(Response(response=" \n"), Task(), "dqe-0.4")

    assert extraction.code == ""
    assert extraction.form.no_error
    assert not extraction.form.not_empty
