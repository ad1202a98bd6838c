"""One solution as it goes through a task's workloads, turn after turn."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assay_languages.stopwatch import Reading, Stopwatch, TooSlowError, UntimedError, warmed
from assay_proto.v1.task_pb2 import Limits, Workload

MOST_SECONDS = 1.0
"""A call is stopped after this much CPU time."""
# Collecting garbage all the time is slow, and a solution is weighed only where it was timed.
_MOST_SECONDS_WEIGHING = 8.0


class _WrongValueError(UntimedError):
    pass


@dataclass(frozen=True)
class Track:
    """What is the same for every entrant."""

    core: int
    limits: Limits
    warm_up: Sequence[str]
    is_right: Callable[[Workload, str], bool]


class Entrant:
    def __init__(self, stopwatch: Stopwatch, track: Track) -> None:
        self.stopwatch = stopwatch
        self._track = track
        self.timings: dict[int, list[Reading]] = defaultdict(list)
        """By size, with one for each turn."""
        self._weighings: dict[int, list[Reading]] = defaultdict(list)
        self.fault: UntimedError | None = None
        self.fault_size = 0

    @property
    def reason(self) -> str:
        slow = isinstance(self.fault, TooSlowError)
        return f"{'was too slow' if slow else self.fault} at size {self.fault_size}"

    @property
    def is_wrong(self) -> bool:
        return isinstance(self.fault, _WrongValueError)

    def seconds(self, size: int) -> list[float]:
        return [reading.seconds for reading in self.timings.get(size, ())]

    def peaks(self, size: int) -> list[float]:
        readings = self._weighings if self.stopwatch.weighs_apart else self.timings
        return [reading.peak_bytes for reading in readings.get(size, ())]

    async def take_turn(
        self,
        workloads: Sequence[Workload],
        *,
        weighing: bool = False,
        has_enough: Callable[[Workload, Reading], bool] = lambda workload, reading: False,
    ) -> None:
        """Goes up the sizes until it has enough or meets a fault, to which it never returns."""
        track, stopwatch = self._track, self.stopwatch
        readings = self._weighings if weighing else self.timings
        most = _MOST_SECONDS_WEIGHING if weighing else MOST_SECONDS
        left = [each for each in workloads if not self.fault or each.size < self.fault_size]
        try:
            while left and not self.is_wrong:
                async with warmed(
                    stopwatch, track.core, track.warm_up, track.limits, weighing=weighing
                ) as runner:
                    for workload in left[:] if stopwatch.compiler_threads else left[:1]:
                        reading = await runner.read(workload.input, most)
                        if not track.is_right(workload, reading.value):
                            raise _WrongValueError("returned a wrong value")
                        readings[workload.size].append(reading)
                        left = [] if has_enough(workload, reading) else left[1:]
                        if not left:
                            break
        except UntimedError as fault:
            self.fault, self.fault_size = fault, left[0].size
