"""Tasks whose solution is checked by test files or by a program."""

import ast
import builtins
import marshal
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from types import CodeType
from typing import TYPE_CHECKING, Any, NoReturn

from assay_languages.errors import InputError
from assay_languages.execution import Execution
from assay_languages.python import checks, libraries
from assay_languages.python.language import SUFFIX, is_test_path
from assay_languages.python.layout import check_collectable, layout_of, test_files_of
from assay_languages.python.libraries import Installed
from assay_languages.python.worker.syntax import NOT_COMPILED
from assay_languages.review import Review
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Limits, Task

if TYPE_CHECKING:
    from assay_languages.python.driver import PythonDriver

_APPENDED = "<tests>"
_DEFINITION = re.compile(r"^(?:async def|def|class) +(\w+)", re.MULTILINE)
_VARIABLE = re.compile(r"^([a-zA-Z]\w*) *[:=]|\bglobal +(\w+)|`([a-zA-Z]\w*)`", re.MULTILINE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class TestedSolution:
    driver: "PythonDriver"
    kind: str
    files: Mapping[str, bytes]
    job: Mapping[str, Any]
    installed: Installed
    prelude: str

    async def run(self, code: str, limits: Limits) -> Execution:
        words = {*_WORD.findall(code), *self.job["read"]}
        job = {**self.job, "prelude": _packed(_prelude_for(self.prelude, words))}
        async with self.driver.sandboxes.zygotes(self.installed).take() as zygote:
            zygote.reset({**self.files, job["source_path"]: code.encode()})
            return await self.driver.perform(zygote, self.kind, job, self.installed.read, limits)

    def stopwatch(self, code: str) -> NoReturn:
        raise InputError("only a task with `calls` can be timed")

    async def lint(self, code: str) -> list[Finding]:
        path = self.job["source_path"]
        return await self.driver.linter.lint_solution(path, code, self.prelude)

    async def review(self, code: str) -> Review:
        return await self.driver.linter.review(self.job["source_path"], code, of_tests=False)

    def close(self) -> None:
        pass


async def prepare_tested(driver: "PythonDriver", task: Task) -> TestedSolution:
    is_program = task.HasField("program")
    files = {path: text for path, text in task.files.items() if path != task.source_path}
    if task.program.appended:
        entries, texts = [_APPENDED], {_APPENDED: task.program.appended.encode()}
    else:
        modules = {path: text for path, text in sorted(files.items()) if path.endswith(SUFFIX)}
        entries = [task.test_path] if task.test_path else test_files_of(task)
        # A helper that checks or patches things is a part of the tests.
        texts = {
            path: text
            for path, text in modules.items()
            if path in entries or is_test_path(path) or re.search(b"assert|patch", text)
        }
        for path in entries:
            check_collectable(path)
    if not entries:
        raise InputError("the task has no test file")
    tests = {}
    for path, text in texts.items():
        try:
            tests[path] = checks.rewrite(text, path, is_program=is_program and path in entries)
        except NOT_COMPILED as error:
            if path in entries:
                raise _refusal("the test program" if path == _APPENDED else path, error) from None
    try:
        _prelude_for(task.prelude, set())
    except NOT_COMPILED as error:
        raise _refusal("the prelude", error) from None
    installed = await libraries.installed_for(task)
    has_plugins = not is_program and installed.has_plugins()
    job = {
        **layout_of(task, entries, installed),
        **_facts(task, list(tests.values())),
        "patches": has_plugins or any(each.patches for each in tests.values()),
        "entries": entries,
        "appended": bool(task.program.appended),
        "tests": {path: _packed(each.code) for path, each in tests.items()},
        "signal_lines": tests[entries[0]].signal_lines,
        "is_one_check": tests[entries[0]].acts
        and not any(t.starts_unittest for t in tests.values()),
    }
    kind = "program" if is_program else "suite"
    return TestedSolution(
        driver, kind, {**installed.metadata, **files}, job, installed, task.prelude
    )


def _facts(task: Task, tests: Sequence[checks.Tests]) -> dict[str, Any]:
    """What the tests rely on, and so what a solution must leave alone."""
    stub = task.files.get(task.source_path, b"").decode(errors="replace")
    asked_for = {task.entry_point.partition(".")[0]}
    if not task.entry_point:
        asked_for.update(_DEFINITION.findall(f"{task.prompt}\n{stub}"))
    is_starred = any(PurePosixPath(task.source_path).stem in each.starred for each in tests)
    free = _union(each.read - each.definitions - vars(builtins).keys() for each in tests)
    built_in = _union((each.read - each.bound) & vars(builtins).keys() for each in tests)
    return {
        "asked_for": sorted(asked_for),
        "variables": sorted({*map("".join, _VARIABLE.findall(f"{task.prompt}\n{stub}"))}),
        "read": _union(each.read for each in tests),
        "builtins": [name for name in built_in if name not in asked_for],
        "definitions": _union(each.definitions for each in tests),
        "attributes": _union(each.attributes for each in tests),
        "imports": _union(each.imports for each in tests),
        "patched_builtins": _union(each.patched_builtins for each in tests),
        "exports": [*free, *asked_for] if is_starred else None,
    }


def _prelude_for(prelude: str, words: set[str]) -> CodeType:
    """Without imports that nothing mentions, since numpy alone costs more than most runs."""
    return _compile_prelude(prelude, _optional_imports(prelude) - words)


@lru_cache(maxsize=256)
def _optional_imports(prelude: str) -> frozenset[str]:
    tree = ast.parse(prelude)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return frozenset(filter(None, map(_imported_name, tree.body))) - used


@lru_cache(maxsize=256)
def _compile_prelude(prelude: str, unused: frozenset[str]) -> CodeType:
    tree = ast.parse(prelude)
    tree.body = [statement for statement in tree.body if _imported_name(statement) not in unused]
    return compile(tree, "<prelude>", "exec", dont_inherit=True)


def _imported_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Import(names=[alias]):
            return alias.asname or alias.name.partition(".")[0]
    return None


def _refusal(what: str, error: BaseException) -> InputError:
    if isinstance(error, SyntaxError):
        return InputError(f"{what} does not compile: line {error.lineno}: {error.msg}")
    return InputError(f"{what} does not compile: {str(error) or 'too deeply nested'}")


def _packed(code: CodeType) -> str:
    return marshal.dumps(code).hex()


def _union(sets: Iterable[set[str]]) -> list[str]:
    return sorted(set[str]().union(*sets))
