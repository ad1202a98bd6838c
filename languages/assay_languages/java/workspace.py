"""How Java projects are laid out, as the `Workspace` protocol asks."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from assay_languages.workspace import (
    Files,
    Selection,
    Surroundings,
    folders_above,
    reachable,
    text_of,
)

# A package or a folder of resources may be called target too.
IGNORED: tuple[str, ...] = ("target/", "!**/src/**/target/", "/build/", "/out/", ".gradle/")
PACKAGE_FILE: str | None = None
ENVIRONMENT_FILE: str | None = None

_POM = "pom.xml"
_NOT_CLASSES = ("module-info", "package-info")
_TEST_NAME = re.compile(r"(.+?)(?:Tests?|TestCase)|Test([A-Z_].*)")
_PACKAGE = re.compile(r"^[ \t]*+package\s++([\w.]++)\s*+;", re.MULTILINE)
# Patterns and not a parser, since a pom.xml that is being typed must still mark its project.
_MODULE = re.compile(r"<module>([^<]*+)</module>")
_ARTIFACT = re.compile(r"<artifactId>([^<]*+)</artifactId>")
_NOT_ITS_OWN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(parent|dependencyManagement)>.*?(?:</\1>|\Z)", re.DOTALL
)
_NESTED = re.compile(r"<(dependencies|build|profiles|reporting)>.*?(?:</\1>|\Z)", re.DOTALL)


def root_among(folders: Sequence[PurePosixPath], around: Surroundings) -> PurePosixPath | None:
    root = None
    for folder in folders:
        if around.exists(folder / _POM) and (root is None or _builds(folder, root, around)):
            root = folder
    return root


def _builds(outer: PurePosixPath, inner: PurePosixPath, around: Surroundings) -> bool:
    """Whether the outer pom.xml has the inner one as a module, or is its parent."""
    text = text_of(around.read(outer / _POM))
    listed = (name.strip().removesuffix(_POM) for name in _MODULE.findall(text))
    if str(inner.relative_to(outer)) in map(posixpath.normpath, listed):
        return True
    parent = text_of(around.read(inner / _POM)).partition("<parent>")[2].partition("</parent>")[0]
    return _artifact_of(text) in _artifacts_in(parent)


def lone_root(path: PurePosixPath, around: Surroundings) -> PurePosixPath:
    for folder in path.parents:
        if folder.parts[-3:] in (("src", "main", "java"), ("src", "test", "java")):
            return folder.parents[2]
    package = _package_in(around.read(path))
    depth = package.count(".") + 1
    return path.parents[depth] if ".".join(path.parent.parts[-depth:]) == package else path.parent


def holds_tests(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(_class_of(path))) and "/src/main/" not in f"/{path}"


def names_of(path: str) -> list[str]:
    stem = _class_of(path)
    if stem in _NOT_CLASSES:
        return []
    test = _TEST_NAME.fullmatch(stem) if holds_tests(path) else None
    return [(test[1] or test[2]).strip("_") if test else stem]


def may_pair(source: str, test: str, files: Files) -> bool:
    package, stem = _package_in(files[source]), _class_of(source)
    text = text_of(files[test])
    imported = f"{package}.{stem}" in text or f"{package}.*" in text
    return package == _package_in(files[test]) or (bool(package) and imported)


def used_by(test: str, sources: Iterable[str], files: Files) -> set[str]:
    words = _words_in(files[test])
    if words.isdisjoint(("junit", "extends")):  # A helper, such as TestData.
        return set()
    return {path for path in sources if _class_of(path) in words and may_pair(path, test, files)}


def select(source: str, test: str, files: Files) -> Selection:
    if not any(up + _POM in files for up in folders_above(source)):
        return _select_lone(source, test, files)
    modules: defaultdict[str, list[str]] = defaultdict(list)
    for path in files:
        modules[_module_of(path, files)].append(path)
    poms = {up: text_of(files[up + _POM]) for up in modules if up + _POM in files}
    by_artifact = {_artifact_of(text): module for module, text in poms.items()}

    def needed_by(module: str) -> list[str]:
        # Dependencies are inherited, and so may be named by any pom.xml above.
        texts = (_NOT_ITS_OWN.sub("", poms.get(up, "")) for up in folders_above(module))
        names = {name for text in texts for name in _artifacts_in(text)}
        if any("${" in name for name in names):
            return list(poms)
        return [by_artifact[name] for name in names if name in by_artifact]

    own = {_module_of(source, files), _module_of(test, files)}
    used = reachable(own, needed_by)
    shares_tests = any(
        mark in poms.get(module, "") for module in used for mark in ("test-jar", ">tests<")
    )
    wanted = [
        path
        for module in {*used, *folders_above(source)} & modules.keys()
        for path in modules[module]
        if module in own or shares_tests or not path.startswith(f"{module}src/test/")
    ]
    code = {path for path in wanted if path.endswith(".java") and "/resources/" not in path}
    return Selection(code | {module + _POM for module in poms}, wanted)


def _select_lone(source: str, test: str, files: Files) -> Selection:
    """Files that merely share a folder need not compile together."""
    by_class = defaultdict(list)
    for path in files:
        by_class[_class_of(path)].append(path)
    needed = reachable(
        (path for path in (source, test) if path in files),
        lambda path: (used for word in _words_in(files[path]) for used in by_class.get(word, ())),
    )
    return Selection(needed, by_class[""])


def _module_of(path: str, files: Files) -> str:
    """A pom.xml among resources is only data."""
    folders = (up for up in folders_above(path) if up + _POM in files)
    return next((up for up in folders if "/resources/" not in up), "")


def _class_of(path: str) -> str:
    return path.rpartition("/")[2][:-5] if path.endswith(".java") else ""


def _artifacts_in(text: str) -> list[str]:
    return [name.strip() for name in _ARTIFACT.findall(text)]


def _artifact_of(pom: str) -> str:
    return next(iter(_artifacts_in(_NESTED.sub("", _NOT_ITS_OWN.sub("", pom)))), "")


def _package_in(content: bytes) -> str:
    return found[1] if (found := _PACKAGE.search(text_of(content))) else ""


@lru_cache(maxsize=256)
def _words_in(content: bytes) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text_of(content)))
