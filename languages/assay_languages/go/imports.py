"""Follows imports through a module, and refuses those that the go command would."""

from collections.abc import Iterator

from assay_languages.go.libraries import Catalogue
from assay_languages.go.module import Module
from assay_languages.go.sharing import PURE
from assay_languages.go.sources import (
    BuildError,
    Package,
    Placed,
    Source,
    split_folder,
    within_reach,
)


class Graph:
    """The module's packages that a build needs. Each comes after those that it imports."""

    def __init__(self, module: Module, standard: Catalogue) -> None:
        self.fixed: list[Package] = []
        self.varying: list[Package] = []
        """Those that hold tests or a solution, or import one that does."""
        self._module = module
        self._standard = standard
        self._tested: dict[str, Package] = {}
        self._varies: dict[str, bool] = {}

    def add_package(self, path: str) -> None:
        split_folder(self._module.sources[path])
        self._visit(self._load(path))

    def add_tests(self, answer: Source) -> list[Package]:
        """Returns the answer's package with its tests, and its external tests, if each exists."""
        path = self._module.package_of(answer.path)
        sources = self._module.sources.get(path, [])
        inside, outside = split_folder(sources if answer in sources else [*sources, answer])
        imported = {each["text"] for source in outside for each in source.imports}
        # Another of the module's packages might use any part of this one. And beside a solution,
        # the other files are not known to compile.
        needs_all = self._module.solution or imported & (self._module.sources.keys() - {path})
        if inside and not needs_all:
            needed = within_reach(inside + outside, PURE)
            inside = [source for source in inside if source in needed] or inside
        for name, members in ((path, inside), (f"{path}_test", outside)):
            if members:
                self._tested[name] = Package(name, members)
        for package in self._tested.values():
            self._visit(package)
        return list(self._tested.values())

    def _visit(self, start: Package) -> None:
        """Depth first, without recursion: a chain of packages may be thousands long."""
        trail = {start.path: (start, self._own_imports(start))}
        while trail:
            package, imports = next(reversed(trail.values()))
            for source, place in imports:
                if (path := place["text"]) in trail:
                    cycle = " imports ".join([*trail, path])
                    raise BuildError(source.fault(f"import cycle not allowed: {cycle}", place))
                if path not in self._varies:
                    imported = self._tested.get(path) or self._load(path)
                    trail[path] = (imported, self._own_imports(imported))
                    break
            else:
                trail.popitem()
                uses = (place["text"] for _, place in self._own_imports(package))
                answered = package.path in self._tested or self._module.solution in package.sources
                varies = answered or any(map(self._varies.get, uses))
                self._varies[package.path] = varies
                (self.varying if varies else self.fixed).append(package)

    def _load(self, path: str) -> Package:
        plain = [source for source in self._module.sources.get(path, ()) if not source.is_test]
        return Package(path, split_folder(plain)[0])

    def _own_imports(self, package: Package) -> Iterator[tuple[Source, Placed]]:
        for source in package.sources:
            importer = self._module.package_of(source.path)
            for place in source.imports:
                if refusal := self._refusal(place["text"], importer):
                    raise BuildError(source.fault(refusal, place))
                if not self._module.catalogue_of(place["text"], self._standard):
                    yield source, place

    def _refusal(self, path: str, importer: str) -> str | None:
        is_standard = path in self._standard.names
        is_tested = path == importer and path in self._tested
        if not is_tested and not self._module.catalogue_of(path, self._standard):
            if not (sources := self._load(path).sources):
                return _missing(path)
            if sources[0].package == "main":
                return f'import "{path}" is a program, not an importable package'
        parent, internal, _ = f"/{path}/".rpartition("/internal/")
        if internal and (is_standard or not f"/{importer}/".startswith(f"{parent}/")):
            return f"use of internal package {path} not allowed"
        return None


def _missing(path: str) -> str:
    if path.startswith("."):
        return f'"{path}" is relative, but relative import paths are not supported in module mode'
    if "." in path.partition("/")[0]:
        return f"no required module provides package {path}"
    return f"package {path} is not in std"
