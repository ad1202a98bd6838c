"""Compiles a task's modules in the sandbox, and keeps the code by content for later tasks."""

import re
from collections.abc import Mapping, Sequence
from importlib.util import cache_from_source
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from assay_languages.cache import digest
from assay_languages.errors import UncompilableError, WorkerError
from assay_languages.execution import InstrumentedSource
from assay_languages.limits import COMPILER_LIMITS, MIB
from assay_languages.python.language import SUFFIX, is_test_path
from assay_languages.python.libraries import Installed
from assay_proto.v1.task_pb2 import Task

if TYPE_CHECKING:
    from assay_languages.python.driver import PythonDriver

_KEPT_BYTES = 128 * MIB
# More is left for the tests to compile, if they do import it.
_MOST_SOURCE_BYTES = 4 * MIB
_ENTRY_BYTES = 200
_IMPORT = re.compile(rb"^[ \t]*+(?:from|import) [^\n(]*+(?:\([\w\s,]*+)?", re.MULTILINE)
_WORD = re.compile(rb"\w+")


class Bytecode:
    def __init__(self, driver: "PythonDriver") -> None:
        self._driver = driver
        self._kept: LRUCache[str, bytes] = LRUCache(
            _KEPT_BYTES, getsizeof=lambda code: len(code) + _ENTRY_BYTES
        )

    async def of_source(self, task: Task, source: InstrumentedSource) -> bytes:
        """Raises UncompilableError if the source does not compile."""
        original = task.files[task.source_path]
        key = digest(task.source_path, original, source.text)
        if (code := self._kept.get(key)) is None:
            job = {"source_path": task.source_path, "line_origins": source.line_origins}
            files = {"original": original, "instrumented": source.text}
            (code,) = await self._compile("compile", job, files, ["compiled"])
            self._kept[key] = code
        return code

    async def check(self, task: Task) -> None:
        await self.of_source(task, InstrumentedSource(b"", probe_count=0))

    async def of_imports(self, task: Task) -> dict[str, bytes]:
        """The `__pycache__` files of the other modules that its tests are likely to import."""
        texts = _likely_imports(task)
        keys = {path: digest(text) for path, text in texts.items()}
        codes = {key: self._kept[key] for key in keys.values() if key in self._kept}
        if new := {key: texts[path] for path, key in keys.items() if key not in codes}:
            outputs = [f"{key}.pyc" for key in new]
            made = await self._compile("cache", {"files": [*new]}, new, outputs)
            codes.update(zip(new, made, strict=True))
            self._kept.update(zip(new, made, strict=True))
        return {_cache_path(path): codes[key] for path, key in keys.items() if codes[key]}

    async def _compile(
        self, kind: str, job: Mapping[str, Any], files: Mapping[str, bytes], outputs: Sequence[str]
    ) -> list[bytes]:
        async with self._driver.sandboxes.zygotes(Installed()).take() as zygote:
            zygote.reset(files)
            execution = await self._driver.perform(zygote, kind, job, (), COMPILER_LIMITS)
            if execution.compiled and not execution.stops:
                # None of the task's code has run, so these are the worker's own files.
                return [(zygote.folder / name).read_bytes() for name in outputs]
        if execution.diagnostics:
            fault = execution.diagnostics[0]
            message = f"{fault.path} does not compile: line {fault.line}: {fault.message}"
            raise UncompilableError(message, execution.diagnostics)
        said = f"{execution.stops[0].reason}. {execution.output.stderr}"
        raise WorkerError(f"compiling the task's modules {said}")


def _likely_imports(task: Task) -> dict[str, bytes]:
    """Those whose names are in an import statement of the tests, the source, or one another."""
    by_name: dict[bytes, list[str]] = {}
    reached = [task.source_path, task.test_path]
    for path in sorted(task.files):
        *_, package, name = f"/{path}".split("/")
        if name == "conftest.py":
            reached.append(path)
        elif name.endswith(SUFFIX) and path not in reached[:2] and not is_test_path(name):
            module = package if name == "__init__.py" else name.removesuffix(SUFFIX)
            by_name.setdefault(module.encode(), []).append(path)
    found: dict[str, bytes] = {}
    room = _MOST_SOURCE_BYTES
    for path in reached if by_name else ():
        statements = b" ".join(_IMPORT.findall(task.files.get(path, b"")))
        for word in _WORD.findall(statements + f" {path}".encode()):
            for imported in by_name.pop(word, ()):
                if (room := room - len(task.files[imported])) < 0:
                    return found
                found[imported] = task.files[imported]
                reached.append(imported)
    return found


def _cache_path(path: str) -> str:
    name = PurePosixPath(cache_from_source(path, optimization="")).name
    return str(PurePosixPath(path).parent / "__pycache__" / name)
