"""Bounds the calls under way, each of which holds a project or a store."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay.rpc.calls import BusyError

_FEWEST_AT_ONCE = 64
# A caller with one response a call, as a trainer is, must still be able to fill every worker.
_AT_ONCE_FOR_A_JOB = 4
_MOST_WAITING = 1024


class Admission:
    """Calls past those that work at once wait in their order, and past those are refused."""

    def __init__(self, jobs: int) -> None:
        self._room = asyncio.Semaphore(max(_FEWEST_AT_ONCE, _AT_ONCE_FOR_A_JOB * jobs))
        self._waiting = 0

    @asynccontextmanager
    async def one(self) -> AsyncIterator[None]:
        if self._waiting >= _MOST_WAITING:
            raise BusyError(f"the server is busy: {_MOST_WAITING:,} calls are waiting already")
        self._waiting += 1
        try:
            await self._room.acquire()
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._room.release()
