"""What a profile is."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Points, Result

Share = tuple[float, str]
"""How much of a line was earned, from 0 to 1, and why."""


@dataclass(frozen=True)
class Profile:
    name: str
    points: Callable[[Result], Iterable[Points]]
    aggregate: Literal["mean", "sum", "race"]
    """How the scores of many responses become one."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Those that a user can replace, which a run records."""
    needs: str | None = None
    """The measure without which its scores would mean nothing."""

    def score(self, result: Result) -> None:
        """Fills in `points` and `score`, unless it is a harness error or has nothing to score."""
        if result.status == STATUS_HARNESS_ERROR or not (points := list(self.points(result))):
            return
        result.score = round(sum(line.earned for line in points), 2)
        for line in points:
            line.earned, line.possible = round(line.earned, 2), round(line.possible, 2)
        result.points.extend(points)


def scaled(shares: Mapping[str, Share], weights: Mapping[str, float]) -> Iterator[Points]:
    """The lines that have a weight, as parts of 100 points."""
    total = sum(weights[name] for name in shares)
    for name, (share, reason) in shares.items():
        if weights[name]:
            possible = 100 * weights[name] / total
            yield Points(name=name, earned=share * possible, possible=possible, reason=reason)
