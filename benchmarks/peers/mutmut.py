"""`mutmut run`, with Assay's interpreter and pytest."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from assay_languages.python import libraries
from assay_languages.python.language import MANIFEST
from assay_languages.sandbox import paths
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.peers.peer import LIMITS, Tally
from benchmarks.plain.harness import Bench
from benchmarks.workload import Answer

_MUTMUT = b"\nmutmut==3.10.0\n"
# Its exit codes for a mutant that survived, and for one that no test covers.
_ALIVE = (0, 5, 33)
_SETTINGS = """
[mutmut]
source_paths={task.source_path}
also_copy={task.test_path}
pytest_add_cli_args_test_selection={task.test_path}
"""


class Mutmut:
    name = "mutmut"

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        self._environment = await libraries.runner_environment()
        self._libraries = {
            task.task_id: await libraries.fetch_libraries(task.files.get(MANIFEST, b"") + _MUTMUT)
            for task in tasks
        }
        return [*paths.PYTHON_FILES, self._environment, libraries.library_shelf()]

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        """Byte-compiles mutmut and pytest."""
        files = {"setup.cfg": _SETTINGS.format(task=task).encode()}
        if not any(bench.cache.iterdir()):
            test = b"import unittest.mock\ndef test_fails(): assert [1] == [2]"
            bench.sandbox.reset({**task.files, **files, task.test_path: test})
            await self._run(bench, task)
        return files

    async def mutate(self, bench: Bench, answer: Answer) -> Tally | None:
        await self._run(bench, answer.task)
        name = f"mutants/{answer.task.source_path}.meta"
        if not (report := bench.files(name).get(name)):
            return None
        codes = list(json.loads(report)["exit_code_by_key"].values())
        if None in codes:
            return None
        return Tally(killed=sum(code not in _ALIVE for code in codes), total=len(codes))

    async def _run(self, bench: Bench, task: Task) -> None:
        env = {
            "PYTHONPATH": os.pathsep.join(map(str, self._libraries[task.task_id])),
            "PYTHONPYCACHEPREFIX": str(bench.cache),
        }
        python = self._environment / "bin" / "python"
        program = "from mutmut.__main__ import cli; cli()"
        await bench.run([python, "-c", program, "run", "--max-children=1"], env, LIMITS)


PEER = Mutmut()
