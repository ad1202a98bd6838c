"""What was worked out from a task's files, kept by content for the tasks that follow an edit."""

import weakref
from dataclasses import dataclass
from pathlib import Path

from assay_languages.go.sources import Facts


@dataclass(frozen=True, eq=False)
class Reading:
    facts: Facts


class Archive:
    """A compiled package, whose file goes when it does."""

    def __init__(self, path: Path) -> None:
        self.path = path
        weakref.finalize(self, path.unlink, missing_ok=True)


class Kept:
    """An entry lasts as long as some module holds it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.readings = weakref.WeakValueDictionary[str, Reading]()
        self.archives = weakref.WeakValueDictionary[str, Archive]()
