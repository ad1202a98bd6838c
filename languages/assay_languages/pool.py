"""Keeps a fixed number of warm workers, and replaces those that cannot be trusted again."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Generic, Protocol, TypeVar

from assay_languages.metrics import count_restart


class Worker(Protocol):
    @property
    def alive(self) -> bool: ...

    async def close(self) -> None: ...


W = TypeVar("W", bound=Worker)


class Pool(Generic[W]):
    """Workers are opened when first needed. Callers are served in the order they came."""

    def __init__(self, size: int, open_worker: Callable[[], Awaitable[W]]) -> None:
        self._open_worker = open_worker
        self._places = asyncio.Semaphore(size)
        self._idle: list[W] = []

    @asynccontextmanager
    async def take(self) -> AsyncIterator[W]:
        """Leaving by any exception, cancellation included, closes the worker and stops its work."""
        async with self._places:
            worker = await self._idle_or_new()
            try:
                yield worker
            except BaseException:
                count_restart()
                await worker.close()
                raise
            self._idle.append(worker)

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(worker.close() for worker in idle))

    async def _idle_or_new(self) -> W:
        while self._idle:
            worker = self._idle.pop()
            if worker.alive:
                return worker
            count_restart()
            await worker.close()
        return await self._open_worker()
