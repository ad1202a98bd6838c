"""Times `assay score` against an analyzer that answers at once, and reports its peak memory.

The analyzer is another process, which replays the results of a small real run. Every response is
distinct and the result cache starts empty, so each is extracted, sent, stored, cached and exported.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import grpc

from assay_proto.v1.analyzer_pb2 import AnalyzeRequest
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub
from benchmarks import python_set
from benchmarks.command import positive, print_row
from benchmarks.instant_analyzer import DESCRIPTION

_ASSAY = Path(sys.executable).with_name("assay")
_REAL_RESPONSES = 48
_TASKS = 500
_MODELS = 10
_BARE_CALLS = 10_000


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.orchestrator", description=__doc__)
    parser.add_argument("--responses", type=positive, nargs="+", default=[50_000, 500_000])
    sizes = parser.parse_args().responses
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch)
        python_set.write_set(sample, _REAL_RESPONSES)
        score(sample)
        with instant_analyzer(sample) as address:
            header = ["Responses", "A second", "Of bare calls", "CPU ms each", "Peak MiB"]
            print_row([*header, "Bare calls a second", "Bytes a result"])
            print_row(["---:"] * 7)
            for size in sizes:
                print_row(_measure(sample, address, size))


def _measure(sample: Path, address: str, size: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_inputs(sample, folder, size)
        bare = asyncio.run(_bare_calls_a_second(sample, address))
        used = score(folder, f"--analyzer=python={address}", ASSAY_CACHE_DIR=f"{folder}/cache")
        with (results := folder / "run" / "results.jsonl").open() as lines:
            if (count := sum('"status"' in line for line in lines)) != size:
                raise SystemExit(f"{count:,} results for {size:,} responses")
        return [
            f"{size:,}",
            f"{size / used.seconds:,.0f}",
            f"{size / used.seconds / bare:.2f}",
            f"{1000 * used.cpu_seconds / size:.3f}",
            f"{used.peak_mib:.0f}",
            f"{bare:,.0f}",
            f"{results.stat().st_size / size:,.0f}",
        ]


def write_inputs(sample: Path, folder: Path, size: int) -> None:
    """Comments make the copies distinct. Neighbours answer different tasks, as in a real file."""
    tasks, responses = _rows(sample / "tasks.jsonl"), _rows(sample / "responses.jsonl")
    with (folder / "tasks.jsonl").open("w") as file:
        for number in range(_TASKS):
            task = tasks[number % len(tasks)]
            files = {path: f"{text}# {number}\n" for path, text in task["files"].items()}
            print(json.dumps(task | {"task_id": f"task/{number}", "files": files}), file=file)
    with (folder / "responses.jsonl").open("w") as file:
        for number in range(size):
            text = responses[number % len(responses)]["response"].replace(
                "\n", f"\n# {number}\n", 1
            )
            row = {
                "task_id": f"task/{number % _TASKS}",
                "model": f"model-{number * _MODELS // size}",
                "run": number // _TASKS,
                "response": f"Here are the tests.\n\n{text}\nThey cover the usual cases.\n",
            }
            print(json.dumps(row), file=file)


def score(folder: Path, *flags: str, **variables: str) -> Usage:
    """From the command's start to its end. The peak is that of its largest process."""
    inputs = folder / "tasks.jsonl", folder / "responses.jsonl"
    command = [_ASSAY, "score", *inputs, "--out", folder / "run", *flags]
    start = time.perf_counter()
    with (log := folder / "output").open("w") as output:
        process = subprocess.Popen(
            [*map(str, command)], env=os.environ | variables, stdout=output, stderr=output
        )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(log.read_text())
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


@contextmanager
def instant_analyzer(sample: Path) -> Iterator[str]:
    address = f"unix:{sample}/analyzer.sock"
    command = [sys.executable, "-m", "benchmarks.instant_analyzer", f"{sample}/run", address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        if not (process.stdout and process.stdout.readline()):
            raise SystemExit("the analyzer did not start")
        yield address


async def _bare_calls_a_second(sample: Path, address: str) -> float:
    """Of a client that keeps the same queue full, and does nothing else."""
    request = AnalyzeRequest(code=_rows(sample / "responses.jsonl")[0]["response"])
    calls = iter(range(_BARE_CALLS))
    async with grpc.aio.insecure_channel(address) as channel:
        stub = AnalyzerServiceStub(channel)

        async def lane() -> None:
            for _ in calls:
                await stub.Analyze(request)

        start = time.perf_counter()
        await asyncio.gather(*(lane() for _ in range(DESCRIPTION.queue_capacity)))
        return _BARE_CALLS / (time.perf_counter() - start)


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


if __name__ == "__main__":
    main()
