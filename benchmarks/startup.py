"""How soon `assay --help` answers, and a first result comes. See docs/benchmarks.md."""

import asyncio
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from typer.main import get_group

from assay.cli.main import app
from benchmarks.command import (
    JOBS,
    chosen_answers,
    new_parser,
    positive,
    print_heading,
    print_row,
    run_benchmark,
)
from benchmarks.plain.harness import time_tool
from benchmarks.scoring import score
from benchmarks.throughput import plain_tools
from benchmarks.workload import Answer

_CANDIDATES = 12
_HELP_COLUMNS = ("Command", "ms", "Times `python -c pass`")
_RESULT_COLUMNS = ("Language", "Measures", "Seconds", "Plain command", "Its seconds", "Times that")


def main() -> None:
    parser = new_parser("startup", __doc__)
    parser.add_argument("--rounds", type=positive, default=5, help="of each (default: 5)")
    parser.set_defaults(responses=_CANDIDATES, generated=_CANDIDATES)
    arguments = parser.parse_args()
    # A user's Python keeps its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    _report_help(arguments.rounds)
    print_heading(_RESULT_COLUMNS)
    options = ["--jobs", str(JOBS), "--extract", arguments.extract]
    for answers in chosen_answers(arguments).values():
        _report_first_result(_first_passing(answers, options), options, arguments.rounds)


def _report_help(rounds: int) -> None:
    bare = _median_seconds([sys.executable, "-c", "pass"], rounds)
    print_heading(_HELP_COLUMNS)
    for words in ([], *([name] for name in get_group(app).commands)):
        seconds = _median_seconds(
            [Path(sys.executable).with_name("assay"), *words, "--help"], rounds
        )
        name = " ".join(["assay", *words, "--help"])
        print_row([f"`{name}`", f"{seconds * 1000:.0f}", f"{seconds / bare:.1f}"])


def _median_seconds(line: Sequence[str | Path], rounds: int) -> float:
    """After one run that is not counted."""
    laps = []
    for _ in range(1 + rounds):
        began = time.perf_counter()
        subprocess.run(line, stdout=subprocess.DEVNULL, check=True)
        laps.append(time.perf_counter() - began)
    return statistics.median(laps[1:])


def _first_passing(answers: Sequence[Answer], options: Sequence[str]) -> Answer:
    statuses = score(answers, [*options, "--measure", "run"]).statuses
    if "passed" not in statuses:
        raise SystemExit(f"No {answers[0].task.language} response passed; raise --responses")
    return answers[statuses.index("passed")]


def _report_first_result(answer: Answer, options: Sequence[str], rounds: int) -> None:
    tool = plain_tools([answer])[0]
    # A build cache would know the same file again.
    copies = [replace(answer, code=answer.code + "\n" * count) for count in range(rounds)]
    plain = statistics.median(each.seconds for each in asyncio.run(time_tool(tool, copies, 1)))
    score([answer], options)  # This installs the linters.
    for measures, flags in (("`run`", ["--measure", "run"]), ("all", [])):
        seconds = statistics.median(
            score([answer], [*options, *flags]).seconds for _ in range(rounds)
        )
        print_row(
            [
                *(answer.task.language, measures, f"{seconds:.2f}"),
                *(f"`{tool.name}`", f"{plain:.2f}", f"{seconds / plain:.1f}"),
            ]
        )


if __name__ == "__main__":
    run_benchmark(main)
