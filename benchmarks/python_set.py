"""Generates Python tasks, and test files for them in the styles and with the slips of models."""

import inspect
import json
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.python_subjects import ARGUMENTS

USUAL_TESTS = range(3, 13)  # In a file.
_WRONG_EXPECTATION = 0.03  # Of a test; it fails about one file in five.
_WRONG_IMPORT = 0.04
_CUT_SHORT = 0.03


@dataclass(frozen=True)
class _Case:
    arguments: tuple[Any, ...]
    expected: Any
    raises: bool

    def call(self, function: str) -> str:
        return f"{function}({', '.join(map(repr, self.arguments))})"


def write_set(folder: Path, size: int, tests: range = USUAL_TESTS) -> None:
    """Writes tasks.jsonl and responses.jsonl. The same size always gives the same files."""
    random = Random(0)
    subjects = list(ARGUMENTS)
    chosen = [subjects[number * len(subjects) // size] for number in range(size)]
    responses = [
        {
            "task_id": f"python/{subject.__name__}",
            "model": "generated",
            "run": number,
            "response": f"```python\n{_test_file(subject, random, tests)}```\n",
        }
        for number, subject in enumerate(chosen, 1)
    ]
    for name, rows in (("tasks", map(_task, subjects)), ("responses", responses)):
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def _task(subject: Callable[..., Any]) -> dict[str, Any]:
    name = subject.__name__
    return {
        "task_id": f"python/{name}",
        "kind": "write-tests",
        "language": "python",
        "files": {f"{name}.py": inspect.getsource(subject)},
        "source_path": f"{name}.py",
        "test_path": f"test_{name}.py",
    }


def _test_file(subject: Callable[..., Any], random: Random, tests: range) -> str:
    name = subject.__name__
    cases = [_case(subject, random) for _ in range(random.choice(tests))]
    style = random.choice([_functions, _functions, _parametrized, _with_fixture, _unittest])
    module = "solution" if random.random() < _WRONG_IMPORT else name
    text = f"import pytest\n\nfrom {module} import {name}\n\n\n{style(name, cases)}"
    return f"{text}\n\ndef test_last(\n" if random.random() < _CUT_SHORT else text


def _case(subject: Callable[..., Any], random: Random) -> _Case:
    arguments = ARGUMENTS[subject](random)
    try:
        expected = subject(*arguments)
    except ValueError:
        return _Case(arguments, None, raises=True)
    wrong = random.random() < _WRONG_EXPECTATION
    return _Case(arguments, None if wrong else expected, raises=False)


def _check(case: _Case, function: str) -> str:
    if case.raises:
        return f"with pytest.raises(ValueError):\n    {case.call(function)}\n"
    return f"assert {case.call(function)} == {case.expected!r}\n"


def _definitions(parameters: str, bodies: list[str]) -> str:
    return "\n".join(
        f"def test_case_{number}({parameters}):\n{textwrap.indent(body, '    ')}"
        for number, body in enumerate(bodies)
    )


def _functions(name: str, cases: list[_Case]) -> str:
    return _definitions("", [_check(case, name) for case in cases])


def _parametrized(name: str, cases: list[_Case]) -> str:
    rows = "".join(f"    {(c.arguments, c.expected)!r},\n" for c in cases if not c.raises)
    return (
        f'@pytest.mark.parametrize("arguments, expected", [\n{rows}])\n'
        f"def test_values(arguments, expected):\n    assert {name}(*arguments) == expected\n\n"
    ) + _functions(name, [case for case in cases if case.raises])


def _with_fixture(name: str, cases: list[_Case]) -> str:
    methods = _definitions("self, spy", [_check(case, "spy") for case in cases])
    return (
        "from unittest.mock import Mock\n\n\n"
        f"@pytest.fixture\ndef spy():\n    return Mock(wraps={name})\n\n\n"
        f"class TestSubject:\n{textwrap.indent(methods, '    ')}"
    )


def _unittest(name: str, cases: list[_Case]) -> str:
    bodies = [
        f"with self.assertRaises(ValueError):\n    {case.call(name)}\n"
        if case.raises
        else f"self.assertEqual({case.call(name)}, {case.expected!r})\n"
        for case in cases
    ]
    methods = textwrap.indent(_definitions("self", bodies), "    ")
    return f"import unittest\n\n\nclass SubjectTest(unittest.TestCase):\n{methods}"
