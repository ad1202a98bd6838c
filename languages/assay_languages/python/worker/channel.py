"""The worker's end of the descriptors that it shares with the host."""

import json
import mmap
from collections.abc import Callable, Iterable
from contextlib import suppress
from os import _exit, getpid, write
from typing import Any, BinaryIO

from assay_languages.sandbox.warden.messages import PROBES_FD, REPORTS_FD, REQUESTS_FD

# Bound now, like the names above, because tests mock such functions.
_encode = json.JSONEncoder().encode

Send = Callable[..., None]


def receive_job(*, more_to_come: bool) -> tuple[dict[str, Any], Send]:
    """The host's first request, and a function that reports an event under its token."""
    with open(REQUESTS_FD, "rb", closefd=not more_to_come) as requests:
        return read_job(requests)


def read_job(requests: BinaryIO) -> tuple[dict[str, Any], Send]:
    job: dict[str, Any] = json.loads(requests.readline())
    token = job.pop("token")
    owner = getpid()

    def send(event: str, **fields: object) -> None:
        if getpid() != owner:
            _exit(0)  # A test forked, and the child came back into pytest.
        line = f"{token} {_encode({'event': event, **fields})}\n".encode()
        while line:
            line = line[write(REPORTS_FD, line) :]

    return job, send


def flush(streams: Iterable[Any]) -> None:
    for stream in streams:
        with suppress(OSError, ValueError):  # The answer may have closed it.
            stream.flush()


class Probes:
    """One byte a probe, in memory that the host can still read if this process dies."""

    def __init__(self, count: int, descriptor: int = PROBES_FD) -> None:
        self.hits = mmap.mmap(descriptor, max(count, 1))

    def hit(self, probe: int) -> None:
        self.hits[probe] = 1

    def take(self) -> list[int]:
        """The probes hit since the last call."""
        found = []
        probe = self.hits.find(b"\1", 0)
        while probe >= 0:
            found.append(probe)
            self.hits[probe] = 0
            probe = self.hits.find(b"\1", probe + 1)
        return found
