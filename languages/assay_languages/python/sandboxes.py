"""Keeps warm sandboxes. Mounts are fixed when one opens, so each environment has its own."""

import asyncio
from pathlib import Path

from assay_languages.pool import Pool
from assay_languages.python import libraries
from assay_languages.python.libraries import Installed
from assay_languages.sandbox.sandbox import Sandbox
from assay_languages.sandbox.site import Site

_ZYGOTE = "assay_languages.python.worker.zygote"
_BARE_ZYGOTE = "assay_languages.python.worker.bare_zygote"
_WARM_POOLS = 8


class Sandboxes:
    def __init__(self, site: Site, runner: Path) -> None:
        self._site = site
        self._runner = runner
        self._shelves = [runner.parent, libraries.library_shelf()]
        self._pools: dict[tuple[str | None, tuple[Path, ...]], Pool[Sandbox]] = {}

    def zygotes(self, installed: Installed) -> Pool[Sandbox]:
        return self._pool(_ZYGOTE, installed.mounts)

    def bare_zygotes(self, installed: Installed) -> Pool[Sandbox]:
        return self._pool(_BARE_ZYGOTE, installed.mounts)

    def for_programs(self, installed: Installed) -> Pool[Sandbox]:
        return self._pool(None, installed.mounts)

    async def close(self) -> None:
        await asyncio.gather(*(pool.close() for pool in self._pools.values()))

    def _pool(self, warden: str | None, mounts: tuple[Path, ...]) -> Pool[Sandbox]:
        async def open_sandbox() -> Sandbox:
            for pool in [*self._pools.values()][:-_WARM_POOLS]:
                await pool.close()  # Only its idle workers, and it can open others.
            sandbox = Sandbox(self._site, read=[*self._shelves, *mounts])
            return await (sandbox.open([warden, self._runner]) if warden else sandbox.open())

        # The most recently used comes last.
        pool = self._pools.pop((warden, mounts), None) or Pool(self._site.jobs, open_sandbox)
        self._pools[warden, mounts] = pool
        return pool
