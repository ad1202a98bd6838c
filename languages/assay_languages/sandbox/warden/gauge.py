"""Reads one process's CPU clock to the nanosecond and its memory to the page, from outside."""

import contextlib
import time

from assay_languages.sandbox.warden.cores import threads_of
from assay_languages.sandbox.warden.messages import Gauged
from assay_languages.sandbox.warden.meter import figure, read, waits_for_machine

_SETTLING_PAUSE_SECONDS, _SETTLING_PAUSES = 0.0001, 100
# The kernel's high-water mark comes from counters that lag, so a smaller fall may be none.
_LEAST_FALL_KIB = 512
_RESET_HIGH_WATER_MARK = b"5"


class Gauge:
    def __init__(self, pid: int, unclocked: list[str]) -> None:
        """Threads that it has now, and whose names begin as in `unclocked`, are left out."""
        self._pid = pid
        self._folder = f"/proc/{pid}"
        self._clock = ~pid << 3 | 2  # As clock_getcpuclockid makes it.
        folders = (f"{self._folder}/task/{thread}" for thread in threads_of(pid))
        names = tuple(name.encode() for name in unclocked)
        self._unclocked = {each: 0 for each in folders if read(f"{each}/comm").startswith(names)}
        self._deadline: float | None = None

    @property
    def is_overdue(self) -> bool:
        return self._deadline is not None and self._seconds() > self._deadline

    def take(self, most_seconds: float | None) -> Gauged:
        # It may have answered and not yet gone back to waiting.
        for _ in range(_SETTLING_PAUSES):
            if not waits_for_machine(self._pid):
                break
            time.sleep(_SETTLING_PAUSE_SECONDS)
        seconds = self._seconds()
        self._deadline = None if most_seconds is None else seconds + most_seconds
        status = read(f"{self._folder}/status")
        fall = figure(status, b"VmHWM") - figure(status, b"VmRSS")
        # A process can hide the exact count, but not the rough one.
        exact = figure(read(f"{self._folder}/smaps_rollup"), b"Anonymous")
        resident = exact or figure(status, b"RssAnon")
        with contextlib.suppress(OSError), open(f"{self._folder}/clear_refs", "wb", 0) as file:
            file.write(_RESET_HIGH_WATER_MARK)
        peak = resident + (fall if fall >= _LEAST_FALL_KIB else 0)
        return {"seconds": seconds, "resident_bytes": resident * 1024, "peak_bytes": peak * 1024}

    def _seconds(self) -> float:
        for folder in self._unclocked:
            if figures := read(f"{folder}/schedstat").split():
                self._unclocked[folder] = int(figures[0])
        # The clock lasts until the process is reaped, which ends its watch too.
        return (time.clock_gettime_ns(self._clock) - sum(self._unclocked.values())) / 1e9
