"""Samples a second of `assay score` against evalplus, on HumanEval+. See docs/benchmarks.md."""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from assay_languages.cache import built_once, digest, shelf
from assay_languages.limits import with_defaults
from assay_languages.sandbox import folders, paths
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import open_site
from assay_languages.toolchains import run_trusted
from assay_proto.v1.task_pb2 import Limits
from benchmarks import workload
from benchmarks.command import JOBS, positive, print_heading, print_row, run_benchmark
from benchmarks.scoring import score_files
from benchmarks.workload import Answer

_EVALPLUS = "evalplus==0.3.1"
# What it imports in order to evaluate. The rest of what it requires is for asking models.
_ITS_IMPORTS = (
    *("appdirs", "datasets", "numpy", "psutil", "rich", "tempdir", "termcolor", "tqdm"),
    *("tree-sitter", "tree-sitter-python", "wget"),
)
_LIMITS = with_defaults(
    Limits(cpu_seconds=3600, memory_bytes=8 << 30, output_bytes=64 << 20, processes=1024)
)
_GROUND_TRUTH = """
from evalplus import evaluate
evaluate.get_groundtruth(evaluate.get_human_eval_plus(), evaluate.get_human_eval_plus_hash(), [])
"""
# A watchdog thread would keep it alive for up to 20 s after its work is done.
_EVALUATE = f"""
import os
from evalplus.evaluate import evaluate
evaluate("humaneval", "samples.jsonl", parallel={JOBS})
os._exit(0)
"""
_COLUMNS = ("Answers", "Samples", "Assay", "evalplus", "Ratio", "Verdicts that agree")

_Sample = dict[str, str]


@dataclass(frozen=True)
class _Outcome:
    samples: int
    seconds: float
    its_seconds: float
    differing: list[tuple[str, str]]
    """The task and Assay's status, for each sample that only one of the two passes."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evalplus", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="holds HumanEval+ as tasks.jsonl, and responses.jsonl")
    add("--samples", type=positive, default=1640, help="how many to make (default: 1640)")
    add("--quick", action="store_true", help="leave out answers that need over 1 s")
    arguments = parser.parse_args()
    answers = workload.load(arguments.folder, "smart")
    answers = [answers[at] for at in workload.spread(len(answers), arguments.samples)]
    rows = (arguments.folder / "tasks.jsonl").read_bytes().splitlines()
    tasks = {json.loads(row)["task_id"]: row for row in rows if row.strip()}
    # This untimed run also installs what Assay needs.
    _, statuses = _time_assay(tasks, _distinct(answers, len(answers)), "--cpu-seconds", "1")
    timed = list(zip(answers, statuses, strict=True))
    quick = [answer for answer, status in timed if status != "timeout"]
    slow = [answer for answer, status in timed if status == "timeout"]
    print_heading(_COLUMNS)
    parts = [_compare(tasks, _distinct(quick, arguments.samples))]
    _print("Those that need under 1 s", parts)
    if slow and not arguments.quick:
        parts.append(_compare(tasks, _distinct(slow, len(slow) * arguments.samples // len(quick))))
        _print("All", parts)
    for (task_id, status), count in Counter(pair for p in parts for pair in p.differing).items():
        print(f"{task_id!r}: evalplus disagrees with {status} on {count}")


def _compare(tasks: Mapping[str, bytes], samples: Sequence[_Sample]) -> _Outcome:
    seconds, ours = _time_assay(tasks, samples)
    its_seconds, its = asyncio.run(_time_evalplus(tasks, samples))
    differing = [
        (sample["task_id"], status)
        for sample, status, passed in zip(samples, ours, its, strict=True)
        if (status == "passed") != passed
    ]
    return _Outcome(len(samples), seconds, its_seconds, differing)


def _print(name: str, parts: Sequence[_Outcome]) -> None:
    count = sum(part.samples for part in parts)
    ours, its = sum(part.seconds for part in parts), sum(part.its_seconds for part in parts)
    agreeing = count - sum(len(part.differing) for part in parts)
    times = f"{ours:.1f} s", f"{its:.1f} s", f"{its / ours:.1f}x"
    print_row([name, f"{count:,}", *times, f"{agreeing:,}"])


def _distinct(answers: Sequence[Answer], count: int) -> list[_Sample]:
    """Each answer in turn, with a statement of its own so that no result can be reused."""
    return [
        {"task_id": answer.task.task_id, "solution": f"{answer.code}\n\n_SAMPLE = {number}\n"}
        for number, answer in enumerate(islice(cycle(answers), count))
    ]


def _files(tasks: Mapping[str, bytes], samples: Sequence[_Sample]) -> dict[str, bytes]:
    # evalplus refuses a file of tasks unless each of them has a sample.
    used = dict.fromkeys(sample["task_id"] for sample in samples)
    return {
        "tasks.jsonl": b"\n".join(tasks[task_id] for task_id in used),
        "samples.jsonl": "\n".join(map(json.dumps, samples)).encode(),
    }


def _time_assay(
    tasks: Mapping[str, bytes], samples: Sequence[_Sample], *options: str
) -> tuple[float, list[str]]:
    with tempfile.TemporaryDirectory() as name:
        folders.write_files(Path(name), _files(tasks, samples))
        line = ["--measure", "run", "--jobs", str(JOBS), *options]
        scored = score_files(Path(name, "tasks.jsonl"), Path(name, "samples.jsonl"), line)
    return scored.seconds, scored.statuses


async def _time_evalplus(
    tasks: Mapping[str, bytes], samples: Sequence[_Sample]
) -> tuple[float, list[bool]]:
    """Its seconds, and whether each sample passes both the base and the plus inputs."""
    key = digest(sys.version, _EVALPLUS, *_ITS_IMPORTS)
    installed = await built_once(shelf("toolchains") / f"evalplus-{key}", _install)
    async with open_site(JOBS) as site:
        sandbox = await Sandbox(site, read=[installed]).open()
        try:
            sandbox.reset(_files(tasks, samples))
            await _run(sandbox, installed, _GROUND_TRUTH)
            began = time.perf_counter()
            await _run(sandbox, installed, _EVALUATE)
            seconds = time.perf_counter() - began
            report = sandbox.folder / "samples_eval_results.json"
            if report.is_symlink() or not report.is_file():
                raise SystemExit("evalplus left no report")
            by_task = json.loads(report.read_bytes())["eval"]
        finally:
            await sandbox.close()
    passed = {
        result["solution"]: result["base_status"] == result["plus_status"] == "pass"
        for results in by_task.values()
        for result in results
    }
    return seconds, [passed[sample["solution"]] for sample in samples]


async def _install(folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-input", f"--target={folder}"]
    for wanted in (_ITS_IMPORTS, ("--no-deps", _EVALPLUS)):
        await run_trusted([*pip, *wanted], purpose="install evalplus")


async def _run(sandbox: Sandbox, installed: Path, program: str) -> None:
    tasks = sandbox.folder / "tasks.jsonl"
    env = {"PYTHONPATH": str(installed), "HUMANEVAL_OVERRIDE_PATH": str(tasks)}
    command = Command(
        [paths.PYTHON, "-S", "-c", program], read=[*paths.PYTHON_FILES, installed], env=env
    )
    done = await sandbox.run(command, _LIMITS)
    if done.ending.returncode:
        raise SystemExit(f"evalplus failed: {done.ending}: {done.stderr[-3000:]!r}")


if __name__ == "__main__":
    run_benchmark(main)
