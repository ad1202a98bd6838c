"""Folders in the user's cache that are built once and shared by every process."""

import asyncio
import hashlib
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path

from filelock import AsyncFileLock

from assay_languages.disk import DiskWatch
from assay_languages.settings import cache_folder


def digest(*parts: str | bytes) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return total.hexdigest()[:32]


def shelf(name: str) -> Path:
    """The part of the cache that holds one kind of thing, such as "java-libraries"."""
    folder = cache_folder() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


async def built_once(folder: Path, build: Callable[[Path], Awaitable[None]]) -> Path:
    """Calls `build` on the empty `folder`, unless some process has already done so to the end.

    It is built in place, since installed toolchains remember their paths.
    """
    finished = folder.with_name(f"{folder.name}.done")
    if finished.exists() and folder.exists():
        return folder
    async with AsyncFileLock(folder.with_name(f"{folder.name}.lock")):
        if not (finished.exists() and folder.exists()):
            finished.unlink(missing_ok=True)
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
            try:
                with DiskWatch(folder.parent).requiring_room():
                    folder.mkdir()
                    await build(folder)
            except Exception:
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
                raise
            finished.touch()
    return folder
