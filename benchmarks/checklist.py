"""How often the checklist agrees with a study's marks. See docs/benchmarks.md."""

import argparse
import csv
from pathlib import Path

from assay_proto.v1.result_pb2 import ReadabilityRules
from benchmarks.command import print_heading, print_row
from benchmarks.scoring import score_files

_COLUMNS = ("Rule", "Assay agrees", '"Always met" agrees', "Marked broken", "Of those, found")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checklist", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.jsonl, responses.jsonl, marks.csv")
    folder = parser.parse_args().folder
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as table:
        marks = {f"{row['model']}/{row['question']}": row for row in csv.DictReader(table)}
    options = ["--measure", "readability"]
    results = score_files(folder / "tasks.jsonl", folder / "responses.jsonl", options).results
    print(f"{len(results)} solutions")
    print_heading(_COLUMNS)
    for rule in (field.name for field in ReadabilityRules.DESCRIPTOR.fields):
        pairs = [
            (result["readability"]["rules"][rule], marks[result["task_id"]][rule] == "1")
            for result in results
        ]
        met = sum(theirs for _, theirs in pairs)
        agreed = sum(ours == theirs for ours, theirs in pairs)
        counts = (agreed, met, len(pairs) - met, pairs.count((False, False)))
        print_row([f"`{rule}`", *map(str, counts)])


if __name__ == "__main__":
    main()
