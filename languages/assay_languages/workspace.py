"""What a language knows of how people lay out projects. Each is a module, `LANG/workspace.py`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Protocol

Files = Mapping[str, bytes]
"""By path from the project's root. Looking at a path is cheap, and a value is read on demand."""

TEST_FOLDERS = ("tests", "test", "testing")


class Surroundings(Protocol):
    """The files around one whose project is not yet known."""

    def exists(self, path: PurePosixPath) -> bool: ...

    def read(self, path: PurePosixPath) -> bytes:
        """Empty if there is no such file."""


@dataclass(frozen=True)
class Selection:
    needed: set[str]
    """What the tests cannot run without."""
    wanted: Iterable[str]
    """What they might read. It is taken as far as the limits allow."""


class Workspace(Protocol):
    IGNORED: tuple[str, ...]
    """Build output, as lines of a .gitignore at the root that outranks the project's own."""
    PACKAGE_FILE: str | None
    """The file that makes a folder importable from a lone file beside it."""
    ENVIRONMENT_FILE: str | None
    """The file that marks a folder of installed libraries."""

    def root_among(
        self, folders: Sequence[PurePosixPath], around: Surroundings
    ) -> PurePosixPath | None:
        """`folders` are those above a file, nearest first."""

    def lone_root(self, path: PurePosixPath, around: Surroundings) -> PurePosixPath:
        """The root for a file that is in no project."""

    def holds_tests(self, path: str) -> bool: ...

    def names_of(self, path: str) -> list[str]:
        """What a source file is called, or what a test file is named after. Likeliest first."""

    def may_pair(self, source: str, test: str, files: Files) -> bool:
        """Whether the two lie where a like name makes them a pair."""

    def used_by(self, test: str, sources: Iterable[str], files: Files) -> set[str]:
        """Those of the source files that a test file refers to."""

    def select(self, source: str, test: str, files: Files) -> Selection: ...


def reachable(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    reached = set(start)
    waiting = list(reached)
    while waiting:
        found = set(step(waiting.pop())) - reached
        reached |= found
        waiting += found
    return reached


def folders_above(path: str) -> list[str]:
    """Nearest first, each with a final slash; the last is the root, which is empty."""
    ends = [index + 1 for index, char in enumerate(path) if char == "/"]
    return [path[:end] for end in (*reversed(ends), 0)]


def text_of(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")
