"""Sets what a solution used beside what the references used."""

from collections.abc import Callable, Sequence
from math import log

from assay_analyzers.efficiency.resources import Resource
from assay_proto.v1.result_pb2 import Consumption

Turns = Sequence[float]
"""An amount for each turn."""


def consumption_of(
    own: Turns,
    references: Sequence[Turns],
    resource: Resource,
    typical: Callable[[Turns], float] = min,
) -> Consumption:
    """`own` is empty if the solution did not get through. Noise only adds, hence the least."""
    turns = [[*map(resource.seen, each)] for each in references]
    best = min(turns, key=typical)
    low, high = typical(best), max(map(typical, turns))
    consumption = Consumption(best_reference=low, worst_reference=high)
    place = high
    if seen := [*map(resource.seen, own)]:
        used = typical(seen)
        ratios = [amount / other for amount, other in zip(seen, best, strict=True)]
        consumption.used, consumption.ratio = used, used / low
        consumption.ratio_low, consumption.ratio_high = min(ratios), max(ratios)
        # On a linear scale, the noise in a slow reference's time would alone be worth ten points.
        if used <= resource.most_level_with(low):
            place = low
        elif high > resource.most_level_with(used):
            place = used
    # With a smaller gap, one amount could be level with both ends.
    if high > resource.most_level_with(resource.most_level_with(low)):
        consumption.index = 100 * ((high - place) / (high - low))
        consumption.log_index = 100 * (log(high / place) / log(high / low))
    return consumption
