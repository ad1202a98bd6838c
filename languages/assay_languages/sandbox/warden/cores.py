"""Keeps jobs off the cores on which a solution is being timed.

A claim on core N is a lock on byte N of one file, which all of a user's analyzers share. It lapses
with its holder, however that ends.
"""

import contextlib
import fcntl
import os
import struct
from collections.abc import Iterable

_LOCK = struct.Struct("hhqqi4x")  # struct flock
_ALL_BYTES = 0


def try_claim(claims: int, core: int) -> bool:
    """It holds until that descriptor is closed."""
    try:
        fcntl.fcntl(claims, fcntl.F_OFD_SETLK, _lock(core, 1))
    except BlockingIOError:
        return False
    return True


def unclaimed(path: str, cores: set[int]) -> set[int]:
    """All of them, should none be left."""
    with open(path, "rb", buffering=0) as claims:
        if not _is_locked(claims.fileno(), 0, _ALL_BYTES):
            return cores
        return {core for core in cores if not _is_locked(claims.fileno(), core, 1)} or cores


def move(pids: Iterable[int], cores: set[int]) -> None:
    for pid in pids:
        for thread in threads_of(pid):
            with contextlib.suppress(OSError):  # It has ended.
                os.sched_setaffinity(thread, cores)


def threads_of(pid: int) -> list[int]:
    try:
        return [*map(int, os.listdir(f"/proc/{pid}/task"))]
    except OSError:
        return []


def _is_locked(claims: int, start: int, length: int) -> bool:
    kind: int = _LOCK.unpack(fcntl.fcntl(claims, fcntl.F_OFD_GETLK, _lock(start, length)))[0]
    return kind != fcntl.F_UNLCK


def _lock(start: int, length: int) -> bytes:
    return _LOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, start, length, 0)
