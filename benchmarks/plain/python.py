"""`pytest --cov`, with Assay's interpreter and pytest."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from assay_languages.python import libraries
from assay_languages.python.language import MANIFEST
from assay_languages.sandbox import paths
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.plain.harness import Bench, Verdict
from benchmarks.workload import Answer

_COVERAGE = b"\npytest-cov==7.1.0\ncoverage==7.18.0\n"
_INTERRUPTED, _NO_TESTS = 2, 5
_WARM_UP = """
import unittest.mock
def test_fails(): assert [1] == [2]
"""


class PytestCov:
    name = "pytest --cov"

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        self._environment = await libraries.runner_environment()
        self._libraries = {
            task.task_id: await libraries.fetch_libraries(task.files.get(MANIFEST, b"") + _COVERAGE)
            for task in tasks
        }
        return [*paths.PYTHON_FILES, self._environment, libraries.library_shelf()]

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        """Byte-compiles all that pytest imports, also to rewrite a plugin or report a failure."""
        (bench.sandbox.folder / "test_warm_up.py").write_text(_WARM_UP)
        await bench.run(*self._command(bench, task, "test_warm_up.py"))
        return {}

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        done = await bench.run(*self._command(bench, answer.task, answer.task.test_path))
        if done.ending.returncode in (0, _NO_TESTS):
            return "no failure"
        unparsed = any(name in done.stdout for name in (b"SyntaxError", b"IndentationError"))
        return "compile error" if done.ending.returncode == _INTERRUPTED and unparsed else "failure"

    def _command(self, bench: Bench, task: Task, path: str) -> tuple[list[str], dict[str, str]]:
        env = {
            "PYTHONPATH": os.pathsep.join(map(str, self._libraries[task.task_id])),
            "PYTHONPYCACHEPREFIX": str(bench.cache),
        }
        return [str(self._environment / "bin" / "python"), "-m", "pytest", "--cov=.", path], env
