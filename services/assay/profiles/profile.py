"""What a profile is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Points, Result


@dataclass(frozen=True)
class Profile:
    name: str
    points: Callable[[Result], Iterable[Points]]
    aggregate: Literal["mean", "sum"]
    """How the scores of many responses become one."""

    def score(self, result: Result) -> None:
        """Fills in `points` and `score`. A harness error gets neither, since it is no zero."""
        if result.status != STATUS_HARNESS_ERROR:
            points = list(self.points(result))
            result.points.extend(points)
            result.score = round(sum(line.earned for line in points), 2)
