"""Takes a run through its steps, and tells the person how it goes."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from assay.cli.quality_tables import quality_tables
from assay.cli.table import pass_table, print_table, summary_table
from assay.cli.terminal import tell
from assay.inputs import read_responses, read_tasks
from assay.orchestrator import run, scheduler
from assay.orchestrator.options import Options
from assay.orchestrator.summary import Summary
from assay.orchestrator.summary_file import SUMMARY_NAME
from assay.store import open_store
from assay.store.export import RESULTS_NAME
from assay_proto.enums import name_of
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN
from assay_proto.v1.task_pb2 import Engine

_TASKS_SHOWN = 5


def score_and_show(tasks: Path, responses: Path, folder: Path, options: Options) -> Summary:
    console = Console(stderr=True)
    try:
        with open_store(folder) as store:
            with console.status("Reading the inputs"):
                task_rows = read_tasks(tasks, responses=responses)
                response_rows = read_responses(responses, store.task_ids)
                displaced = run.load(store, task_rows, response_rows, options)
            if displaced.changed:
                tell(f"Responses that changed, and get new results: {displaced.changed:,}")
            if repeats := store.count_repeats():
                tell(
                    "Responses that repeat another's task, model and run, and count as further "
                    f"samples: {repeats:,}"
                )
            with progress_bars(console, store.languages()) as progress:
                asyncio.run(run.measure(store, folder, options, progress))
            with console.status("Writing the results"):
                summary = run.export(store, folder, options.profile, options.ks)
    except KeyboardInterrupt:
        tell("Interrupted. What was finished is kept, and the same command resumes.")
        raise
    print_table(summary_table(summary))
    for table in filter(None, [pass_table(summary), *quality_tables(summary)]):
        print()
        print_table(table)
    tell_caveats(summary, folder)
    tell(f"Results are in {folder / RESULTS_NAME}")
    return summary


@contextmanager
def progress_bars(console: Console, languages: list[str]) -> Iterator[scheduler.Progress]:
    if not console.is_terminal:
        yield lambda language, done, total: None
        return
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as progress:
        bars = {name: progress.add_task(f"{name} (starting)", total=None) for name in languages}
        yield lambda language, done, total: progress.update(
            bars[language], description=language, completed=done, total=total
        )


def tell_caveats(summary: Summary, folder: Path) -> None:
    unchecked = sum(not task.has_checks for task in summary.tasks.values())
    if unchecked and MEASURE_RUN in summary.measures:
        tell(f"Tasks with no test file and no cases, whose answers were not run: {unchecked:,}")
    for (engine, reason), count in summary.other_engines.most_common(_TASKS_SHOWN):
        name = name_of(Engine, engine)
        tell(f"Responses run by the {name} engine, since {reason[:200]}: {count:,}")
    for reason, count in summary.unread.most_common():
        tell(f"Responses that compile but lack some quality measures, since {reason}: {count:,}")
    if count := summary.with_undecided_mutants:
        tell(f"Responses with mutants that count as survivors only for want of time: {count:,}")
    suspects = list(summary.suspect_tasks.items())
    for task_id, fault in suspects[:_TASKS_SHOWN]:
        tell(f"The task {task_id} is suspect, since its own reference fails here: {fault[:200]}")
    if unshown := suspects[_TASKS_SHOWN:]:
        tell(f"Further suspect tasks, named in {folder / SUMMARY_NAME}: {len(unshown):,}")
    for task_id, reason in list(summary.unjudged_tasks.items())[:_TASKS_SHOWN]:
        tell(f"The task {task_id} has a response that was not judged: {reason[:400]}")
    if unjudged := summary.harness_errors:
        log = folder / run.LOG_NAME
        tell(
            f"Responses that Assay could not judge, and left out of the scores: {unjudged:,}. "
            f"See {log if log.exists() else 'the log of the service'}; "
            "the same command tries them again."
        )
