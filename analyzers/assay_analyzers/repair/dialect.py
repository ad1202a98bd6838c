"""What a language's `repair.toml` says."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

_NEVER = "(?!)"


@dataclass(frozen=True)
class Library:
    statement: str
    """Imports `{name}`."""
    names: frozenset[str]
    needs: str = ""
    """A pattern that the task's manifest must hold."""
    when: str = ""
    """A pattern that the answer must hold."""


@dataclass(frozen=True)
class Dialect:
    libraries: list[Library]
    """The first that has a name supplies it."""
    undefined: str
    """In a complaint. The group that matched is the name."""
    unknown_import: str = _NEVER
    """The same for an import's path."""
    refused_import: str = _NEVER
    """In a diagnostic that stands on an import's line."""
    unused_import: str = _NEVER
    misnamed_class: str = _NEVER
    no_statement: str = ""
    """What takes the place of a statement that is removed."""

    package_line: str = ""
    package_in_path: str = _NEVER
    default_package: str = ""
    package_suffix: str = ""
    """What tests that stand outside a package add to its name."""
    folder_is_package: bool = False
    """So a file can use what its neighbours define only without a qualifier."""

    solution_class: str = ""
    test_class: str = ""
    """What a class should be called, given its file's `{stem}` and its present `{name}`."""

    outside_module: str = _NEVER
    """The parts of a path that are not in the `{module}` of its file."""
    project_name: str = _NEVER
    """Finds `{project}` in the manifest."""
    import_file: str = ""
    """Imports a task's file, or its folder, as `{name}`.

    It and the next three may use the file's `{module}`, `{package}` and `{stem}`, and its
    `{folder}` below the manifest.
    """
    import_definition: str = ""
    import_member: str = ""
    import_nested: str = ""

    @classmethod
    @cache
    def beside(cls, queries: Path) -> Self:
        data = tomllib.loads((queries / "repair.toml").read_text(encoding="utf-8"))
        libraries = [
            Library(**{**entry, "names": frozenset(entry["names"].split())})
            for entry in data.pop("libraries")
        ]
        return cls(libraries, **data)
