"""What a reader must know before trusting the order of the models."""

from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from assay.model_table import ModelTable
from assay.names import some_of
from assay.orchestrator.summary import Summary
from assay.report.standings import Standing
from assay.store import StoredRun, read_run
from assay_languages.errors import InputError

SCREENING_FOLDER = "screening"
"""Within a run of two stages, the run of the first."""
_FEW_TASKS = 10


def notes_on(
    models: Sequence[Standing],
    task_ids: Set[str],
    run: StoredRun,
    summary: Summary,
    table: ModelTable | None,
    cost_axis: str | None,
) -> Iterator[str]:
    if run.profile.name != run.own_profile.name:
        yield (
            f"Rescored under the profile {run.profile.name}. "
            f"The run's results.jsonl keeps the points of {run.own_profile.name}."
        )
    yield from _on_screening({m.model for m in models}, summary.tasks.keys(), run.folder)
    if unanswered := len(summary.tasks) - len(task_ids):
        yield (
            "Tasks that have no response, and are in no score: "
            f"{unanswered:,} of {len(summary.tasks):,}."
        )
    yield from _on_scores(models, summary)
    yield from _on_costs(models, table, cost_axis)


def _on_screening(models: Set[str], task_ids: Set[str], folder: Path) -> Iterator[str]:
    try:
        with read_run(folder / SCREENING_FOLDER) as first:
            entrants = {result.model for result in first.store.results()}
            sample = set(first.store.task_ids())
    except InputError:
        return
    # The folder may be left from an earlier command, with other models or tasks.
    if entrants > models and sample <= task_ids:
        yield (
            f"Only the finalists are here: {len(models):,} of the {len(entrants):,} models that "
            f"{SCREENING_FOLDER}/report.html ranks on {len(sample):,} of the tasks. "
            "Those count here too, so the scores lean a little high."
        )


def _on_scores(models: Sequence[Standing], summary: Summary) -> Iterator[str]:
    is_sum = summary.profile.aggregate == "sum"
    if lacking := [m.model for m in models if m.missing_tasks]:
        yield (
            "The models did not all answer the same tasks, so their scores may not compare. "
            f"Tasks are missing for {some_of(lacking)}."
        )
    most = max((m.overall.responses for m in models), default=0)
    fewer = [m.model for m in models if m.overall.responses < most and not m.missing_tasks]
    if is_sum and fewer:
        yield f"A score is a sum, and there are fewer than {most:,} responses for {some_of(fewer)}."
    if failing := [m.model for m in models if m.reliability.provider_errors]:
        errors = sum(m.reliability.provider_errors for m in models)
        yield f"Provider errors, which earn nothing: {errors:,}, of {some_of(failing)}."
    if unjudged := [m.model for m in models if m.overall.harness_errors]:
        fate = "In a sum, each is given its model's mean" if is_sum else "They are in no score"
        yield (
            f"Responses that Assay could not judge: {summary.harness_errors:,}, "
            f"of {some_of(unjudged)}. {fate}."
        )
    if unscored := [m.model for m in models if not m.overall.score]:
        yield f"There is no score under this profile for {some_of(unscored)}."
    if suspects := len(summary.suspect_tasks):
        yield f"Tasks whose own reference fails here, and which count all the same: {suspects:,}."
    if 0 < (tasks := max((m.overall.tasks for m in models), default=0)) < _FEW_TASKS:
        yield (
            f"Intervals resample tasks, and no model has more than {tasks}, "
            "so they say little about other tasks."
        )


def _on_costs(
    models: Sequence[Standing], table: ModelTable | None, axis: str | None
) -> Iterator[str]:
    unlisted = [m.model for m in models if table and not m.facts]
    if table and unlisted:
        yield f"The model table {table.path.name} lacks {some_of(unlisted)}."
    if table and table.ignored_columns:
        yield f"Ignored columns of the model table: {', '.join(table.ignored_columns)}."
    if axis is None:
        yield "No cost is known. A model table with prices would add it."
        return
    if axis == "list_price":
        yield "Cost is the list price, since what the responses cost is not known for most models."
    unplaced = [m.model for m in models if m.cost.on_axis is None]
    if unplaced and unplaced != unlisted:
        yield f"Cost is unknown for {some_of(unplaced)}."
    if partly := [m.model for m in models if m.cost.spend and m.cost.spend.unknown_responses]:
        yield f"Cost is known for only some of the responses of {some_of(partly)}."
