"""The CPU time that diff and lint add to a response. See docs/benchmarks.md."""

import statistics
from collections.abc import Sequence

from assay_languages.limits import MIB
from benchmarks.command import (
    JOBS,
    chosen_answers,
    new_parser,
    positive,
    print_heading,
    print_row,
    run_benchmark,
)
from benchmarks.plain.harness import verdict_of
from benchmarks.scoring import peak_bytes, score, usage
from benchmarks.workload import Answer

_COLUMNS = (
    *("Language", "Responses", "`run`, ms of CPU each", "`run,diff,lint`", "Added"),
    "Added, least to most",
)


def main() -> None:
    parser = new_parser("static", __doc__)
    parser.add_argument("--rounds", type=positive, default=3, help="pairs of runs (default: 3)")
    arguments = parser.parse_args()
    common = ["--jobs", str(JOBS), "--extract", arguments.extract]
    without, added = ([*common, "--measure", each] for each in ("run", "run,diff,lint"))
    answers = {
        language: _rehearse(of_language, added)
        for language, of_language in chosen_answers(arguments).items()
    }
    print_heading(_COLUMNS)
    for language, timed in answers.items():
        pairs = [(_cpu_ms(timed, without), _cpu_ms(timed, added)) for _ in range(arguments.rounds)]
        gains = [after - before for before, after in pairs]
        medians = (f"{statistics.median(each):.1f}" for each in (*zip(*pairs, strict=True), gains))
        print_row([language, f"{len(timed):,}", *medians, f"{min(gains):.1f} to {max(gains):.1f}"])
    everything = [answer for of_language in answers.values() for answer in of_language]
    peak = peak_bytes(everything, added)
    print(f"\nPeak memory of all of Assay's processes, with diff and lint: {peak // MIB:,} MiB")


def _rehearse(answers: Sequence[Answer], options: Sequence[str]) -> list[Answer]:
    """Has the tools installed, and gives the answers to time: those that hit no limit.

    A task with no reference gets its first passing answer as one, or diff would have no work.
    """
    judged = list(zip(answers, score(answers, options).statuses, strict=True))
    for answer, status in judged:
        if status == "passed" and not answer.task.references:
            answer.task.references.append(answer.code)
    return [answer for answer, status in judged if verdict_of(status) != "limit"]


def _cpu_ms(answers: Sequence[Answer], options: Sequence[str]) -> float:
    return 1000 * usage(answers, options).cpu_seconds / len(answers)


if __name__ == "__main__":
    run_benchmark(main)
