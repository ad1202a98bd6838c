"""Commits results a moment after they come, since one commit for many costs little more."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay.orchestrator.result_cache import ResultCache
from assay.store import Store

_SECONDS_AT_RISK = 0.05


class Saver:
    """Whoever reads the same `Store` sees each result at once."""

    def __init__(self, store: Store, cache: ResultCache | None) -> None:
        self._store = store
        self._cache = cache
        self._unsaved = asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """However the block ends, all is saved."""
        try:
            async with asyncio.TaskGroup() as group:
                saving = group.create_task(self._keep_saving())
                yield
                saving.cancel()
        finally:
            self._save()

    def expect_writes(self) -> None:
        self._store.hold()
        self._unsaved.set()

    async def _keep_saving(self) -> None:
        while await self._unsaved.wait():
            await asyncio.sleep(_SECONDS_AT_RISK)
            self._save()

    def _save(self) -> None:
        self._unsaved.clear()
        self._store.save()
        if self._cache:
            self._cache.save()
