"""Whether the warm and the stock engine give the same verdicts. See docs/benchmarks.md."""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

from assay.extraction import RULES
from benchmarks import workload
from benchmarks.command import JOBS, positive, print_heading, print_row
from benchmarks.scoring import score

_COUNTS = ("passed", "failed", "errored", "skipped")
_COLUMNS = ("Language", "Responses", "Same status", "Same test counts", "Warm is faster by")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.engines", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.jsonl and responses.jsonl")
    parser.add_argument("--extract", choices=RULES, default="smart")
    parser.add_argument("--responses", type=positive, default=400, help="default: 400")
    arguments = parser.parse_args()
    answers = workload.load(arguments.folder, arguments.extract)
    by_language = defaultdict(list)
    for position in workload.spread(len(answers), arguments.responses):
        by_language[answers[position].task.language].append(answers[position])
    common = ["--jobs", str(JOBS), "--extract", arguments.extract, "--measure", "run"]
    print_heading(_COLUMNS)
    differences = []
    for language, chosen in by_language.items():
        warm, stock = (score(chosen, [*common, "--engine", name]) for name in ("warm", "stock"))
        same_status = same_counts = countable = 0
        for answer, ours, real in zip(chosen, warm.results, stock.results, strict=True):
            same_status += ours["status"] == real["status"]
            counts_differ = False
            if _ran_to_its_end(real):
                counts_differ = _counts(ours) != _counts(real)
                countable += 1
                same_counts += not counts_differ
            if counts_differ or ours["status"] != real["status"]:
                differences.append(f"{answer.origin}: warm {_told(ours)}; stock {_told(real)}")
        cells = len(chosen), same_status, f"{same_counts} of {countable}"
        print_row([language, *map(str, cells), f"{stock.seconds / warm.seconds:.1f}x"])
    print("", *differences, sep="\n")


def _ran_to_its_end(result: dict[str, Any]) -> bool:
    """`go test` stops at the first panic, where the warm engine goes on to the next test."""
    has_panicked = result["language"] == "go" and result["status"] == "runtime_error"
    return "tests" in result and not has_panicked


def _counts(result: dict[str, Any]) -> list[int]:
    return [result.get("tests", {}).get(name, 0) for name in _COUNTS]


def _told(result: dict[str, Any]) -> str:
    return f"{result['status']} {_counts(result)} {result.get('reason', '')[:120]!r}"


if __name__ == "__main__":
    main()
