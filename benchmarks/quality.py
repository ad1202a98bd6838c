"""The CPU time of Assay's own static measures on a 100-line file. See docs/benchmarks.md."""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import parse
from assay_analyzers.readability.checklist import readability_of
from assay_analyzers.readability.requirements import check_requirements
from assay_languages.registry import LANGUAGES
from assay_languages.review import Review
from assay_proto.v1 import task_pb2 as pb
from benchmarks import workload
from benchmarks.command import print_heading, print_row

_LINES = 100
_FILES = 40
_ROUNDS = 5
_STEPS = ("Parse", "Checklist", "Requirements", "Maintainability", "Big-O")
_TASK = pb.Task(
    requirements=pb.Requirements(
        function_names=pb.NAMING_STYLE_CAMEL,
        variable_names=pb.NAMING_STYLE_CAMEL,
        max_line_length=79,
        max_function_lines=40,
        comments=pb.COMMENT_STYLE_FUNCTION,
        function_count=2,
        loops=pb.LOOP_STYLE_FOR,
    )
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.jsonl and responses.jsonl")
    answers = workload.load(parser.parse_args().folder, "smart")
    columns = ("Language", "Mean lines", *_STEPS, "All, ms per 100 lines", "Slowest", "In parses")
    print_heading(columns)
    for name in LANGUAGES:
        codes = [answer.code for answer in answers if answer.task.language == name]
        codes = [code for code in codes if parse(LANGUAGES[name], code)]
        codes = sorted(codes, key=lambda code: abs(_lines(code) - _LINES))[:_FILES]
        if not codes:
            continue
        costs = [_milliseconds(name, code) for code in codes]
        steps = [statistics.mean(step) for step in zip(*costs, strict=True)]
        figures = (*steps, sum(steps), max(map(sum, costs)), sum(steps) / steps[0])
        lines = statistics.mean(map(_lines, codes))
        print_row([name, f"{lines:.0f}", *(f"{figure:.1f}" for figure in figures)])


def _lines(code: str) -> int:
    return len(code.splitlines())


def _milliseconds(language: str, code: str) -> list[float]:
    """For each step, the median of the rounds, scaled to 100 lines."""
    # Each round has a text of its own, so that nothing is remembered of it.
    rounds = [_one_round(language, code + "\n" * extra) for extra in range(_ROUNDS)]
    scale = 1000 * _LINES / _lines(code)
    return [scale * statistics.median(step) for step in zip(*rounds, strict=True)]


def _one_round(language: str, code: str) -> list[float]:
    seconds = []

    def timed(step: Callable[[], object]) -> None:
        began = time.thread_time()
        step()
        seconds.append(time.thread_time() - began)

    timed(lambda: parse(LANGUAGES[language], code))
    parsed = parse(LANGUAGES[language], code)
    assert parsed
    timed(lambda: readability_of(parsed, pb.Thresholds(), Review(), _TASK))
    timed(lambda: check_requirements(parsed, _TASK))
    timed(lambda: maintainability_of(parsed))
    timed(lambda: complexity_of(parsed, ""))
    return seconds


if __name__ == "__main__":
    main()
