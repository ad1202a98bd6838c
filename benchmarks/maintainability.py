"""How the maintainability measures agree with radon and lizard, and across translations."""

import argparse
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import lizard
from radon.metrics import mi_visit

from assay_analyzers.maintainability.measure import maintainability_of
from assay_analyzers.parsed import parse
from assay_languages.registry import LANGUAGES
from assay_proto.v1.result_pb2 import Maintainability
from benchmarks import workload
from benchmarks.command import print_heading, print_row, run_benchmark

_COMPARED = ("index", "index_without_comments", "cyclomatic", "cognitive")

_Functions = list[tuple[int, int]]
"""The last line and the cyclomatic complexity of each."""


class _File(NamedTuple):
    problem: str
    """The task's id from its first slash, which translations share."""
    code: str
    ours: Maintainability


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.maintainability", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="with tasks.jsonl, responses.jsonl")
    files: defaultdict[str, list[_File]] = defaultdict(list)
    for folder in parser.parse_args().folders:
        for answer in workload.load(folder, "smart"):
            parsed = parse(LANGUAGES[answer.task.language], answer.code)
            if parsed and (ours := maintainability_of(parsed)):
                problem = re.sub("^.*?/", "", answer.task.task_id)
                files[answer.task.language].append(_File(problem, answer.code, ours))
            else:
                print(f"Not measured: {answer.origin}")
    _print_agreement(files)
    print()
    _print_closeness(files)


def _print_agreement(files: dict[str, list[_File]]) -> None:
    def print_share(language: str, peer: str, unit: str, equal: Sequence[bool]) -> None:
        share = f"{sum(equal):,} ({statistics.mean(equal):.1%})"
        print_row([language, peer, f"{len(equal):,} {unit}", share])

    print_heading(["Language", "Peer", "Compared", "Equal"])
    for language, of_language in files.items():
        if language == "python":
            equal = [file.ours.index == mi_visit(file.code, multi=True) for file in of_language]
            print_share(language, "radon's index", "files", equal)
            continue
        plain, folded = [], []
        for file in of_language:
            name = f"solution{LANGUAGES[language].SUFFIX}"
            found = lizard.analyze_file.analyze_source_code(name, file.code).function_list
            theirs = [(each.end_line, each.cyclomatic_complexity) for each in found]
            plain += _matches(file.ours, theirs)
            folded += _matches(file.ours, _without_lambdas(file.ours, theirs))
        print_share(language, "lizard's cyclomatic complexity", "functions", plain)
        if folded != plain:
            print_share(language, "The same, with unnamed literals as lambdas", "functions", folded)


def _matches(ours: Maintainability, theirs: _Functions) -> list[bool]:
    """For each function that either tool finds. One that only one of them finds is unequal."""
    own = [(each.end_line, each.cyclomatic) for each in ours.functions]
    missed = [False for line, _ in own if line not in dict(theirs)]
    return [function in own for function in theirs] + missed


def _without_lambdas(ours: Maintainability, theirs: _Functions) -> _Functions:
    """Adds the decisions of each function that we do not list to the one around it."""
    decisions: Counter[int] = Counter()
    for line, cyclomatic in theirs:
        around = [each.end_line for each in ours.functions if each.line <= line <= each.end_line]
        decisions[min(around, default=line)] += cyclomatic - 1
    return [(line, 1 + count) for line, count in decisions.items()]


def _print_closeness(files: dict[str, list[_File]]) -> None:
    print_heading(["Languages", "Problems", "Measure", "Means", "Median gap", "Correlation"])
    for one, other in combinations(sorted(files, reverse=True), 2):
        translations = {file.problem: file.ours for file in files[other]}
        shared = [file for file in files[one] if file.problem in translations]
        for measure in _COMPARED if len(shared) > 1 else ():
            left = [getattr(file.ours, measure) for file in shared]
            right = [getattr(translations[file.problem], measure) for file in shared]
            means = f"{statistics.mean(left):.1f}, {statistics.mean(right):.1f}"
            gap = statistics.median(abs(a - b) for a, b in zip(left, right, strict=True))
            figures = (means, f"{gap:.1f}", f"{statistics.correlation(left, right):.2f}")
            print_row([f"{one}, {other}", str(len(shared)), f"`{measure}`", *figures])


if __name__ == "__main__":
    run_benchmark(main)
