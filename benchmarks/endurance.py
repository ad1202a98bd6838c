"""Watches what one long `assay score` holds, and checks each of its verdicts.

Give it a cache folder that nothing else is using. It exits 1 if a verdict is wrong, a figure grows
or something is left behind. See docs/benchmarks.md.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from assay.store.folder import STORE_NAME
from assay_languages.cache import shelf
from assay_languages.limits import MIB
from assay_languages.settings import cache_folder
from benchmarks.command import JOBS, positive, print_row
from benchmarks.endurance_set import HOSTILE, LIMITS, PROGRAMS, Kind, is_expected, write_set

_ASSAY = Path(sys.executable).with_name("assay")
_STRETCHES = 5
_SECONDS_BETWEEN_SAMPLES = 1
_SECONDS_BETWEEN_NEWS = 30
# The last stretch against the third, by when the analyzer's cache of tasks is nearly full.
_MOST_GROWTH = 1.35
_FAULTS_SHOWN = 40


class Sample(NamedTuple):
    """Of the command and all of its descendants."""

    memory_mib: float
    descriptors: float
    processes: float
    temporary_files: float
    temporary_mib: float


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.endurance", description=__doc__)
    add = parser.add_argument
    add("--responses", type=positive, default=50_000)
    add("--languages", nargs="+", choices=PROGRAMS, default=[*PROGRAMS])
    add("--measure", default="run", help="as for `assay score` (default: run)")
    add("--keep", type=Path, help="a new folder for the inputs and the run, which then stay")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        (folder / "tmp").mkdir(parents=True)
        kinds = write_set(folder, arguments.responses, arguments.languages)
        before = _cache_sizes()
        samples = _watch(folder, arguments.measure)
        faults = [*_report_growth(samples), *_check_verdicts(folder, kinds), *_leftovers(folder)]
        _report_sizes(before, folder)
    print("", *faults[:_FAULTS_SHOWN], f"Faults: {len(faults)}", sep="\n")
    sys.exit(bool(faults))


def _watch(folder: Path, measures: str) -> dict[str, list[tuple[int, Sample]]]:
    """For each language, the samples of its turn, each with how many of its answers were done."""
    inputs = folder / "tasks.jsonl", folder / "responses.jsonl"
    flags = f"--out={folder}/run", f"--measure={measures}", f"--jobs={JOBS}", *LIMITS.split()
    command = psutil.Popen(
        [_ASSAY, "score", *inputs, *flags],
        env=os.environ | {"TMPDIR": str(folder / "tmp")},
        stdout=subprocess.DEVNULL,
    )
    samples = defaultdict(list)
    done = Counter[str]()
    start = told = time.monotonic()
    while command.poll() is None:
        time.sleep(_SECONDS_BETWEEN_SAMPLES)
        sample = _sample(command, folder)
        for language, count in _measured_after(done.total(), folder / "run" / STORE_NAME):
            done[language] += count
            samples[language].append((done[language], sample))
        if time.monotonic() - told > _SECONDS_BETWEEN_NEWS:
            told = time.monotonic()
            print(f"{told - start:.0f} s: {dict(done)}, {sample}", file=sys.stderr, flush=True)
    print(f"{done.total():,} responses in {time.monotonic() - start:.0f} s\n")
    if command.returncode > 1:
        raise SystemExit(f"assay score ended with {command.returncode}")
    return samples


def _sample(command: psutil.Process, folder: Path) -> Sample:
    memory = descriptors = processes = files = size = 0
    with suppress(psutil.NoSuchProcess):
        for process in (command, *command.children(recursive=True)):
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                descriptors += process.num_fds()
                processes += 1
    for path in _temporary_files(folder):
        with suppress(OSError):
            size += os.lstat(path).st_size
            files += 1
    return Sample(memory // MIB, descriptors, processes, files, size // MIB)


def _temporary_files(folder: Path) -> Iterator[str]:
    for root in folder / "tmp", shelf("scratch"):
        for parent, folders, files in os.walk(root):
            yield from (os.path.join(parent, name) for name in (*folders, *files))


def _measured_after(count: int, store: Path) -> list[tuple[str, int]]:
    with (
        suppress(sqlite3.OperationalError),  # It is not made yet.
        closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as database,
    ):
        return database.execute(
            "SELECT language, count(*) FROM measurements AS m"
            " CROSS JOIN answers ON answers.digest = answer_digest"
            " JOIN tasks ON tasks.digest = task_digest WHERE m.rowid > ? GROUP BY language",
            [count],
        ).fetchall()
    return []


def _report_growth(samples: dict[str, list[tuple[int, Sample]]]) -> Iterator[str]:
    """Medians, since a hostile answer at work is a peak and not a trend."""
    headings = [f"Fifth {number + 1}" for number in range(_STRETCHES)]
    print_row(["Language", "Figure", *headings, "Last / first", "Last / third"])
    print_row(["---"] * 2 + ["---:"] * (_STRETCHES + 2))
    for language, taken in samples.items():
        stretches = defaultdict(list)
        for done, sample in taken:
            stretches[(done - 1) * _STRETCHES // taken[-1][0]].append(sample)
        if len(stretches) < _STRETCHES:
            print_row([language, "too short a run to tell"])
            continue
        for index, name in enumerate(Sample._fields):
            medians = [median(each[index] for each in part) for part in stretches.values()]
            ratios = [medians[-1] / max(medians[early], 1) for early in (0, _STRETCHES // 2)]
            cells = [*(f"{each:,.0f}" for each in medians), *(f"{each:.2f}" for each in ratios)]
            print_row([language, name.replace("_", " "), *cells])
            if ratios[-1] > _MOST_GROWTH:
                yield f"{language}: {name} grew {ratios[-1]:.2f} times"


def _check_verdicts(folder: Path, kinds: list[Kind]) -> Iterator[str]:
    counts = Counter[tuple[bool, bool]]()
    with (folder / "run" / "results.jsonl").open() as lines:
        for number, (kind, line) in enumerate(zip(kinds, lines, strict=True), 1):
            result = json.loads(line)
            counts[kind in HOSTILE, right := is_expected(kind, result)] += 1
            if not right:
                yield (
                    f"line {number}, {result['language']} {result['task_id']}, {kind.act}: "
                    f"{result['status']} for {kind.statuses[0]}: {result.get('reason', '')[:200]}"
                )
    print()
    for name, hostile in ("Honest", False), ("Hostile", True):
        total = counts[hostile, True] + counts[hostile, False]
        print(f"{name} responses with the expected verdict: {counts[hostile, True]:,} of {total:,}")


def _leftovers(folder: Path) -> Iterator[str]:
    yield from (f"a file is left: {path}" for path in _temporary_files(folder))
    homes = str(folder / "tmp"), str(shelf("scratch"))
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("TMPDIR", "").startswith(homes):
                yield f"a process is left: {process.pid} {process.name()}"


def _cache_sizes() -> dict[str, int]:
    """In MiB. A file that has several names counts once."""
    shelves = sorted(path for path in cache_folder().glob("*") if path.is_dir())
    return {path.name: _mib(path) for path in shelves}


def _mib(path: Path) -> int:
    return int(subprocess.run(["du", "-sm", path], capture_output=True).stdout.split()[0])


def _report_sizes(before: dict[str, int], folder: Path) -> None:
    print()
    print_row(["On disk", "MiB before", "MiB after"])
    print_row(["---", "---:", "---:"])
    for name, size in _cache_sizes().items():
        print_row([f"cache: {name}", f"{before.get(name, 0):,}", f"{size:,}"])
    for path in sorted((folder / "run").glob("[!.]*")):
        print_row([f"run: {path.name}", "0", f"{_mib(path):,}"])


if __name__ == "__main__":
    main()
