"""A task's files, read once and shared by every task that has the same ones."""

import copy
import posixpath
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from assay_languages.go.libraries import Catalogue, Libraries
from assay_languages.go.sources import Source
from assay_languages.go.workers import Worker
from assay_languages.sandbox.folders import write_files


def module_root(files: Mapping[str, bytes], path: str) -> str:
    """The folder of the go.mod that governs `path`, with a final slash; empty for the top."""
    folders = (f"{folder}/" for folder in PurePosixPath(path).parents)
    return next((folder for folder in folders if f"{folder}go.mod" in files), "")


class Module:
    def __init__(
        self, files: Mapping[str, bytes], root: str, name: str, libraries: Libraries, folder: Path
    ) -> None:
        self.files = files
        self.libraries = libraries
        self.folder = folder
        self.sources: defaultdict[str, list[Source]] = defaultdict(list)
        """By import path, with tests last."""
        self.solution: Source | None = None
        self.users = 0
        self._root = root
        self._name = name

    async def read(self, worker: Worker, *, outline: bool) -> None:
        write_files(self.folder, self.files)
        paths = [
            path
            for path in sorted(self.files, key=lambda path: (path.endswith("_test.go"), path))
            if path.endswith(".go") and module_root(self.files, path) == self._root
        ]
        described = await worker.inspect([self.folder / path for path in paths], outline=outline)
        for path, facts in zip(paths, described, strict=True):
            self.sources[self.package_of(path)].append(Source(path, self.folder, facts))

    def with_solution(self, solution: Source) -> "Module":
        """A view for one build."""
        view = copy.copy(self)
        package = self.package_of(solution.path)
        view.solution = solution
        view.sources = self.sources.copy()
        view.sources[package] = [*self.sources.get(package, ()), solution]
        return view

    def package_of(self, path: str) -> str:
        return f"{self._name}/{posixpath.dirname(path.removeprefix(self._root))}".rstrip("/")

    def catalogue_of(self, package: str, standard: Catalogue) -> Catalogue | None:
        """Where a package comes from, unless it is the module's own or unknown."""
        if package in standard.names:
            return standard
        if package not in self.sources and package in self.libraries.catalogue.names:
            return self.libraries.catalogue
        return None
