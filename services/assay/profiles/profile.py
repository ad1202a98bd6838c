"""What a profile is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Points, Result


@dataclass(frozen=True)
class Profile:
    name: str
    points: Callable[[Result], Iterable[Points]]
    aggregate: Literal["mean", "sum"]
    """How the scores of many responses become one."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Those that a user can replace, which a run records."""

    def score(self, result: Result) -> None:
        """Fills in `points` and `score`, unless it is a harness error or has nothing to score."""
        if result.status == STATUS_HARNESS_ERROR or not (points := list(self.points(result))):
            return
        result.score = round(sum(line.earned for line in points), 2)
        for line in points:
            line.earned, line.possible = round(line.earned, 2), round(line.possible, 2)
        result.points.extend(points)
