"""Fits an order of growth to what was used at rising sizes."""

from collections.abc import Mapping
from itertools import pairwise
from math import log
from statistics import linear_regression

from assay_analyzers.efficiency.resources import Resource
from assay_proto.v1 import task_pb2 as pb

# The powers of n and of log n.
_POWERS = {
    pb.BOUND_CONSTANT: (0.0, 0),
    pb.BOUND_LOGN: (0.0, 1),
    pb.BOUND_SQRTN: (0.5, 0),
    pb.BOUND_LINEAR: (1.0, 0),
    pb.BOUND_NLOGN: (1.0, 1),
    pb.BOUND_QUADRATIC: (2.0, 0),
    pb.BOUND_N2LOGN: (2.0, 1),
    pb.BOUND_CUBIC: (3.0, 0),
}
# Growth is about large inputs, and fixed costs bend the curve at small ones.
SIZES_FITTED = 5
# Caches alone can lend an honest solution a third of a power of n, and noise a factor of 2.
_TOLERATED_POWER, _TOLERATED_FACTOR = 0.6, 2.5
_EXPONENTIAL_POWER = 4.5
_MOST_FIXED_FLOORS = 2
# A factor of log n is about as large as the noise, so a near thing goes to the plain power.
_LOG_HANDICAP = 0.06

Amounts = Mapping[int, float]
"""What was used at each size."""


def growth_of(amounts: Amounts, resource: Resource) -> pb.Bound.ValueType:
    if _is_too_little_to_exceed(amounts, resource, pb.BOUND_CONSTANT):
        return pb.BOUND_CONSTANT
    fixed = _fixed_cost(amounts, resource)
    growing = {size: amount - fixed for size, amount in amounts.items()}
    seen = _above_floor(_curve(growing, resource), resource)
    if len(seen) < 2:
        return pb.BOUND_UNKNOWN
    if _power(_excess(seen, pb.BOUND_CONSTANT)) > _EXPONENTIAL_POWER:
        return pb.BOUND_EXPONENTIAL
    misfits = {
        bound: abs(_power(_excess(seen, bound))) + _LOG_HANDICAP * of_log
        for bound, (_, of_log) in _POWERS.items()
    }
    return min(misfits, key=misfits.__getitem__)


def grows_within(amounts: Amounts, resource: Resource, bound: pb.Bound.ValueType) -> bool | None:
    """False only on evidence that noise cannot give, and None when the amounts do not tell."""
    if bound not in _POWERS:
        return True if bound == pb.BOUND_EXPONENTIAL else None
    if _is_too_little_to_exceed(amounts, resource, bound):
        return True
    curve = _curve(amounts, resource)
    if len(curve) < 3:
        return None
    excess = _excess(curve, bound)
    if _power(excess) <= _TOLERATED_POWER:
        # A size under the floor hides how steep the rise from it was.
        seen = _excess(_above_floor(curve, resource), bound)
        return True if _power(seen) <= _TOLERATED_POWER else None
    # One jump may be a cache that overflowed, a table that was resized, or a pause.
    rises = sum(_power([*step]) > _TOLERATED_POWER for step in pairwise(excess))
    is_plain = rises > 1 and excess[-1][1] - excess[0][1] > log(_TOLERATED_FACTOR)
    return False if is_plain else None


def _is_too_little_to_exceed(
    amounts: Amounts, resource: Resource, bound: pb.Bound.ValueType
) -> bool:
    """Whether it stayed under the floor at a size where n times the bound could not have."""
    if not amounts or amounts[size := max(amounts)] > resource.floor:
        return False
    return log(resource.least_per_step * size) + _log_of(bound, size) > log(resource.floor)


def _fixed_cost(amounts: Amounts, resource: Resource) -> float:
    """What a call takes at any size, such as to refill the caches. It flattens a quick curve."""
    if len(amounts) < 2 or min(amounts.values()) > _MOST_FIXED_FLOORS * resource.floor:
        return 0
    sizes = sorted(amounts)[:2]
    at_nought = linear_regression(sizes, [amounts[size] for size in sizes]).intercept
    return min(max(at_nought, 0), *amounts.values())


def _curve(amounts: Amounts, resource: Resource) -> dict[int, float]:
    """The largest sizes, back to one that is under the floor."""
    curve = {}
    for size in sorted(amounts, reverse=True)[:SIZES_FITTED]:
        curve[size] = resource.seen(amounts[size])
        if amounts[size] <= resource.floor:
            break
    return dict(sorted(curve.items()))


def _above_floor(curve: Amounts, resource: Resource) -> Amounts:
    return {size: amount for size, amount in curve.items() if amount > resource.floor}


def _excess(curve: Amounts, bound: pb.Bound.ValueType) -> list[tuple[float, float]]:
    """The logarithms of each size, and of what was used there over the bound."""
    return [(log(size), log(amount) - _log_of(bound, size)) for size, amount in curve.items()]


def _power(points: list[tuple[float, float]]) -> float:
    return linear_regression([x for x, _ in points], [y for _, y in points]).slope


def _log_of(bound: pb.Bound.ValueType, size: int) -> float:
    of_n, of_log = _POWERS[bound]
    return of_n * log(size) + of_log * log(log(size + 1))
