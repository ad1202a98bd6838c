"""What the benchmarks over a folder of responses share: options, workload and table."""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from assay.extraction import RULES
from assay_languages.errors import AssayError
from benchmarks import python_set, workload
from benchmarks.workload import Answer

JOBS = 2
_LANGUAGES = ("java", "go", "python")


def run_benchmark(main: Callable[[], None]) -> None:
    """A fault that Assay can name ends it with that message, and no traceback."""
    try:
        main()
    except AssayError as error:
        raise SystemExit(str(error)) from None


def new_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
    add = parser.add_argument
    add("folder", type=Path, help="holds tasks.jsonl and responses.jsonl, for Java and Go")
    add("--extract", choices=RULES, default="smart")
    add("--languages", nargs="+", choices=_LANGUAGES, default=_LANGUAGES)
    add("--responses", type=positive, help="at most this many a language (default: all)")
    add("--generated", type=positive, default=1000, help="Python test files (default: 1000)")
    return parser


def positive(text: str) -> int:
    if (count := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return count


def chosen_answers(
    arguments: argparse.Namespace, generated_tests: range = python_set.USUAL_TESTS
) -> dict[str, list[Answer]]:
    """By language."""
    given = workload.load(arguments.folder, arguments.extract)
    with tempfile.TemporaryDirectory() as folder:
        python_set.write_set(Path(folder), arguments.generated, generated_tests)
        generated = workload.load(Path(folder), arguments.extract)
    answers = {}
    for language in arguments.languages:
        pool = generated if language == "python" else given
        found = [answer for answer in pool if answer.task.language == language]
        if not found:
            raise SystemExit(f"{arguments.folder} has no {language} response with code")
        chosen = workload.spread(len(found), arguments.responses or len(found))
        answers[language] = [found[position] for position in chosen]
    return answers


def print_heading(columns: Sequence[str]) -> None:
    """Markdown needs a blank line between a table and what comes before it."""
    print()
    print_row(columns)
    print_row(["---"] * len(columns))


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
