"""Notices a full disk, on which compilers and tests fail as if the code were at fault."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from assay_languages.errors import DiskFullError

# Filling this much takes longer than the time between two looks.
_SPARE_MIB = 64
_SPARE_FILES = 2000
_SECONDS_BETWEEN_LOOKS = 0.02


class DiskWatch:
    """Of the disk that holds `folder`. A tool that fails for want of room often frees some."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._users = 0
        self._shortages = 0
        self._next_look: asyncio.TimerHandle | None = None

    @contextmanager
    def requiring_room(self) -> Iterator[None]:
        """Whatever the block gives or raises, DiskFullError replaces it if room ever ran short."""
        before = self._shortages
        self._users += 1
        try:
            self._check_since(before)
            try:
                yield
            except Exception:
                self._check_since(before)
                raise
            self._check_since(before)
        finally:
            self._users -= 1

    def _check_since(self, shortages: int) -> None:
        self._look()
        if self._shortages > shortages:
            raise DiskFullError(
                f"the disk that holds {self._folder} is full: it must keep room for "
                f"{_SPARE_MIB} MiB and {_SPARE_FILES:,} files. "
                "Free some, or set ASSAY_CACHE_DIR to another disk"
            ) from None

    def _look(self) -> None:
        disk = os.statvfs(self._folder)
        # Some kinds of disk have no limit on files, and count none.
        lacks_files = disk.f_files > 0 and disk.f_favail < _SPARE_FILES
        self._shortages += lacks_files or disk.f_bavail * disk.f_frsize < _SPARE_MIB * 2**20
        if self._users and not self._next_look:
            loop = asyncio.get_running_loop()
            self._next_look = loop.call_later(_SECONDS_BETWEEN_LOOKS, self._look_again)

    def _look_again(self) -> None:
        self._next_look = None
        if self._users:
            self._look()
