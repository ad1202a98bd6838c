"""Orders of growth in one variable, n, which stands for every size of the input."""

from typing import NamedTuple

from assay_proto.v1 import task_pb2 as pb

_EXPONENTIAL, _UNKNOWN = 1, 2


class Growth(NamedTuple):
    """n^power (log n)^logs, unless it is `beyond` every polynomial."""

    beyond: int = 0
    power: float = 0
    logs: int = 0
    spread: frozenset[int] = frozenset()
    """The running loops over which this is a total, rather than an amount for each round."""

    @property
    def order(self) -> tuple[int, float, int]:
        return (self.beyond, 0, 0) if self.beyond else (0, self.power, self.logs)

    @property
    def grows(self) -> bool:
        return bool(self.beyond or self.power or self.logs)

    def times(self, other: "Growth") -> "Growth":
        if other is ONE:
            return self
        return Growth(
            max(self.beyond, other.beyond),
            self.power + other.power,
            self.logs + other.logs,
            self.spread | other.spread,
        )

    def over(self, loops: frozenset[int]) -> "Growth":
        return self if loops == self.spread else Growth(self.beyond, self.power, self.logs, loops)

    def log(self) -> "Growth":
        if self.beyond:
            return N if self.beyond == _EXPONENTIAL else UNKNOWN
        return LOG if self.power else ONE

    def root(self) -> "Growth":
        return Growth(self.beyond, self.power / 2, self.logs)

    def exponential(self) -> "Growth":
        if self.beyond or self.power:
            return greatest(self, EXPONENTIAL)
        return N if self.logs else ONE

    def bound(self) -> pb.Bound.ValueType:
        """The least named class that holds this growth."""
        return next((name for top, name in _CLASSES if self.order <= top), pb.BOUND_UNKNOWN)


ONE = Growth()
LOG = Growth(logs=1)
N = Growth(power=1)
EXPONENTIAL = Growth(_EXPONENTIAL)
UNKNOWN = Growth(_UNKNOWN)

# Further factors of log n count as one. A polynomial above the cubic has no class.
_CLASSES: tuple[tuple[tuple[float, float, float], pb.Bound.ValueType], ...] = (
    ((0, 0, 0), pb.BOUND_CONSTANT),
    ((0, 0, float("inf")), pb.BOUND_LOGN),
    ((0, 0.5, float("inf")), pb.BOUND_SQRTN),
    ((0, 1, 0), pb.BOUND_LINEAR),
    ((0, 1, float("inf")), pb.BOUND_NLOGN),
    ((0, 2, 0), pb.BOUND_QUADRATIC),
    ((0, 2, float("inf")), pb.BOUND_N2LOGN),
    ((0, 3, float("inf")), pb.BOUND_CUBIC),
    ((0, float("inf"), 0), pb.BOUND_UNKNOWN),
    ((_EXPONENTIAL, 0, 0), pb.BOUND_EXPONENTIAL),
)


def _rank(growth: Growth) -> tuple[tuple[int, float, int], int]:
    return growth.order, -len(growth.spread)


def greatest(*growths: Growth) -> Growth:
    result = ONE
    for growth in growths:
        if growth is ONE or growth is result:
            continue
        if result is ONE or _rank(growth) > _rank(result):
            result = growth
    return result


def least(*growths: Growth) -> Growth:
    return min(growths, key=_rank)
