"""Measures a process and its descendants through /proc, which needs no root and no cgroup."""

import os
import resource
import time
from collections.abc import Callable

from assay_languages.sandbox.warden.cores import threads_of
from assay_languages.sandbox.warden.messages import Allowance, Limit

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = resource.getpagesize()
# Fields of /proc/PID/stat, counted from the one after the name.
_STATE, _CPU_TICKS, _THREADS, _RESIDENT_PAGES = 0, slice(11, 15), 17, 21
# However busy the machine, a run ends after this many times its wall limit.
_PATIENCE = 10
# After a longer gap between two looks, the warden itself was paused, perhaps with the machine.
_LONGEST_GAP_SECONDS = 0.5


class Meter:
    """One allowance of the process group that `leader` leads."""

    def __init__(self, leader: int, allowance: Allowance, *, from_birth: bool) -> None:
        self._leader = leader
        self._allowance = allowance
        self._from_birth = from_birth
        alive = [] if from_birth else self.members()
        self._cpu_before = sum(_cpu_seconds(_stat(f"/proc/{pid}")) for pid in alive)
        self._written_before = sum(map(_bytes_written, alive))
        self._began = self._last_look = time.monotonic()
        self._blocked_seconds = 0.0
        self._reaped_seconds = 0.0
        self.cpu_seconds = 0.0

    def look(self, host_is_stalled: Callable[[], bool]) -> Limit | None:
        """The limit that has been passed, if any. A stalled host may be what it waits for."""
        members = self.members()
        if len(members) > self._allowance["processes"]:
            return "processes"
        stats = {pid: stat for pid in members if (stat := _stat(f"/proc/{pid}"))}
        if sum(int(stat[_THREADS]) for stat in stats.values()) > self._allowance["processes"]:
            return "processes"
        if self._holds_too_much(stats):
            return "memory"
        written = sum(map(_bytes_written, members)) - self._written_before
        if written > self._allowance["memory_bytes"]:
            return "disk"
        return self._look_at_clocks(stats, host_is_stalled)

    def reaped(self, usage: resource.struct_rusage) -> Limit | None:
        """Counts an ended process, whose peak may have fallen between two looks."""
        self._reaped_seconds += usage.ru_utime + usage.ru_stime
        self.cpu_seconds = max(self.cpu_seconds, self._reaped_seconds - self._cpu_before)
        if self._from_birth and usage.ru_maxrss * 1024 > self._allowance["memory_bytes"]:
            return "memory"
        return "cpu" if self.cpu_seconds > self._allowance["cpu_seconds"] else None

    def leader_cpu_seconds(self) -> float:
        return max(
            self.cpu_seconds, _cpu_seconds(_stat(f"/proc/{self._leader}")) - self._cpu_before
        )

    def members(self) -> list[int]:
        pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [pid for pid in pids if pid == self._leader or _group(pid) == self._leader]

    def _holds_too_much(self, stats: dict[int, list[bytes]]) -> bool:
        limit = self._allowance["memory_bytes"]
        resident = {pid: int(stat[_RESIDENT_PAGES]) * _PAGE_BYTES for pid, stat in stats.items()}
        if sum(resident.values()) <= limit or max(resident.values()) > limit:
            return sum(resident.values()) > limit
        # Forked processes share pages, which only this slower count tells apart.
        # Shares shift as processes end, so one count can take the same pages several times.
        return all(sum(map(_own_share, resident)) > limit for _ in range(2))

    def _look_at_clocks(
        self, stats: dict[int, list[bytes]], host_is_stalled: Callable[[], bool]
    ) -> Limit | None:
        now = time.monotonic()
        cpu = self._reaped_seconds + sum(map(_cpu_seconds, stats.values())) - self._cpu_before
        if not (cpu > self.cpu_seconds or any(map(waits_for_machine, stats)) or host_is_stalled()):
            self._blocked_seconds += min(now - self._last_look, _LONGEST_GAP_SECONDS)
        self._last_look = now
        self.cpu_seconds = max(self.cpu_seconds, cpu)
        if self.cpu_seconds > self._allowance["cpu_seconds"]:
            return "cpu"
        elapsed = now - self._began
        if min(elapsed, self._blocked_seconds + self.cpu_seconds) > self._allowance["wall_seconds"]:
            return "wall"
        return "stalled" if elapsed > self._allowance["wall_seconds"] * _PATIENCE else None


def holds_ports() -> bool:
    """Whether closed connections are in TIME_WAIT, which keeps their ports taken for a minute."""
    return read("/proc/net/sockstat").partition(b" tw ")[2][:1] not in (b"", b"0")


def read(path: str) -> bytes:
    """Empty once the process has gone, or if it hides the file."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:
        return b""


def _stat(folder: str) -> list[bytes]:
    return read(f"{folder}/stat").rpartition(b")")[2].split()


def _cpu_seconds(stat: list[bytes]) -> float:
    return sum(map(int, stat[_CPU_TICKS])) / _TICKS_PER_SECOND


def _group(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def figure(table: bytes, name: bytes) -> int:
    found = table.partition(b"\n" + name + b":")[2].split(maxsplit=1)
    return int(found[0]) if found else 0


def _own_share(pid: int) -> int:
    """All that it holds if it hides its share, and nothing if it has ended."""
    if share := figure(read(f"/proc/{pid}/smaps_rollup"), b"Pss"):
        return share * 1024
    stat = _stat(f"/proc/{pid}")
    return int(stat[_RESIDENT_PAGES]) * _PAGE_BYTES if stat else 0


def _bytes_written(pid: int) -> int:
    # The first misses mapped files, and the second misses tmpfs.
    table = read(f"/proc/{pid}/io")
    return max(figure(table, b"wchar"), figure(table, b"write_bytes"))


def waits_for_machine(pid: int) -> bool:
    """Whether a thread wants a core or the disk, rather than sleeping of its own accord."""
    stats = (_stat(f"/proc/{pid}/task/{thread}") for thread in threads_of(pid))
    return any(stat and stat[_STATE] in b"RD" for stat in stats)
