"""Solutions a second of `assay score` against compiling and running each as a program.

See docs/benchmarks.md.
"""

import argparse
from pathlib import Path

from benchmarks import workload
from benchmarks.command import JOBS, positive, print_heading, run_benchmark
from benchmarks.comparison import COLUMNS, compare
from benchmarks.plain.go_program import GoBuildAndRun
from benchmarks.plain.harness import Tool
from benchmarks.plain.java_program import JavacAndJava
from benchmarks.scoring import score

_WARM_UP_RESPONSES = 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.programs", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="+", type=Path, help="each with MBXP's tasks.jsonl and responses.jsonl")
    add("--responses", type=positive, help="at most this many a folder (default: all)")
    add("--sample", type=positive, default=60, help="responses a plain command (default: 60)")
    arguments = parser.parse_args()
    options = ["--measure", "run", "--jobs", str(JOBS)]
    print_heading(COLUMNS)
    disputes = []
    for folder in arguments.folders:
        found = workload.load(folder, "smart")
        answers = [
            found[at] for at in workload.spread(len(found), arguments.responses or len(found))
        ]
        tool = _tool(folder, {answer.task.language for answer in answers})
        # The toolchain is installed here, so that no measured run does it.
        score(answers[:_WARM_UP_RESPONSES], options)
        disputes += compare(tool, answers, score(answers, options), arguments.sample)
    print("", *disputes, sep="\n")


def _tool(folder: Path, languages: set[str]) -> Tool:
    if languages == {"java"}:
        return JavacAndJava()
    if languages == {"go"}:
        return GoBuildAndRun()
    raise SystemExit(f"{folder} must hold responses with code, all in Java or all in Go")


if __name__ == "__main__":
    run_benchmark(main)
