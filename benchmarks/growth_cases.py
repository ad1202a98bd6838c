"""The inputs of the growth benchmark: a task and its answer, at any scale."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from string import Template
from typing import Any

from assay_languages.limits import MAX_RESPONSE_BYTES
from benchmarks.endurance_set import code_for, task_row

_PARTS = tomllib.loads(Path(__file__).with_name("growth.toml").read_text())
_DEPTH = 10_000
# The rest of the answer must fit too.
_NEARLY_ALL = MAX_RESPONSE_BYTES - 2000

Case = tuple[dict[str, Any], str]

REPEATED_IN_PROSE = (
    *("`", "```", "```\n", "```python\n", "```go\nx\n```\n", "~~~\n", "<think>", "</think>"),
    *("(", "{", "[", '"', '"""', "'", "/*", "\\", " ", "\n", "\t", "a", "a ", "é", "> ", "- "),
    *("def f():\n", "import a\n", "class A {\n", "func f() {\n", "package a\n", "@Test\n"),
    "Here is the code:\n",
)


def repeated(text: str, size: int = _NEARLY_ALL) -> str:
    return text * (size // len(text.encode()))


def plain(language: str, *, tests: bool, act: str = "", number: int = 7) -> Case:
    """Its reference gives the diff something to do."""
    task = task_row(language, 1000, tests=tests)
    return task | {"references": [code_for(task, "", 1)]}, code_for(task, act, number)


def _with_more(code: str, language: str, part: str, count: int) -> str:
    parts = _PARTS[language]
    more = "".join(Template(parts[part]).substitute(n=n) for n in range(1, count + 1))
    closing: str = parts["closing"]
    return code.removesuffix(closing) + more + closing


def _functions_in_solution(language: str, count: int) -> Case:
    task, code = plain(language, tests=False)
    return task, _with_more(code, language, "function", count)


def _tests_in_answer(language: str, count: int) -> Case:
    task, code = plain(language, tests=True)
    return task, _with_more(code, language, "test", count)


def _functions_in_source(language: str, count: int) -> Case:
    task, code = plain(language, tests=True)
    path = task["source_path"]
    task["files"][path] = _with_more(task["files"][path], language, "function", count)
    return task, code


def _files_in_task(language: str, count: int) -> Case:
    task, code = plain(language, tests=True)
    path, text = map(Template, _PARTS[language]["file"])
    task["files"] |= {path.substitute(n=n): text.substitute(n=n) for n in range(count)}
    return task, code


def _cases_in_task(language: str, count: int) -> Case:
    task, code = plain(language, tests=False)
    return task | {"cases": [{"args": [-n], "expected": -n} for n in range(count)]}, code


GROWING: dict[str, tuple[Callable[[str, int], Case], int]] = {
    "functions in a solution": (_functions_in_solution, 50),
    "tests in an answer": (_tests_in_answer, 50),
    "functions in the source": (_functions_in_source, 20),
    "files in the task": (_files_in_task, 100),
    "cases in the task": (_cases_in_task, 200),
}
"""Each with its usual size."""


def extreme_acts(language: str) -> dict[str, str]:
    parts = _PARTS[language]
    statement, (opening, inside, closing) = Template(parts["statement"]), parts["block"]
    return {
        "nested brackets": statement.substitute(value="(" * _DEPTH + "1" + ")" * _DEPTH),
        "nested blocks": opening * _DEPTH + inside + closing * _DEPTH,
        "1 MiB of statements": repeated(statement.substitute(value=1) + parts["next_line"]),
        "1 MiB of comments": repeated(parts["comment"] + parts["next_line"]),
        "1 MiB in one sum": statement.substitute(value=repeated("1+") + "1"),
        "1 MiB of open brackets": repeated("("),
    }
