"""Go files as the builder describes them, and the go command's rules for making them packages."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NotRequired, TypedDict

from assay_languages.errors import UncompilableError
from assay_proto.v1.result_pb2 import Diagnostic

_PREDECLARED = """
    any append bool byte cap clear close comparable complex complex64 complex128 copy delete error
    false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print
    println real recover rune string true uint uint8 uint16 uint32 uint64 uintptr
"""
PREDECLARED = frozenset(_PREDECLARED.split())
TEST_KINDS = ("Test", "Fuzz", "Example")


class Placed(TypedDict):
    text: str
    line: int
    column: int


class Entry(TypedDict):
    kind: str
    name: str
    output: str
    unordered: bool
    function: NotRequired[str]
    """For one that Assay wrote: its name in the code, where it takes its T as `any`."""


class Part(TypedDict):
    """See `part` in worker/builder/outline.go."""

    kind: str
    name: str
    of: str
    gives: str
    line: int
    start: int
    end: int
    free: list[str]
    functions: NotRequired[list[str]]
    spelling: NotRequired[dict[str, str]]


class Facts(TypedDict, total=False):
    """See `file` in worker/builder/inspect.go."""

    package: str
    line: int
    problems: list[Placed]
    imports: list[Placed]
    embeds: list[Placed]
    directives: list[Placed]
    entries: list[Entry]
    declares: list[str]
    mentions: list[str]
    parts: list[Part]
    dot_import: bool
    pervasive: bool


class BuildError(Exception):
    """`go test` would not build this."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics = list(diagnostics)

    def of_task(self) -> UncompilableError:
        """For a build that had no answer in it."""
        first = self.diagnostics[0]
        place = f"{first.path}:{first.line}: " if first.path else ""
        message = f"the task does not compile: {place}{first.message}"
        return UncompilableError(message, self.diagnostics)


class Source:
    def __init__(self, path: str, root: Path, facts: Facts, hooks: Collection[str] = ()) -> None:
        self.hooks = hooks
        """What Assay's own code in it imports. The go command's rules do not apply to these."""
        self.path = path
        self.on_disk = f"{root}/{path}"
        self.facts = facts
        self.package = facts.get("package", "")
        self.is_test = path.endswith("_test.go")
        self.imports = facts.get("imports", [])
        self.declares = frozenset(facts.get("declares", ()))
        self.mentions = frozenset(facts.get("mentions", ()))
        self.parts = facts.get("parts", [])
        self.free = frozenset(name for part in self.parts for name in part["free"])

    def entries(self, kind: str) -> list[Entry]:
        return [entry for entry in self.facts.get("entries", ()) if entry["kind"] == kind]

    @property
    def tests(self) -> list[str]:
        return [each["name"] for kind in TEST_KINDS for each in self.entries(kind)]

    def raise_problems(self) -> None:
        if problems := self.facts.get("problems"):
            raise BuildError(*(self.fault(each["text"], each) for each in problems[:10]))

    def fault(self, message: str, place: Placed | None = None) -> Diagnostic:
        line, column = (place["line"], place["column"]) if place else (self.facts.get("line", 1), 1)
        return Diagnostic(path=self.path, line=line, column=column, message=message[:2000])


@dataclass(frozen=True)
class Package:
    path: str
    """Its import path."""
    sources: Sequence[Source]


def split_folder(sources: Sequence[Source]) -> tuple[list[Source], list[Source]]:
    """The files of a folder's package, and those of its external test package.

    The first source decides the name, so a later one is blamed for a clash.
    """
    for source in sources:
        source.raise_problems()
    inside: list[Source] = []
    outside: list[Source] = []
    name, first = "", ""
    for source in filter(lambda each: each.package, sources):
        external = source.is_test and source.package.endswith("_test") and source.package != name
        own = source.package.removesuffix("_test") if external else source.package
        name, first = name or own, first or source.path
        if own != name:
            raise BuildError(
                source.fault(f"found packages {name} ({first}) and {own} ({source.path})")
            )
        (outside if external else inside).append(source)
    for package in (inside, outside):
        package.sort(key=lambda source: (source.is_test, source.path))
    return inside, outside


def within_reach(sources: Sequence[Source], pure: Set[str]) -> set[Source]:
    """A folder's test files, and each other that could change how they compile or what they do.

    The others are known to compile. One that shares no top-level name with the rest, and has no
    method, no initialiser and only `pure` imports, is dead code.
    """
    if any(source.facts.get("dot_import") for source in sources):
        return set(sources)
    in_tests = frozenset().union(*(source.declares for source in sources if source.is_test))
    declarers = defaultdict(list)
    for source in sources:
        for name in source.declares:
            declarers[name].append(source)
    fresh = [
        source
        for source in sources
        if source.is_test
        or source.facts.get("pervasive")
        or source.mentions & in_tests
        or any(each["text"] not in pure for each in source.imports)
    ]
    reached = set()
    while fresh:
        if (source := fresh.pop()) not in reached:
            reached.add(source)
            fresh += (each for name in source.mentions for each in declarers.pop(name, ()))
    return reached


def embedded(source: Source, pattern: Placed, files: Collection[str]) -> list[str]:
    """What a //go:embed pattern matches among the task's files, relative to the package."""
    glob = pattern["text"].removeprefix("all:")
    with_hidden = glob != pattern["text"]
    parts = glob.replace("[^", "[!").split("/")
    if {"", ".", ".."} & set(parts):
        raise BuildError(source.fault(f"pattern {glob}: invalid pattern syntax", pattern))
    folder = posixpath.join(posixpath.dirname(source.path), "")
    matches = []
    for name in sorted(path.removeprefix(folder) for path in files if path.startswith(folder)):
        steps = name.split("/")
        hidden = any(step.startswith((".", "_")) for step in steps[len(parts) :])
        matched = len(steps) >= len(parts) and all(map(fnmatchcase, steps, parts))
        if matched and (with_hidden or not hidden):
            matches.append(name)
    if not matches:
        raise BuildError(source.fault(f"pattern {glob}: no matching files found", pattern))
    return matches


def quoted(text: str) -> str:
    """A Go string literal."""
    return json.dumps(text, ensure_ascii=False).replace("\ufeff", r"\ufeff")
