"""From a source and a metric to everything that is known about the models' differences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from assay.comparison.pairs import Pair, compare_pairs
from assay.comparison.samples import Sample, choose, gather
from assay.comparison.scales import Scale, scale_of
from assay.comparison.sources import Column, read_column
from assay.names import shown_name
from assay_languages.errors import InputError

FEW_TASKS = 6
"""With fewer, even a model that wins on every task could have been lucky."""
_MOST_MODELS = 500


@dataclass(frozen=True)
class Comparison:
    metric: str
    scale: Scale
    lower_is_better: bool
    task_column: str | None
    samples: Sequence[Sample]
    """The best mean comes first."""
    pairs: Sequence[Pair]
    notes: Sequence[str]

    def winner(self, pair: Pair) -> Sample | None:
        if pair.higher and self.lower_is_better:
            return pair.second if pair.higher is pair.first else pair.first
        return pair.higher

    def against_leader(self) -> dict[Sample, Pair]:
        leader = self.samples[0]
        return {pair.second: pair for pair in self.pairs if pair.first is leader} | {
            pair.first: pair for pair in self.pairs if pair.second is leader
        }


def compare(
    source: Path,
    metric: str = "score",
    *,
    models: Sequence[str] = (),
    task: str | None = None,
    order: Sequence[str] = (),
    lower_is_better: bool = False,
    profile: str | None = None,
    both_tests: bool = False,
) -> Comparison:
    name, has_label, label = (part.strip() for part in metric.partition("="))
    if has_label and order:
        raise InputError(f"--order does not apply to {metric}, which is yes or no")
    column = read_column(source, name, task, profile)
    chosen = choose({cell.model for cell in column.cells}, models)
    if len(chosen) < 2:
        raise InputError(
            f"a comparison needs two models, and there is only {shown_name(chosen[0])!r}"
        )
    if len(chosen) > _MOST_MODELS:
        raise InputError(
            f"{len(chosen):,} models are over the limit of {_MOST_MODELS}; choose some with --model"
        )
    kept = set(chosen)
    column.cells = [cell for cell in column.cells if cell.model in kept]
    scale = scale_of(column, name, order, label if has_label else None)
    if lower_is_better and scale.kind == "ordinal":
        raise InputError("--lower-is-better does not apply to labels; --order states their order")
    samples = gather(column.cells, chosen, scale)
    if not (pairs := compare_pairs(samples, scale.kind, both_tests=both_tests)):
        only = next(sample.model for sample in samples if sample.values)
        raise InputError(
            f"a comparison needs two models, and only {shown_name(only)!r} has any {name}"
        )
    sign = 1 if lower_is_better else -1
    samples.sort(key=lambda sample: (sample.mean is None, sign * (sample.mean or 0)))
    notes = [*column.notes, *_notes(column, samples, pairs)]
    return Comparison(metric, scale, lower_is_better, column.task_column, samples, pairs, notes)


def _notes(column: Column, samples: Sequence[Sample], pairs: Sequence[Pair]) -> Iterator[str]:
    if not column.task_column:
        yield (
            "No task column was found, so each row counts as a task of its own. "
            "If rows repeat a task, the p-values are too small: name the column with --task-column."
        )
    elif any(pair.deciding and not pair.is_paired for pair in pairs):
        yield "Where models share few tasks or none, a difference may come from the tasks."
    elif any(
        pair.shared_tasks < len(s.figures) for pair in pairs for s in (pair.first, pair.second)
    ):
        yield "The models' tasks differ, so their means cover other tasks than the paired tests."
    if column.task_column not in (None, "task_id"):
        yield f"The tasks are those of the column {column.task_column}."
    if any(sample.values > len(sample.figures) for sample in samples):
        yield "Repeated runs of a task are averaged, and count as one task."
    if unmeasured := sum(sample.unmeasured for sample in samples):
        yield f"Rows left out as unmeasured: {unmeasured:,}."
    if any(1 < len(sample.figures) < FEW_TASKS for sample in samples):
        yield f"Intervals from fewer than {FEW_TASKS} tasks are too narrow to be relied on."
    alike = Counter(normalize("NFKC", sample.model).casefold().rstrip(".") for sample in samples)
    [(spelling, count)] = alike.most_common(1)
    if count > 1:
        yield f"{count} spellings of {spelling[:200]!r} count as different models."
