"""Hands out cores for timing. Every warden keeps its other jobs off them."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay_languages.cache import shelf
from assay_languages.sandbox.warden.cores import try_claim

_SECONDS_BETWEEN_TRIES = 0.02


class Cores:
    def __init__(self, jobs: int) -> None:
        self.claims = shelf("cores") / "claims"
        self.claims.touch()
        first, *others = sorted(os.sched_getaffinity(0))
        # One core is always left to the other jobs, unless it is the only one.
        self._claimable = others[::-1] or [first]
        self._places = asyncio.Semaphore(min(jobs, len(self._claimable)))

    @asynccontextmanager
    async def claim(self) -> AsyncIterator[int]:
        """The caller must hold no worker, for whoever has the core may be waiting for one."""
        async with self._places:
            with self.claims.open("r+b", buffering=0) as claims:
                while True:
                    for core in self._claimable:
                        if try_claim(claims.fileno(), core):
                            yield core
                            return
                    await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
