"""How Go projects are laid out, as the `Workspace` protocol asks."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from assay_languages.limits import MAX_TASK_FILES
from assay_languages.workspace import (
    Files,
    Selection,
    Surroundings,
    folders_above,
    reachable,
    text_of,
)

IGNORED: tuple[str, ...] = ("/bin/", "*.test")
PACKAGE_FILE: str | None = None
ENVIRONMENT_FILE: str | None = None

_MANIFESTS = ("go.mod", "go.sum", "go.work", "go.work.sum")
_MODULE = re.compile(r'^[ \t]*+module[\s(]++["`]?([^\s"`()]++)', re.MULTILINE)
_USED_FOLDER = re.compile(r'^[ \t]*+(?:use[ \t(]++)?"?([^\s"()]++)', re.MULTILINE)
_REPLACING_FOLDER = re.compile(r'=>[ \t]*+"?(\.\.[^\s")]*+)')
# Any string may be an import path. Taking too many costs little, and parsing thousands of files
# would cost seconds.
_STRING = re.compile(r'["`]([\w.~/+-]{1,300}+)(?=["`])')
_DECLARED = re.compile(r"^(?:func (?:\([^()\n]*+\) )?|type |var |const )(\w++)", re.MULTILINE)


def root_among(folders: Sequence[PurePosixPath], around: Surroundings) -> PurePosixPath | None:
    module = next((folder for folder in folders if around.exists(folder / "go.mod")), None)
    if module is None:
        return None
    above = folders[folders.index(module) :]
    if (work := next((up for up in above if around.exists(up / "go.work")), None)) is not None:
        used = _USED_FOLDER.findall(text_of(around.read(work / "go.work")))
        if str(module.relative_to(work)) in map(posixpath.normpath, used):
            return work
    replacing = _REPLACING_FOLDER.findall(text_of(around.read(module / "go.mod")))
    steps = max((posixpath.normpath(path).split("/").count("..") for path in replacing), default=0)
    return above[min(steps, len(above) - 1)]


def lone_root(path: PurePosixPath, around: Surroundings) -> PurePosixPath:
    return path.parent


def holds_tests(path: str) -> bool:
    return path.endswith("_test.go")


def names_of(path: str) -> list[str]:
    stem = posixpath.basename(path).removesuffix(".go")
    if not holds_tests(path):
        return [stem]
    name = stem.removesuffix("_test")
    return [name, re.sub(r"_(internal|external|unit)$", "", name)]


def may_pair(source: str, test: str, files: Files) -> bool:
    return posixpath.dirname(source) == posixpath.dirname(test)


def used_by(test: str, sources: Iterable[str], files: Files) -> set[str]:
    words = set(re.findall(r"\w+", text_of(files[test])))
    return {
        path
        for path in sources
        if may_pair(path, test, files)
        and not words.isdisjoint(_DECLARED.findall(text_of(files[path])))
    }


def select(source: str, test: str, files: Files) -> Selection:
    own = {folders_above(source)[0], folders_above(test)[0]}
    packages: defaultdict[str, list[str]] = defaultdict(list)
    modules, manifests, data = {}, set(), []
    for path in files:
        name = path.rpartition("/")[2]
        folder = path.removesuffix(name)
        if "/testdata/" in f"/{path}" and folder not in own:
            data.append(path)
        if name == "go.mod" and (named := _MODULE.search(text_of(files[path]))):
            modules[named[1]] = folder
        if name in _MANIFESTS:
            manifests.add(path)
        elif not name.endswith(".go"):
            data.append(path)
        elif folder in own or not holds_tests(path):
            packages[folder].append(path)

    vendors = [f"{up}vendor/" for up in folders_above(source) if f"{up}vendor/modules.txt" in files]

    def imported_by(folder: str) -> Iterator[str]:
        for string in {each for path in packages[folder] for each in _strings_in(files[path])}:
            yield from (found for up in vendors if (found := f"{up}{string}/") in packages)
            for prefix in folders_above(f"{string}/"):
                if (module := modules.get(prefix[:-1])) is not None:
                    yield module + f"{string}/".removeprefix(prefix)

    used = reachable(own, imported_by)
    code = {path for folder in used for path in packages[folder]}
    # Other packages' data is for their own tests, unless it lies above, where it may be shared.
    others = {folder for folder, paths in packages.items() if paths} - {*folders_above(test), *used}
    vendored = {folder for folder in used if folder.startswith(tuple(vendors))}
    wanted = [
        path
        for path in data
        if _owner_of(path) not in others
        and not (path.startswith(tuple(vendors)) and vendored.isdisjoint(folders_above(path)))
    ]
    return Selection(code | manifests | {f"{vendor}modules.txt" for vendor in vendors}, wanted)


def _owner_of(path: str) -> str:
    """The package whose testdata holds a path, or the path itself."""
    before, testdata, _ = f"/{path}".partition("/testdata/")
    return f"{before}/"[1:] if testdata else path


@lru_cache(maxsize=MAX_TASK_FILES)
def _strings_in(content: bytes) -> frozenset[str]:
    return frozenset(_STRING.findall(text_of(content)))
