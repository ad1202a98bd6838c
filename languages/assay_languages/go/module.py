"""A task's files, read once and shared by every task that has the same ones."""

import copy
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from assay_languages.cache import digest
from assay_languages.go.kept import Archive, Kept, Reading
from assay_languages.go.layout import Layout
from assay_languages.go.libraries import Catalogue, Libraries
from assay_languages.go.sources import Source
from assay_languages.go.workers import Worker
from assay_languages.sandbox.folders import remove, write_files


class Module:
    def __init__(
        self,
        files: Mapping[str, bytes],
        layout: Layout,
        libraries: Libraries,
        kept: Kept,
        folder: Path,
        *,
        cgo: bool,
    ) -> None:
        # `go test -cover` puts a line before a source, and then its byte-order mark is an error.
        self.files = {
            path: text.removeprefix(BOM_UTF8) if path.endswith(".go") else text
            for path, text in files.items()
        }
        self.layout = layout
        self.libraries = libraries
        self.kept = kept
        self.held: set[Reading | Archive] = set()
        self.folder = folder
        self.cgo = cgo
        self.sources: defaultdict[str, list[Source]] = defaultdict(list)
        """By import path, with tests last. Those of the task's other modules are here too."""
        self.solution: Source | None = None
        self.users = 0
        self.package_of = layout.package_of
        self._digests: dict[str, str] = {}

    async def read(self, worker: Worker, *, outline: bool) -> None:
        write_files(self.folder, self.files)
        paths = [
            path
            for path in sorted(self.files, key=lambda path: (path.endswith("_test.go"), path))
            if path.endswith(".go") and self._builds(path)
        ]
        keys = {path: f"{self.digest_of(path)} {outline} {self.cgo}" for path in paths}
        readings = {path: self.kept.readings.get(key) for path, key in keys.items()}
        unread = [self.folder / path for path in paths if not readings[path]]
        described = iter(await worker.inspect(unread, outline=outline, cgo=self.cgo))
        for path in paths:
            reading = self.kept.readings[keys[path]] = readings[path] or Reading(next(described))
            self.held.add(reading)
            self.sources[self.package_of(path)].append(Source(path, self.folder, reading.facts))

    def close(self) -> None:
        self.held.clear()
        remove(self.folder)

    def digest_of(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = digest(path, self.files[path])
        return self._digests[path]

    def with_solution(self, solution: Source) -> "Module":
        """A view for one build."""
        view = copy.copy(self)
        package = self.package_of(solution.path)
        view.solution = solution
        view.sources = self.sources.copy()
        view.sources[package] = [*self.sources.get(package, ()), solution]
        return view

    def plain_sources(self, package: str) -> list[Source]:
        return [each for each in self.sources.get(package, ()) if each.facts and not each.is_test]

    def language_of(self, path: str) -> str:
        root = self.layout.root_of(path)
        return (root is not None and self.layout.roots[root].language) or self.libraries.language

    def catalogue_of(self, package: str, standard: Catalogue) -> Catalogue | None:
        """Where a package comes from, unless it is the module's own or unknown."""
        if package in standard.names:
            return standard
        if package not in self.sources and package in self.libraries.catalogue.names:
            return self.libraries.catalogue
        return None

    def reach(self, packages: Iterable[str]) -> set[str]:
        """These, and what the task's own among them import, directly or not."""
        reached, fresh = set(), [*packages]
        while fresh:
            if (package := fresh.pop()) not in reached:
                reached.add(package)
                fresh += (i["text"] for each in self.plain_sources(package) for i in each.imports)
        return reached

    def completed_manifests(self) -> dict[str, bytes]:
        """The go command wants the requirements and checksums that a task may leave out."""
        layout, root = self.layout, self.layout.root
        if layout.vendored:
            return {}
        go_mod, go_sum = self.libraries.completed(layout.roots[root].name)
        if layout.stands_alone:
            return {f"{root}go.mod": go_mod, f"{root}go.sum": go_sum}
        return {f"{root}go.sum": layout.go_sum() + b"\n" + go_sum}

    def _builds(self, path: str) -> bool:
        root = self.layout.root_of(path)
        return root == self.layout.root or (root is not None and not path.endswith("_test.go"))
