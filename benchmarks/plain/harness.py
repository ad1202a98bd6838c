"""Times plain commands on answers. They run model output, so they run in the sandbox too."""

import asyncio
import statistics
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from assay_languages.limits import COMPILER_LIMITS, with_defaults
from assay_languages.sandbox.sandbox import Command, Completed, Sandbox
from assay_languages.sandbox.site import Site, open_site
from assay_proto.v1.task_pb2 import Limits, Task
from benchmarks.workload import Answer

Verdict = Literal["no failure", "failure", "compile error", "limit"]

# Assay's limits of time and output. A compiler is among these processes, so it gets its memory.
_LIMITS = with_defaults(
    Limits(memory_bytes=COMPILER_LIMITS.memory_bytes, processes=COMPILER_LIMITS.processes)
)
_WARM_UP_LIMITS = with_defaults(Limits(cpu_seconds=600, memory_bytes=4 << 30, processes=1024))
_EMPTY_RUNS = 9


class Tool(Protocol):
    """A plain way to run an answer's tests."""

    name: str

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        """Fetches all that the tasks need, and gives the folders that its commands read."""

    async def warm_up(self, bench: "Bench", task: Task) -> Mapping[str, bytes]:
        """Does, untimed, what is the same for all answers. Gives the files to start each from."""

    async def run(self, bench: "Bench", answer: Answer) -> Verdict: ...


@dataclass(frozen=True)
class Timing:
    seconds: float
    verdict: Verdict


class Bench:
    """One job's sandbox, with a stopwatch that runs only while a command does."""

    def __init__(self, sandbox: Sandbox, read: Sequence[Path], cache: Path) -> None:
        self.sandbox = sandbox
        self.cache = cache
        """A folder for the tool's own caches, which lasts from one answer to the next."""
        self._read = read
        self._start_up_seconds = 0.0
        self._seconds = 0.0
        self._hit_limit = False

    async def calibrate(self) -> None:
        laps = []
        for _ in range(_EMPTY_RUNS):
            self._seconds = 0.0
            await self.run(["/bin/true"], {})
            laps.append(self._seconds)
        self._start_up_seconds = statistics.median(laps)

    async def prepare(self, argv: Sequence[str | Path], env: Mapping[str, str]) -> None:
        done = await self.sandbox.run(self._command(argv, env), _WARM_UP_LIMITS)
        if done.ending.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace")[-3000:]
            raise SystemExit(f"Warming up {argv[0]} failed: {done.ending}: {said!r}")

    async def run(
        self, argv: Sequence[str | Path], env: Mapping[str, str], limits: Limits = _LIMITS
    ) -> Completed:
        began = time.perf_counter()
        done = await self.sandbox.run(self._command(argv, env), limits)
        self._seconds += time.perf_counter() - began - self._start_up_seconds
        self._hit_limit |= done.ending.limit is not None
        return done

    async def time(self, tool: Tool, answer: Answer, files: Mapping[str, bytes]) -> Timing:
        self.sandbox.reset({**files, **answer.file})
        self._seconds, self._hit_limit = 0.0, False
        verdict = await tool.run(self, answer)
        return Timing(self._seconds, "limit" if self._hit_limit else verdict)

    def files(self, pattern: str) -> dict[str, bytes]:
        """What a warm-up left. No answer has run in the folder since it was emptied."""
        found = (path for path in self.sandbox.folder.glob(pattern) if not path.is_symlink())
        return {
            str(path.relative_to(self.sandbox.folder)): path.read_bytes()
            for path in found
            if path.is_file()
        }

    def _command(self, argv: Sequence[str | Path], env: Mapping[str, str]) -> Command:
        return Command(argv, read=self._read, write=[self.cache], env=env)


def verdict_of(status: str) -> Verdict | None:
    """One of Assay's statuses, as coarsely as a plain command's exit code and output tell it."""
    verdicts: dict[str, Verdict] = {
        **dict.fromkeys(("passed", "no_tests"), "no failure"),
        **dict.fromkeys(("failed", "runtime_error", "early_exit"), "failure"),
        **dict.fromkeys(("timeout", "memory_limit", "output_limit"), "limit"),
        "compile_error": "compile error",
    }
    return verdicts.get(status)


async def time_tool(tool: Tool, answers: Sequence[Answer], jobs: int) -> list[Timing]:
    tasks = {answer.task.task_id: answer.task for answer in answers}
    waiting = iter(enumerate(answers))
    timings: dict[int, Timing] = {}

    async def warm_up(bench: Bench) -> dict[str, Mapping[str, bytes]]:
        by_content: dict[frozenset[tuple[str, bytes]], Mapping[str, bytes]] = {}
        starts = {}
        for name, task in tasks.items():
            if (content := frozenset(task.files.items())) not in by_content:
                bench.sandbox.reset(task.files)
                by_content[content] = {**task.files, **await tool.warm_up(bench, task)}
            starts[name] = by_content[content]
        return starts

    async def work(bench: Bench, starts: dict[str, Mapping[str, bytes]]) -> None:
        await bench.calibrate()
        for position, answer in waiting:
            timings[position] = await bench.time(tool, answer, starts[answer.task.task_id])

    async with open_site(jobs) as site, AsyncExitStack() as opened:
        read = await tool.install(site, list(tasks.values()))
        benches = []
        for _ in range(jobs):
            sandbox = await Sandbox(site, read=read, builds=True).open()
            opened.push_async_callback(sandbox.close)
            benches.append(Bench(sandbox, read, site.new_folder()))
        starts = await asyncio.gather(*map(warm_up, benches))
        await asyncio.gather(*map(work, benches, starts))
    return [timings[position] for position in range(len(answers))]
