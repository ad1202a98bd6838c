"""Runs `assay score` as a user would, and measures it from outside."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from benchmarks import workload
from benchmarks.workload import Answer

_SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True)
class Scored:
    seconds: float
    """From starting the command until it has ended."""
    results: list[dict[str, Any]]
    peak_bytes: int
    """Only of a run whose memory was watched."""

    @cached_property
    def statuses(self) -> list[str]:
        return [result["status"] for result in self.results]


def score(
    answers: Sequence[Answer], options: Sequence[str], *, watch_memory: bool = False
) -> Scored:
    with tempfile.TemporaryDirectory() as name:
        return score_files(*workload.write(Path(name), answers), options, watch_memory=watch_memory)


def score_files(
    tasks: Path, responses: Path, options: Sequence[str], *, watch_memory: bool = False
) -> Scored:
    """Watching memory takes CPU time from Assay, so such a run is not one to time."""
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile("w+") as printed:
        run = Path(name, "run")
        line: list[str | Path] = [Path(sys.executable).with_name("assay"), "score"]
        line += [tasks, responses, "--out", run]
        began = time.perf_counter()
        with subprocess.Popen(
            [*line, "--no-cache", *options], stdout=printed, stderr=printed
        ) as assay:
            peak = _peak_bytes(assay) if watch_memory else 0
        seconds = time.perf_counter() - began
        if assay.returncode:
            printed.seek(0)
            raise SystemExit(f"assay score exited with {assay.returncode}:\n{printed.read()}")
        with open(run / "results.jsonl", "rb") as results:
            return Scored(seconds, [*map(json.loads, results)], peak)


def _peak_bytes(assay: subprocess.Popen[bytes]) -> int:
    root, peak = psutil.Process(assay.pid), 0
    while assay.poll() is None:
        peak = max(peak, sum(map(_share, [root, *root.children(recursive=True)])))
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return peak


def _share(process: psutil.Process) -> int:
    """Its proportional set size, in which a page that forks share is counted once in all."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.memory_full_info().pss
    return 0
