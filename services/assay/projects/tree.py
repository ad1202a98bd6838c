"""A folder on disk, files sent by a client, or the second lying over the first."""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from pathlib import Path, PurePosixPath

from assay.projects.disk import read_file
from assay_languages.tasks import check_path
from assay_languages.workspace import folders_above


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()


class Tree:
    """Paths are POSIX paths from the top, and none leads out of it, even through a link.

    It serves one request, and may not notice a file that changes later.
    """

    def __init__(self, top: Path | None, overlays: Mapping[str, bytes]) -> None:
        self.top = top and top.resolve()
        self.overlays = overlays
        self._status = cache(os.stat)
        self._overlaid: defaultdict[str, dict[str, Kind]] = defaultdict(dict)
        for path in overlays:
            check_path(path)
            for depth, folder in enumerate(folders_above(path)):
                name = path.removeprefix(folder).partition("/")[0]
                self._overlaid[folder][name] = Kind.FOLDER if depth else Kind.FILE

    def exists(self, path: PurePosixPath) -> bool:
        if str(path) in self.overlays or f"{path}/" in self._overlaid:
            return True
        return self.top is not None and os.path.exists(self.top / path)

    def read(self, path: PurePosixPath) -> bytes:
        """Empty if there is no such file."""
        if str(path) in self.overlays:
            return self.overlays[str(path)]
        real = self.resolve(str(path))
        return self.content(real) if real and os.path.isfile(f"{self.top}/{real}") else b""

    def resolve(self, path: str) -> str | None:
        """Where a path leads on disk, unless that is outside."""
        if self.top is None:
            return None
        real = Path(os.path.realpath(self.top / path))
        return real.relative_to(self.top).as_posix() if real.is_relative_to(self.top) else None

    def content(self, path: str) -> bytes:
        """Of a file that is known to be reached through no link."""
        if path in self.overlays:
            return self.overlays[path]
        return read_file(place := f"{self.top}/{path}", self._status(place))

    def size(self, path: str) -> int | None:
        """None for a file that has gone, or that the user may not read."""
        if path in self.overlays:
            return len(self.overlays[path])
        with suppress(OSError):
            if os.access(place := f"{self.top}/{path}", os.R_OK):
                return self._status(place).st_size
        return None

    def entries(self, folder: str, *, on_disk: bool) -> dict[str, Kind]:
        """`folder` ends in a slash, unless it is the top. Sockets and devices are left out."""
        found = {}
        if self.top and on_disk:
            with suppress(OSError), os.scandir(f"{self.top}/{folder}") as listing:
                for entry in listing:
                    if entry.is_symlink():
                        found[entry.name] = Kind.LINK
                    elif entry.is_dir():
                        found[entry.name] = Kind.FOLDER
                    elif entry.is_file():
                        found[entry.name] = Kind.FILE
        return found | self._overlaid.get(folder, {})

    def is_link(self, path: str) -> bool:
        return self.top is not None and os.path.islink(f"{self.top}/{path}")
