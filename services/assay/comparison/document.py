"""A comparison as JSON."""

from assay.comparison.bootstrap import CONFIDENCE
from assay.comparison.comparison import Comparison
from assay.comparison.conclusion import conclusion
from assay.comparison.pairs import ALPHA, Pair
from assay.comparison.samples import Sample


def document(comparison: Comparison) -> dict[str, object]:
    return {
        "metric": comparison.metric,
        "scale": comparison.scale.kind,
        "labels": comparison.scale.labels,
        "lower_is_better": comparison.lower_is_better,
        "task_column": comparison.task_column,
        "alpha": ALPHA,
        "confidence": CONFIDENCE,
        "conclusion": conclusion(comparison),
        "notes": comparison.notes,
        "models": [_model(sample) for sample in comparison.samples],
        "pairs": [_pair(comparison, pair) for pair in comparison.pairs],
    }


def _model(sample: Sample) -> dict[str, object]:
    return {
        "model": sample.model,
        "tasks": len(sample.figures),
        "values": sample.values,
        "unmeasured": sample.unmeasured,
        "mean": sample.mean,
        "interval": sample.interval,
        "median_label": sample.median_label,
    }


def _pair(comparison: Comparison, pair: Pair) -> dict[str, object]:
    difference, interval = pair.difference()
    winner = comparison.winner(pair)
    return {
        "first": pair.first.model,
        "second": pair.second.model,
        "shared_tasks": dict(zip(("higher", "level", "lower"), pair.tally(), strict=True)),
        "difference": difference,
        "interval": interval,
        "unpaired": pair.unpaired and vars(pair.unpaired),
        "paired": pair.paired and vars(pair.paired),
        "decided_by": pair.deciding and ("paired" if pair.is_paired else "unpaired"),
        "holm_p": pair.holm_p,
        "winner": winner and winner.model,
    }
