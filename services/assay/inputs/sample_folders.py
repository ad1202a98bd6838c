"""The folders in which other harnesses keep problems and samples."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from assay.inputs.folders import SUFFIXES, entries
from assay.inputs.rows import Row
from assay.text_files import read_text
from assay_languages.limits import MAX_RESPONSE_BYTES


def problem_files(folder: Path) -> list[Path]:
    """MultiPL-E's, each with one problem and its completions. Its results lie beside them."""
    return [
        path
        for path in entries(folder)
        if path.name.endswith(".json.gz") and not path.name.endswith(".results.json.gz")
    ]


def solution_rows(folder: Path, task_ids: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """As evalplus keeps them: `HumanEval_0/3.py` is run 3 on the task `HumanEval/0`."""
    by_name = {task_id.replace("/", "_"): task_id for task_id in task_ids}
    for below in filter(Path.is_dir, entries(folder)):
        sources = [path for path in entries(below) if path.suffix in SUFFIXES and path.is_file()]
        for path in sorted(sources, key=lambda path: (len(path.stem), path.stem)):
            row = {
                "task_id": by_name.get(below.name, below.name),
                "run": path.stem if path.stem.isdecimal() else None,
                "solution": read_text(path, MAX_RESPONSE_BYTES),
            }
            yield str(path), row
