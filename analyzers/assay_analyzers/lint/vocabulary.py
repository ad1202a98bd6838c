"""What a language's test libraries call things, read from its `queries/lint.toml`."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Self

Pattern = re.Pattern[str]
_NOTHING = re.compile(r"(?!)")


class Meaning(StrEnum):
    """What a call does in a test. These are the keys of the table `calls`."""

    INERT = auto()
    """Looks like an assertion, and checks nothing by itself."""
    OPENER = auto()
    """Checks nothing when it has a single argument."""
    LOG = auto()
    SKIP = auto()
    ASSUMPTION = auto()
    """Skips the test unless its argument is true."""
    SLEEP = auto()
    FAILURE = auto()
    """Fails whenever it is reached."""
    NO_THROW = auto()
    TRUTH = auto()
    FALSITY = auto()
    PRESENCE = auto()
    """Asserts that its argument is not null."""
    IDENTITY = auto()
    EQUALITY = auto()
    VALUE = auto()
    """Any other assertion that depends on its arguments alone."""
    OTHER = auto()
    """An assertion that is taken on trust, such as that on a mock or an exception."""


@dataclass(frozen=True)
class Naming:
    """The table `names`. In a class's pattern and advice, `{file}` is the test file's stem."""

    test: str = ""
    test_advice: str = ""
    test_class: str = ""
    test_class_advice: str = ""
    uncollected_advice: str = ""


@dataclass(frozen=True)
class Vocabulary:
    """Patterns are verbose regular expressions, and are searched for. Code is matched without its
    white space. A chain of calls is spelled `a.b().c()`, with `;` after a whole statement and `$`
    for the test's handle."""

    calls: dict[Meaning, Pattern]
    """The first that matches a chain gives its meaning."""
    names: Naming
    reported_name: Pattern
    """Its group is the function's name in a test's name as the runner reports it."""
    suppression: Pattern
    pure: Pattern
    """Names of the standard library that give constants for constants."""
    matcher: Pattern
    """Functions that only wrap an expected value."""
    never_negative: Pattern
    equality_function: Pattern = _NOTHING
    own_equality: Pattern = _NOTHING
    """Methods by which a subject decides what equals what."""
    wrong_arguments: Pattern = _NOTHING
    """What a call throws, before the function is entered, if its arguments do not fit."""
    assertion_error: Pattern = _NOTHING
    catches_assertions: Pattern = _NOTHING
    escaping: Pattern = _NOTHING
    """Assertions whose failure only a handler of everything catches."""
    catches_everything: Pattern = _NOTHING
    message_first: Pattern = _NOTHING
    """Imports of libraries whose assertions take their message first."""
    needs_modifiers: Pattern = _NOTHING
    """Imports of frameworks that find only tests with modifiers."""
    skip_annotation: Pattern = _NOTHING
    expecting_annotation: Pattern = _NOTHING
    label_annotation: Pattern = _NOTHING
    """Annotations that do not change what a test does."""
    handle_getter: Pattern = _NOTHING
    """Expressions that give the test's handle."""
    subtest: Pattern = _NOTHING
    """Reported names of tests that another test's body starts."""
    link: Pattern = _NOTHING
    """Its group is a name that a comment refers to, which is a use of that name's import."""
    versioned_import: Pattern = _NOTHING
    """Imported paths that end in a version, and not in the name that they bind."""
    package_suffix: str = ""
    """What a test's package may add to the name of the subject's."""

    @classmethod
    @cache
    def beside(cls, queries: Path) -> Self:
        data = tomllib.loads((queries / "lint.toml").read_text(encoding="utf-8"))
        return cls(
            calls={Meaning(key): _compile(text) for key, text in data.pop("calls").items()},
            names=Naming(**data.pop("names")),
            package_suffix=data.pop("package_suffix", ""),
            **{key: _compile(text) for key, text in data.items()},
        )

    def function_of(self, reported_name: str) -> str:
        found = self.reported_name.search(reported_name)
        return found[1] if found else reported_name

    def meaning_of(self, chain: str) -> Meaning | None:
        return next((key for key, pattern in self.calls.items() if pattern.search(chain)), None)


def _compile(pattern: str) -> Pattern:
    return re.compile(pattern, re.VERBOSE)
