"""What a language's `readability.toml` says. The patterns are regular expressions."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

_NOTHING = "(?!)"


@dataclass(frozen=True)
class Conventions:
    letters: str
    """The one-letter names that every reader knows."""
    directive: str
    """The start of a comment that is meant for a tool."""
    forced: str = _NOTHING
    """Names that the language or its library chooses."""
    inherited: str = _NOTHING
    """Methods of the library that a subtype often overrides."""
    marks: str = _NOTHING
    """Parts of a name that are not its words, such as the sign of a private one."""
    exported_by_capital: bool = False
    doc_opening: str = _NOTHING
    """The start of a comment that documents the function below it."""
    doc_gap: str = _NOTHING
    """What may lie between the two."""

    @classmethod
    @cache
    def beside(cls, queries: Path) -> Self:
        return cls(**tomllib.loads((queries / "readability.toml").read_text(encoding="utf-8")))
