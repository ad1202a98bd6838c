"""Shows how time and memory grow with the input, and what extreme inputs cost.

Every measure is on, and so is repair. It exits 1 if a cost grows faster than its input, or an
extreme one is slow or gets no verdict. See docs/benchmarks.md.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import psutil

from assay.extraction import RULES, extract
from assay.inputs.tasks import task_of
from assay.orchestrator.analyzers import Analyzer, start_analyzer
from assay_languages.errors import WorkerError
from assay_languages.limits import MIB, with_defaults
from assay_proto.v1.analyzer_pb2 import AnalyzeRequest
from assay_proto.v1.result_pb2 import Status
from assay_proto.v1.task_pb2 import Response
from benchmarks import growth_cases, orchestrator, python_set
from benchmarks.command import JOBS, print_heading, print_row
from benchmarks.endurance_set import PROGRAMS
from benchmarks.growth_cases import Case

_PARTS = ("sizes", "extremes", "extraction", "run")
_SCALE = 10
_MOST_GROWTH = 1.5 * _SCALE
# Below this, a ratio is mostly noise.
_NOTABLE_SECONDS = 0.5
# Of Assay's own code on one extreme answer. Compilers and linters have limits of their own.
_MOST_OWN_SECONDS = 15
_USUAL_RUN = 2000
_SECONDS_BETWEEN_SAMPLES = 0.1


class Cost(NamedTuple):
    status: str
    seconds: float
    """Of CPU, in the analyzer and all of its workers."""
    own_seconds: float
    """Of those, in the analyzer's process and in extraction."""
    peak_mib: float


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("--languages", nargs="+", choices=PROGRAMS, default=[*PROGRAMS])
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    arguments = parser.parse_args()
    faults = []
    for language in arguments.languages:
        print(f"\n## {language}")
        if {"sizes", "extremes"} & {*arguments.parts}:
            faults += asyncio.run(_analyze(language, arguments.parts))
        if "extraction" in arguments.parts:
            faults += _extraction(language)
    if "run" in arguments.parts:
        faults += _run()
    print("", *faults, f"Faults: {len(faults)}", sep="\n")
    sys.exit(bool(faults))


async def _analyze(language: str, parts: list[str]) -> list[str]:
    faults = []
    with tempfile.NamedTemporaryFile() as log:
        async with start_analyzer(language, jobs=JOBS, sandbox=True, log=Path(log.name)) as it:
            for tests, number in product((True, False), range(2, 5)):  # This warms its workers.
                await _cost(it, growth_cases.plain(language, tests=tests, number=number))
            if "sizes" in parts:
                faults += [fault async for fault in _sizes(it, language)]
            if "extremes" in parts:
                faults += [fault async for fault in _extremes(it, language)]
    return faults


async def _sizes(analyzer: Analyzer, language: str) -> AsyncIterator[str]:
    print_heading(["Input", "Usual", "CPU s", f"At {_SCALE}x", "Time ratio", "Memory ratio"])
    for name, (make, size) in growth_cases.GROWING.items():
        small, large = [await _cost(analyzer, make(language, n)) for n in (size, size * _SCALE)]
        time_ratio, memory_ratio = large.seconds / small.seconds, large.peak_mib / small.peak_mib
        figures = small.seconds, large.seconds, time_ratio, memory_ratio
        print_row([name, str(size), *(f"{figure:.2f}" for figure in figures)])
        if {small.status, large.status} != {"passed"}:
            yield f"{language}, {name}: {small.status}, and then {large.status}"
        elif _outgrows(small.seconds, large.seconds) or memory_ratio > _SCALE:
            yield f"{language}, {name}: it grows faster than its input"


async def _extremes(analyzer: Analyzer, language: str) -> AsyncIterator[str]:
    print_heading(["Answer", "As", "Status", "CPU s", "Of which Assay's", "Peak MiB"])
    for (name, act), tests in product(growth_cases.extreme_acts(language).items(), (True, False)):
        cost = await _cost(analyzer, growth_cases.plain(language, tests=tests, act=act))
        kind = "tests" if tests else "solution"
        print_row([name, kind, cost.status, *(f"{figure:.1f}" for figure in cost[1:])])
        if cost.own_seconds > _MOST_OWN_SECONDS or cost.status.startswith("harness_error"):
            yield f"{language}, {name} as {kind}: {cost}"


def _extraction(language: str) -> Iterator[str]:
    """Under every rule and for both kinds of task. Only the slowest few are shown."""
    tasks = [task_of(growth_cases.plain(language, tests=tests)[0]) for tests in (True, False)]

    def seconds(text: str) -> float:
        began = time.process_time()
        for task, rule in product(tasks, RULES):
            extract(Response(response=text), task, rule)
        return time.process_time() - began

    costs = []
    for piece in growth_cases.REPEATED_IN_PROSE:
        text = growth_cases.repeated(piece)
        costs.append((seconds(text), seconds(text[: len(text) // _SCALE]), piece))
    print_heading(["Extracting 1 MiB of", "CPU s", "Ratio to a tenth"])
    for large, small, piece in sorted(costs, reverse=True)[:5]:
        print_row([repr(piece), f"{large:.2f}", f"{large / small:.1f}"])
    for large, small, piece in costs:
        if _outgrows(small, large) or large > _MOST_OWN_SECONDS:
            yield f"{language}, extracting {piece!r}: {small:.2f} s, and then {large:.2f} s"


def _run() -> Iterator[str]:
    """Of the command alone. The endurance benchmark watches real analyzers over a long run."""
    used = []
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch)
        python_set.write_set(sample, 12)
        orchestrator.score(sample)
        with orchestrator.instant_analyzer(sample) as address:
            for size in _USUAL_RUN, _USUAL_RUN * _SCALE:
                (folder := sample / str(size)).mkdir()
                orchestrator.write_inputs(sample, folder, size)
                flag = f"--analyzer=python={address}"
                used.append(orchestrator.score(folder, flag, ASSAY_CACHE_DIR=f"{folder}/cache"))
    small, large = used
    ratios = large.cpu_seconds / small.cpu_seconds, large.peak_mib / small.peak_mib
    figures = small.cpu_seconds, large.cpu_seconds, *ratios
    print_heading(["Input", "Usual", "CPU s", f"At {_SCALE}x", "Time ratio", "Memory ratio"])
    print_row(["responses in a run", str(_USUAL_RUN), *(f"{figure:.2f}" for figure in figures)])
    if max(ratios) > _MOST_GROWTH:
        yield "a run grows faster than its input"


async def _cost(analyzer: Analyzer, case: Case) -> Cost:
    """From the response's text to its result. The task is prepared on the way."""
    row, code = case
    task = task_of(row)
    samples = [_usage()]
    began = time.process_time()
    found = extract(Response(response=f"```{task.language}\n{code}```"), task, "smart").code
    extracting = time.process_time() - began
    request = AnalyzeRequest(task=task, code=found or "", repair=True, limits=with_defaults())
    call = asyncio.create_task(analyzer.analyze(request))
    while not call.done():
        await asyncio.wait([call], timeout=_SECONDS_BETWEEN_SAMPLES)
        samples.append(_usage())
    try:
        status = Status.Name(call.result().status).removeprefix("STATUS_").lower()
    except WorkerError as error:
        status = f"harness_error: {error}"
    # The total falls when a sandbox is closed, which takes its count with it.
    seconds = sum(max(later.seconds - earlier.seconds, 0) for earlier, later in pairwise(samples))
    own = samples[-1].own_seconds - samples[0].own_seconds
    peak = max(sample.peak_mib for sample in samples)
    return Cost(status, seconds + extracting, own + extracting, peak)


def _usage() -> Cost:
    """So far, of this process's descendants and of those that they have waited for."""
    seconds = own_seconds = memory = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error), process.oneshot():
            times = process.cpu_times()
            seconds += sum(times[:4])
            own_seconds += sum(times[:2]) if "assay.analyzer" in process.cmdline() else 0
            memory += process.memory_info().rss
    return Cost("", seconds, own_seconds, memory / MIB)


def _outgrows(small_seconds: float, large_seconds: float) -> bool:
    return large_seconds > max(_NOTABLE_SECONDS, small_seconds * _MOST_GROWTH)


if __name__ == "__main__":
    main()
