"""Shares an analyzer's queue between all who send it work."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager


class Seats:
    """First come, first served. Their number changes as analyzers join and leave."""

    def __init__(self, count: Callable[[], int]) -> None:
        self._count = count
        self._taken = 0
        self._freed = asyncio.Event()
        self._door = asyncio.Lock()

    @asynccontextmanager
    async def one(self) -> AsyncIterator[None]:
        async with self._door:
            while self._taken >= max(self._count(), 1):
                await self._until_one_is_freed()
            self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1
            self._freed.set()

    @asynccontextmanager
    async def all(self) -> AsyncIterator[None]:
        async with self._door:
            while self._taken:
                await self._until_one_is_freed()
            yield

    async def _until_one_is_freed(self) -> None:
        self._freed.clear()
        await self._freed.wait()
