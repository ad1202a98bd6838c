"""What the maintainability index needs to know of a language, beyond its query."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Lines(NamedTuple):
    """What one row of a file adds to its counts of lines."""

    row: int
    logical: int = 0
    source: int = 0
    comment: int = 0


@dataclass(frozen=True)
class Counting:
    atoms: frozenset[str]
    """The node types of names and literals."""
    members: frozenset[str]
    """The node types of `a.b`, which stand for their last named child."""
    wrappers: frozenset[str]
    """The node types that stand for their first named child."""
    identity: Callable[[str], Hashable] = str
    """From an atom's text. Atoms with equal identities are one operand."""
    lines: Callable[[str], Iterable[Lines]] | None = None
    """Counts a file's lines from its text, in place of the query's `@line` and `@comment`."""
