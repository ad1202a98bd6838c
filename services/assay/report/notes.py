"""What a reader must know before trusting the order of the models."""

from collections.abc import Iterator, Sequence

from assay.model_table import ModelTable
from assay.orchestrator.summary import Summary
from assay.report.standings import Standing
from assay.store import StoredRun

_NAMES_SHOWN = 5
_LONGEST_NAME = 200
_FEW_TASKS = 10


def shown_name(model: str) -> str:
    return model[:_LONGEST_NAME] or "(unnamed)"


def notes_on(
    models: Sequence[Standing],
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
    yield from _on_scores(models, summary)
    yield from _on_costs(models, table, cost_axis)


def _on_scores(models: Sequence[Standing], summary: Summary) -> Iterator[str]:
    is_sum = summary.profile.aggregate == "sum"
    if lacking := [m.model for m in models if m.missing_tasks]:
        yield (
            "The models did not all answer the same tasks, so their scores may not compare. "
            f"Tasks are missing for {_some(lacking)}."
        )
    most = max((m.overall.responses for m in models), default=0)
    fewer = [m.model for m in models if m.overall.responses < most and not m.missing_tasks]
    if is_sum and fewer:
        yield f"A score is a sum, and there are fewer than {most:,} responses for {_some(fewer)}."
    if unjudged := [m.model for m in models if m.overall.harness_errors]:
        fate = "In a sum, each is given its model's mean" if is_sum else "They are in no score"
        yield (
            f"Responses that Assay could not judge: {summary.harness_errors:,}, "
            f"of {_some(unjudged)}. {fate}."
        )
    if unscored := [m.model for m in models if not m.overall.score]:
        yield f"There is no score under this profile for {_some(unscored)}."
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
        yield f"The model table {table.path.name} lacks {_some(unlisted)}."
    if table and table.ignored_columns:
        yield f"Ignored columns of the model table: {', '.join(table.ignored_columns)}."
    if axis is None:
        yield "No cost is known. A model table with prices would add it."
        return
    if axis == "list_price":
        yield "Cost is the list price, since what the responses cost is not known for most models."
    unplaced = [m.model for m in models if m.cost.on_axis is None]
    if unplaced and unplaced != unlisted:
        yield f"Cost is unknown for {_some(unplaced)}."
    if partly := [m.model for m in models if m.cost.spend and m.cost.spend.unknown_responses]:
        yield f"Cost is known for only some of the responses of {_some(partly)}."


def _some(models: Sequence[str]) -> str:
    names = ", ".join(map(shown_name, models[:_NAMES_SHOWN]))
    more = len(models) - _NAMES_SHOWN
    return f"{len(models):,} models: {names} and {more:,} more" if more > 0 else names
