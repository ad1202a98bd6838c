"""Checks solutions by calls or by streams. Neither needs a pytest session."""

import typing
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from assay_languages.execution import Execution
from assay_languages.language import SolutionProject
from assay_languages.python import jobs, libraries
from assay_languages.python.language import SUFFIX
from assay_languages.python.libraries import Installed
from assay_languages.python.stopwatch import PythonStopwatch
from assay_languages.review import Review
from assay_languages.stopwatch import Stopwatch
from assay_languages.tasks import cases_of
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import COMPARISON_ANY_ORDER, COMPARISON_UNSPECIFIED, Limits, Task

if TYPE_CHECKING:
    from assay_languages.python.driver import PythonDriver


async def prepare_cases(driver: "PythonDriver", task: Task) -> SolutionProject:
    installed = await libraries.installed_for(task)
    cases, source = cases_of(task), PurePosixPath(task.source_path)
    roots = [*dict.fromkeys([source.parent, PurePosixPath()])]
    modules = (PurePosixPath(path) for path in task.files if path.endswith(SUFFIX))
    job = {
        "source_path": task.source_path,
        "module": source.stem,
        "prelude": task.prelude,
        "entry_point": task.entry_point if task.HasField("calls") else None,
        # A `class Solution` is by custom written without importing List or Optional.
        "assumes_typing": "." in task.entry_point,
        # The other comparisons are a benchmark's own, which looks only at what is returned.
        "in_place": cases.comparison in (COMPARISON_UNSPECIFIED, COMPARISON_ANY_ORDER),
        "inputs": [case.input for case in cases.cases],
        "import_roots": [*map(str, roots)],
        "top_level_names": [path.stem for path in modules if path.parent in roots],
        "libraries": [*map(str, installed.folders)],
    }
    return _CasesProject(driver, dict(task.files), job, installed)


@dataclass(frozen=True)
class _CasesProject:
    driver: "PythonDriver"
    files: Mapping[str, bytes]
    job: Mapping[str, Any]
    installed: Installed

    async def run(self, code: str, limits: Limits) -> Execution:
        job = {**self.job, "output_bytes": limits.output_bytes}
        async with self.driver.sandboxes.bare_zygotes(self.installed).take() as zygote:
            zygote.reset({**self.files, self.job["source_path"]: code.encode()})
            process = await self.driver.start(zygote, "cases", self.installed.read, limits)
            return await jobs.perform(process, job, _CasesTranscript(len(job["inputs"])))

    def stopwatch(self, code: str) -> AbstractAsyncContextManager[Stopwatch]:
        files = {**self.files, self.job["source_path"]: code.encode()}
        job = {**self.job, "inputs": []}
        return nullcontext(PythonStopwatch(self.driver, files, job, self.installed))

    async def lint(self, code: str) -> list[Finding]:
        prelude = self.job["prelude"]
        if self.job["assumes_typing"]:
            prelude += f"\nfrom typing import {', '.join(typing.__all__)}"
        return await self.driver.linter.lint_solution(self.job["source_path"], code, prelude)

    async def review(self, code: str) -> Review:
        return await self.driver.linter.review(self.job["source_path"], code, of_tests=False)

    def close(self) -> None:
        """It holds nothing on disk."""


class _CasesTranscript(Transcript):
    """One case's end is the next one's start, which halves the reports."""

    def __init__(self, count: int) -> None:
        super().__init__(probe_count=0)
        self.awaited = dict.fromkeys(map(str, range(count)))

    def record(self, event: dict[str, Any]) -> None:
        super().record(event)
        if event["event"] == "end" and (following := str(int(event["test"]) + 1)) in self.awaited:
            super().record({"event": "start", "test": following})
        elif event["event"] == "diagnostic":
            self.awaited.clear()
