"""What a language's containers and library calls cost: `queries/complexity.toml`."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Self

# Dialects live as long as the process, so this keeps none alive.
_remembered = lru_cache(maxsize=4096)


@dataclass(frozen=True)
class Routine:
    """Library calls that behave alike. Their subject is the receiver, or else an argument."""

    names: str
    """Each is `name`, or `name/2` for just the call with two arguments, `.name` for a field,
    or `Class.name`."""
    on: str = "any"
    """The kinds of subject, or its variety. `indexed` is one of no known kind, given a number."""
    time: str = "1"
    """`1`, `log`, `n` or `nlogn` in the size of the subject."""
    space: str = "1"
    """Likewise, besides the result."""
    gives: str = "number"
    """A key of `library.RESULTS`."""
    subject: int = 0
    """Its position among the arguments, if there is no receiver."""
    sized_by: int | None = None
    """The position of an argument whose size counts in place of the subject's."""
    searches: str = ""
    """`subject` or `argument`: the one in which it looks for each member of the other."""
    is_keyed: bool = False
    """It calls the function that it is given only once for each member."""
    does: str = ""
    """`push`, `put` (a key, then its value), `extend`, `fill`, `pop`, `clear`,
    `advance` (an iterator), `read`, `scan`, `buffer` (sets up a reader), `write` or `exit`."""


@dataclass(frozen=True, eq=False)
class Dialect:
    types: dict[str, str]
    """The pattern of the types of each kind of value. A group holds the elements' type."""
    forms: dict[str, list[str]]
    """The node types of each form that has no parts, which a query would find more slowly."""
    routines: tuple[Routine, ...]
    varieties: dict[str, str] = field(default_factory=dict)
    """The patterns of the types that have costs of their own within their kind."""
    selves: tuple[str, ...] = ()
    """What a method calls its own object."""
    memoisers: tuple[str, ...] = ()
    """Decorators that keep a function's results."""
    converters: tuple[str, ...] = ()
    """Calls whose argument is one number, though it be a whole line."""
    divisions: tuple[str, ...] = ()
    """Calls that divide."""
    formatters: tuple[str, ...] = ()
    """Calls that make one text of all their arguments."""
    callbacks: tuple[str, ...] = ()
    """Keywords whose value is a function, and calls whose first argument is."""
    mappers: tuple[str, ...] = ()
    """Those of these calls that give the function's result for each member of the second."""
    starts: tuple[str, ...] = ()
    """The functions at which a program or a thread starts."""
    initialiser: str = ""
    """The function that runs before them without being called."""
    constructor: str = ""
    """Its name, if that is not the class's."""
    assignment_declares: bool = False
    slices_copy: bool = False
    switches_catch_break: bool = False
    appends_text_in_place: bool = False
    results_have_status: bool = False
    """`value, found = table[key]` and `line, error = read()`"""
    ranges_give_index: bool = False
    """The first variable of a loop over a container is the index or key."""

    @classmethod
    @cache
    def beside(cls, queries: Path) -> Self:
        data = tomllib.loads((queries / "complexity.toml").read_text(encoding="utf-8"))
        return cls(routines=tuple(Routine(**row) for row in data.pop("routines")), **data)

    @cached_property
    def form_of(self) -> dict[str, str]:
        return {node_type: kind for kind, types in self.forms.items() for node_type in types}

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Routine]:
        return {
            (name, kind): routine
            for routine in self.routines
            for name in routine.names.split()
            for kind in routine.on.split()
        }

    @cached_property
    def _names(self) -> set[str]:
        return {name.partition("/")[0] for name, _ in self._by_name}

    @cached_property
    def _costly(self) -> set[str]:
        return {name.partition("/")[0] for (name, _), r in self._by_name.items() if r.time != "1"}

    @cached_property
    def _effects(self) -> dict[str, str]:
        return {name: row.does for (name, _), row in self._by_name.items() if row.does}

    @_remembered
    def routine(self, name: str, arity: int, kind: str) -> Routine | None:
        counted, table = f"{name}/{arity}", self._by_name
        return (
            table.get((counted, kind))
            or table.get((name, kind))
            or table.get((counted, "any"))
            or table.get((name, "any"))
        )

    def special(self, name: str, arity: int, variety: str) -> Routine | None:
        return self._by_name.get((f"{name}/{arity}", variety)) or self._by_name.get((name, variety))

    def gives(self, name: str, arity: int, kind: str = "list") -> str:
        """What a call on this kind of value, or on anything, results in."""
        routine = self.routine(name, arity, kind)
        return routine.gives if routine else ""

    def is_stream(self, field: str) -> bool:
        """Whether it is the input itself, whose lines a loop or a call can take."""
        return self.gives(f".{field}", 0) == "stream"

    def lists(self, name: str) -> bool:
        return name in self._names

    def is_costly(self, name: str) -> bool:
        return name in self._costly

    @_remembered
    def variety(self, spelling: str) -> str:
        patterns = self.varieties.items()
        return next((name for name, p in patterns if re.fullmatch(p, spelling.strip())), "")

    @_remembered
    def effect(self, name: str, arity: int) -> str:
        """What a call does, when the kind of its subject is not known."""
        return self._effects.get(f"{name}/{arity}") or self._effects.get(name, "")

    @_remembered
    def read_type(self, spelling: str) -> tuple[str, str]:
        """The kind of a type, and the type of its elements."""
        for kind, pattern in self.types.items():
            if found := re.fullmatch(pattern, spelling.strip()):
                return kind, next(filter(None, found.groups()), "")
        return "unknown", ""
