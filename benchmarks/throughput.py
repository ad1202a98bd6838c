"""Responses a second of `assay score` against the plain commands. See docs/benchmarks.md."""

from collections.abc import Sequence

from assay_languages.limits import MIB
from benchmarks.command import (
    JOBS,
    chosen_answers,
    new_parser,
    positive,
    print_heading,
    run_benchmark,
)
from benchmarks.comparison import COLUMNS, compare
from benchmarks.plain.go import GoTest
from benchmarks.plain.harness import Tool
from benchmarks.plain.java import JavacAndLauncher, MavenTest
from benchmarks.plain.python import PytestCov
from benchmarks.scoring import peak_bytes, score
from benchmarks.workload import Answer


def main() -> None:
    parser = new_parser("throughput", __doc__)
    about = "responses a plain command (default: 60)"
    parser.add_argument("--sample", type=positive, default=60, help=about)
    arguments = parser.parse_args()
    options = ["--measure", "run", "--jobs", str(JOBS), "--extract", arguments.extract]
    answers = chosen_answers(arguments)
    everything = [answer for of_language in answers.values() for answer in of_language]
    # Toolchains and libraries are installed here, so that no measured run does it.
    score(list({answer.task.task_id: answer for answer in everything}.values()), options)
    peak = peak_bytes(everything, options)
    print(f"Peak memory of all of Assay's processes: {peak // MIB:,} MiB", flush=True)
    print_heading(COLUMNS)
    disputes = []
    for of_language in answers.values():
        scored = score(of_language, options)
        for tool in plain_tools(of_language):
            disputes += compare(tool, of_language, scored, arguments.sample)
    print("", *disputes, sep="\n")


def plain_tools(answers: Sequence[Answer]) -> list[Tool]:
    """The usual command comes first."""
    language = answers[0].task.language
    if language == "java":
        return [MavenTest(), JavacAndLauncher()]
    return [GoTest(answers) if language == "go" else PytestCov()]


if __name__ == "__main__":
    run_benchmark(main)
