"""How long an editor waits for `assay serve` after an edit. See docs/benchmarks.md."""

import argparse
import asyncio
import math
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import grpc

from assay.rpc.transport import CHANNEL_OPTIONS
from assay_languages.sandbox.folders import write_files
from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result
from assay_proto.v1.task_pb2 import Response
from benchmarks.command import JOBS, positive, print_heading, print_row
from benchmarks.edited_projects import PROJECTS, EditedProject, Template
from benchmarks.plain.go import GoTest
from benchmarks.plain.harness import Tool, time_tool
from benchmarks.plain.java import MavenTest
from benchmarks.plain.python import PytestCov
from benchmarks.workload import Answer

if TYPE_CHECKING:
    from assay_proto.v1.assay_pb2_grpc import AssayServiceAsyncStub

_COLUMNS = (
    *("Language", "Edited", "Stage", "Target, ms", "Median", "95th percentile"),
    *("Plain command over that", "95th in a batch", "Over the 95th alone", "Batch, a second"),
)
_STATIC_MS = 50
_RUN_MS = {"python": 150, "java": 150, "go": 400}
_PLAIN_RUNS = 5
_BATCH_BACKLOG = 16 * JOBS

# No text comes twice, so no cache can answer.
_edits = count(1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.latency", description=__doc__)
    add = parser.add_argument
    add("--languages", nargs="+", choices=PROJECTS, default=PROJECTS)
    add("--requests", type=positive, default=60, help="timed for each figure (default: 60)")
    add("--warm-up", type=positive, default=20, help="untimed, of each kind (default: 20)")
    arguments = parser.parse_args()
    print_heading(_COLUMNS)
    plain = [
        asyncio.run(_measure(PROJECTS[language], arguments.requests, arguments.warm_up))
        for language in arguments.languages
    ]
    print(f"\nThe plain commands' medians: {', '.join(plain)}.")


async def _measure(project: EditedProject, requests: int, warm_up: int) -> str:
    tool, plain_ms = await _plain_command(project)
    cases = [
        (name, file, stage)
        for stage in (pb.STAGE_STATIC, pb.STAGE_RUN)
        for name, file in (("tests", project.tests), ("source", project.source))
    ]
    async with _editor(project) as editor:
        for _, file, stage in cases:
            await editor.waits(file, stage, warm_up)
        alone = [await editor.waits(file, stage, requests) for _, file, stage in cases]
        async with _batch(editor.stub, project) as scored:
            for (name, file, stage), quiet in zip(cases, alone, strict=True):
                began, before = time.perf_counter(), len(scored)
                busy = _95th(await editor.waits(file, stage, requests))
                rate = (len(scored) - before) / (time.perf_counter() - began)
                is_static, usual = stage == pb.STAGE_STATIC, _95th(quiet)
                target = _STATIC_MS if is_static else _RUN_MS[project.language]
                print_row(
                    [
                        *(project.language, name, "static" if is_static else "run", str(target)),
                        *(f"{statistics.median(quiet):.0f}", f"{usual:.0f}"),
                        *(f"{plain_ms / usual:.1f}x", f"{busy:.0f}", f"{busy / usual:.1f}x"),
                        f"{rate:.1f}",
                    ]
                )
    return f"`{tool.name}` {plain_ms:,.0f} ms"


async def _plain_command(project: EditedProject) -> tuple[Tool, float]:
    """Its median time after an edit of the test file."""
    task = project.task()
    answers = [Answer("", task, project.tests.text(next(_edits)), "") for _ in range(_PLAIN_RUNS)]
    tools: dict[str, Tool] = {"python": PytestCov(), "java": MavenTest(), "go": GoTest(answers)}
    timings = await time_tool(tool := tools[project.language], answers, jobs=1)
    if any(timing.verdict != "no failure" for timing in timings):
        raise SystemExit(f"The tests do not pass under {tool.name}")
    return tool, 1000 * statistics.median(timing.seconds for timing in timings)


class _Editor:
    def __init__(self, stub: "AssayServiceAsyncStub", folder: Path) -> None:
        self.stub = stub
        self._folder = folder

    async def waits(self, file: Template, stage: pb.Stage.ValueType, requests: int) -> list[float]:
        """In milliseconds, each for a new unsaved text."""
        waits = []
        for _ in range(requests):
            unsaved = {file.path: pb.File(text=file.text(next(_edits)))}
            project = pb.Project(folder=str(self._folder), files=unsaved)
            request = pb.CheckRequest(project=project, path=file.path, stages=[stage])
            began = time.perf_counter()
            [reply] = [each async for each in self.stub.Check(request)]
            waits.append(1000 * (time.perf_counter() - began))
            if stage == pb.STAGE_RUN:
                _expect_a_pass(reply.result)
            elif [each.maintainability.function_count > 0 for each in reply.files] != [True] * 2:
                raise SystemExit(f"The two files were not read: {reply}")
        return waits


@asynccontextmanager
async def _editor(project: EditedProject) -> AsyncIterator[_Editor]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, address = Path(scratch, "shop"), f"unix:{scratch}/socket"
        folder.mkdir()
        tests = {project.tests.path: project.tests.text(0).encode()}
        write_files(folder, {**project.task().files, **tests})
        server = await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("assay"), "serve", "--listen", address),
            *("--allow", folder, "--jobs", str(JOBS), "--log", f"{scratch}/log"),
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            if not (server.stdout and await server.stdout.readline()):
                raise SystemExit("The service did not start")
            async with grpc.aio.insecure_channel(address, CHANNEL_OPTIONS) as channel:
                yield _Editor(AssayServiceStub(channel), folder)
        finally:
            if server.returncode is None:
                server.terminate()
            await server.wait()


@asynccontextmanager
async def _batch(stub: "AssayServiceAsyncStub", project: EditedProject) -> AsyncIterator[list[int]]:
    """Runs test files without end. Gives the list of those that are done."""
    scored: list[int] = []
    room, under_way = asyncio.Semaphore(_BATCH_BACKLOG), asyncio.Event()

    async def requests() -> AsyncIterator[pb.ScoreRequest]:
        yield pb.ScoreRequest(options=pb.ScoreOptions(measures=[MEASURE_RUN], no_cache=True))
        yield pb.ScoreRequest(task=project.task())
        for run in count():
            await room.acquire()
            code = project.tests.text(next(_edits))
            response = Response(task_id=project.language, model="m", run=run, solution=code)
            yield pb.ScoreRequest(response=response)

    async def score() -> None:
        async for reply in stub.Score(requests()):
            if reply.HasField("scored"):
                _expect_a_pass(reply.scored.result)
                scored.append(reply.scored.index)
                room.release()
                under_way.set()

    async with asyncio.TaskGroup() as group:
        scoring = group.create_task(score())
        await under_way.wait()
        yield scored
        scoring.cancel()


def _expect_a_pass(result: Result) -> None:
    if result.status != STATUS_PASSED or not result.coverage.statements.covered:
        raise SystemExit(f"The tests did not pass with coverage: {result.reason}")


def _95th(waits: Sequence[float]) -> float:
    return sorted(waits)[math.ceil(0.95 * len(waits)) - 1]


if __name__ == "__main__":
    main()
