"""Sets what a solution used beside what the references used."""

from collections.abc import Sequence
from math import log
from statistics import median

from assay_analyzers.efficiency.resources import Resource
from assay_proto.v1.result_pb2 import Consumption


def consumption_of(
    own: Sequence[float], references: Sequence[Sequence[float]], resource: Resource
) -> Consumption:
    """Each has an amount for each turn. `own` is empty if the solution did not get through."""
    turns = [[*map(resource.seen, each)] for each in references]
    best, worst = min(turns, key=median), max(turns, key=median)
    low, high = median(best), median(worst)
    consumption = Consumption(best_reference=low, worst_reference=high)
    place = high
    if seen := [*map(resource.seen, own)]:
        ratios = _ratios(seen, best)
        consumption.used, consumption.ratio = median(seen), median(ratios)
        consumption.ratio_low, consumption.ratio_high = min(ratios), max(ratios)
        # On a linear scale, the noise in a slow reference's time would alone be worth ten points.
        gap, nearest = min((consumption.ratio, low), (median(_ratios(worst, seen)), high))
        place = nearest if gap <= resource.tie else min(max(consumption.used, low), high)
    # With a smaller gap, one amount could be level with both ends.
    if high > resource.tie**2 * low:
        consumption.index = 100 * ((high - place) / (high - low))
        consumption.log_index = 100 * (log(high / place) / log(high / low))
    return consumption


def _ratios(amounts: Sequence[float], others: Sequence[float]) -> list[float]:
    """Turn by turn, since the machine's speed drifts."""
    return [amount / other for amount, other in zip(amounts, others, strict=True)]
