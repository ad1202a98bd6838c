"""How Python projects are laid out, as the `Workspace` protocol asks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from assay_languages.limits import MAX_TASK_FILES
from assay_languages.workspace import (
    TEST_FOLDERS,
    Files,
    Selection,
    Surroundings,
    folders_above,
    reachable,
    text_of,
)

_INIT = "__init__.py"
# setuptools-scm and hatch-vcs write _version.py, without which a package cannot be imported.
IGNORED: tuple[str, ...] = ("/build/", "/dist/", "/htmlcov/", "/.coverage", "!_version.py")
PACKAGE_FILE: str | None = _INIT
ENVIRONMENT_FILE: str | None = "pyvenv.cfg"

_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_HINTS = (
    *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    *("tox.ini", "requirements.txt", "Pipfile"),
)
_TEST_NAME = re.compile(r"test_(.+)|(.+)_tests?|tests?")
# A pattern and not a parser, since a large project has thousands of files to look through.
_IMPORT = re.compile(
    r"^[ \t]*+(?:from[ \t]++([\w.]++)[ \t]++)?import\b[ \t]*+(\([^()]*+\)|(?:\\\r?\n|[^\n;#])*+)",
    re.MULTILINE,
)


def root_among(folders: Sequence[PurePosixPath], around: Surroundings) -> PurePosixPath | None:
    # A package may have a module called setup, and tests may have requirements of their own.
    outer = [
        folder
        for folder in folders
        if not around.exists(folder / _INIT) or around.exists(folder / _MANIFESTS[0])
    ]
    for markers, places in (
        (_MANIFESTS, outer),
        (_HINTS, [folder for folder in outer if folder.name not in TEST_FOLDERS]),
    ):
        for folder in places:
            if any(around.exists(folder / marker) for marker in markers):
                return folder
    return None


def lone_root(path: PurePosixPath, around: Surroundings) -> PurePosixPath:
    root = next((up for up in path.parents if not around.exists(up / _INIT)), path.parents[-1])
    beside_tests = any(around.exists(root.parent / name) for name in TEST_FOLDERS)
    return root.parent if root.name in ("src", *TEST_FOLDERS) and beside_tests else root


def holds_tests(path: str) -> bool:
    return path.endswith(".py") and bool(_TEST_NAME.fullmatch(path.rpartition("/")[2][:-3]))


def names_of(path: str) -> list[str]:
    folder, _, stem = path.removesuffix(".py").rpartition("/")
    if test := _TEST_NAME.fullmatch(stem):
        return [name.strip("_")] if (name := test[1] or test[2]) else []
    own, package = stem.strip("_"), folder.rpartition("/")[2].strip("_")
    return [package, own] if stem == "__init__" else [own, f"{package}_{own}"]


def may_pair(source: str, test: str, files: Files) -> bool:
    return True


def used_by(test: str, sources: Iterable[str], files: Files) -> set[str]:
    used = {_origin(module, name, test, files) for module, name in _imports_in(files[test])}
    return {path for path in sources if path in used and not path.endswith("conftest.py")}


def select(source: str, test: str, files: Files) -> Selection:
    def loaded_by(path: str) -> Iterator[str]:
        yield from (up + _INIT for up in folders_above(path) if up + _INIT in files)
        for module, name in _imports_in(files[path]):
            for dotted in (module, _joined(module, name)):
                if found := _file_of(dotted, path, files):
                    yield found

    above = {*folders_above(source), *folders_above(test)}
    code = {source, test, *(f"{folder}conftest.py" for folder in above)}
    settings = {folder + name for folder in above for name in (*_MANIFESTS, *_HINTS)}
    needed = reachable((path for path in code if path in files), loaded_by)
    return Selection(needed | {path for path in settings if path in files}, files)


def _origin(module: str, name: str, importer: str, files: Files) -> str | None:
    """The file that defines an imported name, through any packages that only pass it on."""
    seen = set()
    while not (submodule := _file_of(_joined(module, name), importer, files)):
        path = _file_of(module, importer, files)
        if not path or not path.endswith(_INIT) or path in seen:
            return path
        seen.add(path)
        passed_on = (each for each, imported in _imports_in(files[path]) if imported == name)
        if not (module := next(passed_on, "")):
            return path
        importer = path
    return submodule


def _joined(module: str, name: str) -> str:
    return f"{module}.{name}" if name and not module.endswith(".") else module + name


def _file_of(module: str, importer: str, files: Files) -> str | None:
    relative = module.lstrip(".")
    above = folders_above(importer)
    if level := len(module) - len(relative):
        roots = above[level - 1 : level]
    else:
        roots = ["", "src/", "lib/", *(up for up in above if up + _INIT not in files)]
    stem = relative.replace(".", "/")
    endings = (f"{stem}/{_INIT}", f"{stem}.py") if stem else (_INIT,)
    return next((root + end for root in roots for end in endings if root + end in files), None)


@lru_cache(maxsize=MAX_TASK_FILES)
def _imports_in(content: bytes) -> list[tuple[str, str]]:
    """Each is a module, and the name that is taken from it, if any."""
    imports = []
    for origin, listed in _IMPORT.findall(text_of(content)):
        for item in re.sub(r"#.*|[()\\]", " ", listed).split(","):
            for name in item.split()[:1]:
                imports.append((origin, name) if origin else (name, ""))
    return imports
