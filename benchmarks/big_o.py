"""Compares the static bounds with stated ones: `python -m benchmarks.big_o FOLDER`.

The folder has responses.jsonl, whose rows hold a `task_id` such as `java/0001-1` (language and
problem number), a `solution`, and `expect` with `complexity.time` and `complexity.space`.
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from assay_analyzers.complexity.measure import complexity_of
from assay_analyzers.parsed import parse
from assay_languages.registry import language_named
from assay_proto.enums import name_of
from assay_proto.v1 import task_pb2 as pb

CLASSES = [name_of(pb.Bound, bound) for bound in pb.Bound.values()]
Confusion = Counter[tuple[str, str]]


def accuracy(confusion: Confusion) -> float:
    return sum(confusion[name, name] for name in CLASSES) / confusion.total()


def macro_f1(confusion: Confusion) -> float:
    """The mean over the classes that are stated at least once."""
    return mean(
        2 * confusion[name, name] / sum(pair.count(name) * n for pair, n in confusion.items())
        for name in {stated for stated, _ in confusion}
    )


def print_matrix(confusion: Confusion) -> None:
    print("\n| stated \\ found |", " | ".join(CLASSES[1:]), "|")
    print("|---" * len(CLASSES) + "|")
    for stated in CLASSES:
        if any(counts := [confusion[stated, found] for found in CLASSES[1:]]):
            print(f"| {stated} |", " | ".join(str(count or "") for count in counts), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    text = (parser.parse_args().folder / "responses.jsonl").read_text(encoding="utf-8")
    results: defaultdict[str, defaultdict[str, Confusion]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    seconds, lines = 0.0, 0
    for row in map(json.loads, text.splitlines()):
        language, problem = re.split("[/-]", row["task_id"])[:2]
        parsed = parse(language_named(language), row["solution"])
        started = time.process_time()
        found = complexity_of(parsed, "") if parsed else None
        seconds += time.process_time() - started
        lines += row["solution"].count("\n")
        for key, stated in row["expect"].items():
            resource = key.removeprefix("complexity.")
            bound = CLASSES[getattr(found, resource, pb.BOUND_UNKNOWN)]
            for part in ("all", "tuning" if int(problem) % 3 else "held out", language):
                results[resource][part][stated, bound] += 1
    for resource, parts in results.items():
        print(f"\n| {resource} | rows | accuracy | macro-F1 |\n|---|---|---|---|")
        for part, pairs in sorted(parts.items()):
            print(f"| {part} | {pairs.total()} | {accuracy(pairs):.3f} | {macro_f1(pairs):.3f} |")
        print_matrix(parts["all"])
    print(f"\n{seconds / lines * 100_000:.1f} ms of CPU for 100 lines")


if __name__ == "__main__":
    main()
