"""Shares an analyzer's queue between all who send it work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager


class Seats:
    """First come, first served."""

    def __init__(self, count: int) -> None:
        self._count = max(count, 1)
        self._free = asyncio.Semaphore(self._count)
        self._door = asyncio.Lock()

    @asynccontextmanager
    async def one(self) -> AsyncIterator[None]:
        async with self._door:
            await self._free.acquire()
        try:
            yield
        finally:
            self._free.release()

    @asynccontextmanager
    async def all(self) -> AsyncIterator[None]:
        async with self._door, AsyncExitStack() as taken:
            for _ in range(self._count):
                await taken.enter_async_context(self._free)
            yield
