"""Finds the tests of a source file, and the source of a test file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache

from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.registry import LANGUAGES
from assay_languages.workspace import TEST_FOLDERS, Files

_SHOWN = 5
_LAYOUT_FOLDERS = frozenset({"src", "lib", "main", "java", "unit", *TEST_FOLDERS})


class UnpairedError(InputError):
    """Convention gives a file several partners, or gives a test file none."""

    def __init__(self, message: str, partners: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.partners = partners


class Pairing:
    def __init__(self, language: Language, files: Files) -> None:
        self._language_name = language.NAME
        self._workspace = language.WORKSPACE
        self._files = files
        self._tests: list[str] = []
        self._sources: list[str] = []
        self._called: defaultdict[str, list[str]] = defaultdict(list)
        self._place_of = cache(lambda path: set(path.split("/")[:-1]) - _LAYOUT_FOLDERS)
        for path in (path for path in files if path.endswith(language.SUFFIX)):
            holds_tests, names = _told_by_path(self._language_name, path)
            if holds_tests:
                self._tests.append(path)
            # Helpers lie among the tests, often under the names of what they help to test.
            elif "/tests/" not in f"/{path}" and "/src/test/" not in f"/{path}":
                self._sources.append(path)
                for name in names:
                    self._called[name].append(path)

    def source_of(self, test: str) -> str:
        found = self._namesakes(test) or self._workspace.used_by(test, self._sources, self._files)
        if not found:
            raise UnpairedError(f"{test} is named after no source file, and uses none")
        return _only(found, f"{test} could be testing")

    def test_of(self, source: str) -> str | None:
        workspace, files = self._workspace, self._files
        names = set(self._names_of(source))
        alike = (test for test in self._tests if names.intersection(self._names_of(test)))
        named = [test for test in alike if source in self._namesakes(test)]
        found = _best(named, lambda test: self._likeness(source, test)) or [
            test
            for test in self._tests
            # A test that is named after another file uses this one only in passing.
            if workspace.may_pair(source, test, files)
            and workspace.used_by(test, [source], files)
            and not self._namesakes(test)
        ]
        return _only(found, f"the tests of {source} could be in") if found else None

    def _names_of(self, path: str) -> list[str]:
        return _told_by_path(self._language_name, path)[1]

    def _namesakes(self, test: str) -> list[str]:
        """The likeliest of the source files that a test file is named after."""
        workspace, files = self._workspace, self._files
        alike = {path for name in self._names_of(test) for path in self._called.get(name, ())}
        found = [source for source in alike if workspace.may_pair(source, test, files)]
        if len(found) < 2:
            return found
        used = workspace.used_by(test, found, files)
        return _best(used or found, lambda source: self._likeness(source, test))

    def _likeness(self, source: str, test: str) -> tuple[int, ...]:
        """Higher for folders that mirror each other, and then for the likeliest names."""
        ours, theirs = self._place_of(source), self._place_of(test)
        same_name = self._names_of(source)[0] == self._names_of(test)[0]
        return len(ours & theirs), -len(ours ^ theirs), same_name


@lru_cache(maxsize=1 << 15)
def _told_by_path(language_name: str, path: str) -> tuple[bool, list[str]]:
    workspace = LANGUAGES[language_name].WORKSPACE
    return workspace.holds_tests(path), workspace.names_of(path)


def _best(paths: Collection[str], merit: Callable[[str], tuple[int, ...]]) -> list[str]:
    most = max(map(merit, paths), default=())
    return [path for path in paths if merit(path) == most]


def _only(paths: Collection[str], lead: str) -> str:
    first, *others = ordered = sorted(paths)
    if not others:
        return first
    more = [f"and {len(ordered) - _SHOWN} more"] if len(ordered) > _SHOWN else []
    raise UnpairedError("\n  ".join([f"{lead} any of:", *ordered[:_SHOWN], *more]), ordered)
