"""Hands out cores for timing. Every warden keeps its other jobs off them."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from assay_languages.cache import shelf
from assay_languages.sandbox.warden.cores import try_claim

_SECONDS_BETWEEN_TRIES = 0.02
_TURNSTILES = 1 << 20  # Past the number of any core.

OWN_CORE = ContextVar[int | None]("own core", default=None)


@contextmanager
def starting_on(core: int) -> Iterator[None]:
    """A process that this task starts meanwhile lives on that core, and so does its warden."""
    before = OWN_CORE.set(core)
    try:
        yield
    finally:
        OWN_CORE.reset(before)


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
                # Without a turnstile, an analyzer that lets a core go would always get it back.
                with self.claims.open("r+b", buffering=0) as turnstile:
                    await _first_free(turnstile.fileno(), [_TURNSTILES + self._claimable[0]])
                    core = await _first_free(claims.fileno(), self._claimable)
                yield core


async def _first_free(claims: int, numbers: Sequence[int]) -> int:
    while True:
        for number in numbers:
            if try_claim(claims, number):
                return number
        await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
