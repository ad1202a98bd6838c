"""What a language's `entry_point.toml` says."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

NOTHING = "nothing"
"""The kind of a type that says that no value is returned."""


@dataclass(frozen=True)
class Dialect:
    kinds: dict[str, str]
    """Patterns for types. Two types of different kinds cannot stand for each other."""
    function: str = ""
    """Code that makes the function `{found}` answer to `{name}`. Empty if there are no functions.

    It may use `{owner}`, `{parameters}`, `{arguments}`, `{result}`, `{give}` (the word `return`,
    if there is a value), and the captures `{static}`, `{generics}` and `{throws}`.
    """
    method: str = ""
    """The same for a method. Empty if checks never call one."""
    inline: bool = False
    """That code follows the function on its last line, rather than ending the file."""
    parameter: str = ""
    rest_parameter: str = ""
    rest_argument: str = "{name}"
    selves: tuple[str, ...] = ()
    """What a method calls its own object or class."""
    closings: tuple[str, ...] = ("",)
    """What may be missing from a prompt that ends inside the function."""

    @classmethod
    @cache
    def beside(cls, queries: Path) -> Self:
        return cls(**tomllib.loads((queries / "entry_point.toml").read_text(encoding="utf-8")))

    def kind_of(self, spelling: str) -> str | None:
        return next((k for k, form in self.kinds.items() if re.fullmatch(form, spelling)), None)
