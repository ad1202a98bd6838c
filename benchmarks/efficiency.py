"""How steady measured efficiency is on the suite `efficiency`. See docs/benchmarks.md."""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from assay.inputs.suites import read_suite
from assay.orchestrator.analyzers import Analyzer, start_analyzer
from assay_languages.registry import LANGUAGES
from assay_proto.v1.analyzer_pb2 import MEASURE_EFFICIENCY, AnalyzeRequest, PrepareTaskRequest
from assay_proto.v1.result_pb2 import Consumption, Efficiency
from assay_proto.v1.task_pb2 import Task
from benchmarks.command import JOBS, positive, print_heading, print_row, run_benchmark

_MOST_MOVEMENT = 5
_PLAIN_GAP = 4
# It competes for the caches as well as for the cores, and ends when this process does.
_BUSY = f"import os\na = [*range(1_000_000)]\nwhile os.getppid() == {os.getpid()}: sum(a[::7])"
_BUSY_PER_CORE = 2
_COLUMNS = ("Task", "Size", "Decided by", "Gap", "Wins", "NI moves", "Without ties", "Seconds")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.efficiency", description=__doc__)
    add = parser.add_argument
    add("--languages", nargs="+", choices=LANGUAGES, default=[*LANGUAGES])
    add("--tasks", nargs="+", default=[""], metavar="NAME", help="by default, all")
    add("--runs", type=positive, default=10, help="on the idle machine (default: 10)")
    add("--loaded-runs", type=positive, default=2, help="on the loaded one (default: 2)")
    if not asyncio.run(_run(parser.parse_args())):
        raise SystemExit(f"A run was lost, or an index moved by over {_MOST_MOVEMENT} points.")


async def _run(arguments: argparse.Namespace) -> bool:
    tasks = [t for _, t in read_suite("efficiency") if t.task_id.endswith((*arguments.tasks,))]
    print_heading(_COLUMNS)
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        for language in arguments.languages:
            log = Path(folder, language)
            async with start_analyzer(language, jobs=JOBS, sandbox=True, log=log) as analyzer:
                for task in (task for task in tasks if task.language == language):
                    await analyzer.prepare(PrepareTaskRequest(task=task))
                    began = time.monotonic()
                    idle = await _measure(analyzer, task, arguments.runs)
                    seconds = (time.monotonic() - began) / len(idle)
                    with _load():
                        loaded = await _measure(analyzer, task, arguments.loaded_runs)
                    holds &= _report(task, idle, loaded, seconds)
    return holds


async def _measure(analyzer: Analyzer, task: Task, runs: int) -> list[Efficiency]:
    """The better reference is the answer in even runs, and the worse in odd ones."""
    measured = []
    for run in range(runs):
        code = task.references[run % 2]
        request = AnalyzeRequest(task=task, code=code, measures=[MEASURE_EFFICIENCY])
        result = await analyzer.analyze(request)
        if not result.efficiency.HasField("time"):
            raise SystemExit(f"{task.task_id}: {result.efficiency.reason or result.reason}")
        measured.append(result.efficiency)
    return measured


@contextmanager
def _load() -> Iterator[None]:
    count = _BUSY_PER_CORE * len(os.sched_getaffinity(0))
    busy = [subprocess.Popen([sys.executable, "-c", _BUSY]) for _ in range(count)]
    try:
        yield
    finally:
        for process in busy:
            process.kill()
            process.wait()


def _report(
    task: Task, idle: Sequence[Efficiency], loaded: Sequence[Efficiency], seconds: float
) -> bool:
    key = "time" if _gap(idle[0].time) >= min(_PLAIN_GAP, _gap(idle[0].space)) else "space"
    wins = [
        each.HasField("index") and (each.index > 50) == (run % 2 == 0)
        for runs in (idle, loaded)
        for run, each in enumerate(getattr(efficiency, key) for efficiency in runs)
    ]
    moves, untied = [0.0], [0.0]
    for resource in ("time", "space"):
        for run, efficiency in enumerate(loaded):
            before = _with_index([getattr(each, resource) for each in idle[run % 2 :: 2]])
            if before and (after := getattr(efficiency, resource)).HasField("index"):
                moves.append(abs(after.index - mean(each.index for each in before)))
                untied.append(abs(_untied(after) - mean(map(_untied, before))))
    print_row(
        [
            *(task.task_id.partition("/")[2], f"{idle[0].size:,}", key),
            *(f"{_gap(getattr(idle[0], key)):.1f}", f"{sum(wins)} of {len(wins)}"),
            *(f"{figure:.1f}" for figure in (max(moves), max(untied), seconds)),
        ]
    )
    return all(wins) and max(moves) <= _MOST_MOVEMENT


def _with_index(runs: Sequence[Consumption]) -> list[Consumption]:
    return [each for each in runs if each.HasField("index")]


def _gap(consumption: Consumption) -> float:
    return consumption.worst_reference / consumption.best_reference


def _untied(consumption: Consumption) -> float:
    """RACE's formula alone, which shows the noise that an answer between the references meets."""
    low, high = consumption.best_reference, consumption.worst_reference
    used = consumption.used or high
    return 100 * min(max((high - used) / (high - low), 0), 1)


if __name__ == "__main__":
    run_benchmark(main)
