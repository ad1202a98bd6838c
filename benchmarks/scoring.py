"""Runs `assay score` as a user would, and measures it from outside."""

import contextlib
import json
import operator
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from assay_languages.sandbox.warden import kernel
from benchmarks import workload
from benchmarks.workload import Answer

_SECONDS_BETWEEN_LOOKS = 0.05

Watch = Callable[[Sequence[psutil.Process]], None]
"""It is shown the command's process, then its descendants, again and again."""


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    kernel_seconds: float
    page_faults: int


@dataclass(frozen=True)
class Scored:
    seconds: float
    """From starting the command until it has ended."""
    results: list[dict[str, Any]]

    @cached_property
    def statuses(self) -> list[str]:
        return [result["status"] for result in self.results]


def score(answers: Sequence[Answer], options: Sequence[str], watch: Watch | None = None) -> Scored:
    with tempfile.TemporaryDirectory() as name:
        return score_files(*workload.write(Path(name), answers), options, watch)


def score_files(
    tasks: Path, responses: Path, options: Sequence[str], watch: Watch | None = None
) -> Scored:
    """Watching takes CPU time from Assay, so such a run is not one to time."""
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile("w+") as printed:
        run = Path(name, "run")
        line: list[str | Path] = [Path(sys.executable).with_name("assay"), "score"]
        line += [tasks, responses, "--out", run]
        began = time.perf_counter()
        with subprocess.Popen(
            [*line, "--no-cache", *options], stdout=printed, stderr=printed
        ) as assay:
            root = psutil.Process(assay.pid)
            while watch and assay.poll() is None:
                watch([root, *root.children(recursive=True)])
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        seconds = time.perf_counter() - began
        if assay.returncode:
            printed.seek(0)
            raise SystemExit(f"assay score exited with {assay.returncode}:\n{printed.read()}")
        with open(run / "results.jsonl", "rb") as results:
            return Scored(seconds, [*map(json.loads, results)])


def peak_bytes(answers: Sequence[Answer], options: Sequence[str]) -> int:
    """Of all the processes of one run together."""
    sums: list[int] = []
    score(answers, options, lambda processes: sums.append(sum(map(_share, processes))))
    return max(sums)


def usage(answers: Sequence[Answer], options: Sequence[str], watch: Watch | None = None) -> Usage:
    """Over every process that one run starts."""
    # A sandbox's first process outlives its parent, and would take its children's time with it.
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    before = _usage_so_far()
    score(answers, options, watch)
    return Usage(*map(operator.sub, _usage_so_far(), before))


def _usage_so_far() -> tuple[float, float, int]:
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime, used.ru_stime, used.ru_minflt


def _share(process: psutil.Process) -> int:
    """Its proportional set size, in which a page that forks share is counted once in all."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.memory_full_info().pss
    return 0
