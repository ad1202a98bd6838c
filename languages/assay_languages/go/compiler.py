"""Compiles an answer and the packages that it needs, as `go test -vet=off` would."""

import json
import posixpath
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from assay_languages.cache import digest
from assay_languages.go import idle, sharing
from assay_languages.go.imports import Graph
from assay_languages.go.kept import Archive
from assay_languages.go.libraries import Catalogue
from assay_languages.go.module import Module
from assay_languages.go.sources import TEST_KINDS, BuildError, Package, Source, embedded
from assay_languages.go.workers import Worker
from assay_languages.sandbox import folders
from assay_proto.v1.result_pb2 import Diagnostic

FLAGS = ("-complete", "-nolocalimports", "-pack", "-dwarf=false", "-c=1")
WORKER_PACKAGE = "internal/testlog"
CALLS_PACKAGE = "internal/assaycalls"

# The linker refuses these too, but not for a variable that has a value of its own.
_LINK_TO_WORKER = re.compile(
    rf"go:linkname.*\s(({WORKER_PACKAGE}|{CALLS_PACKAGE})\.|testing\.assay)"
)
_LOCATED = re.compile(r"(.+?\.go):(\d{1,9})(?::(\d{1,9}))?: (.*)", re.DOTALL)

_Embeds = Mapping[str, Sequence[str]]
"""The files that each //go:embed pattern matches."""


@dataclass(frozen=True)
class Setting:
    """What all of a task's builds have in common."""

    module: Module
    standard: Catalogue
    test_path: str
    folder: Path
    stand_ins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The files that are compiled in place of the task's source: it with probes, and their hook."""

    @property
    def top(self) -> str:
        """The task's folder in stack traces. Relative to the tests, it is right in any sandbox."""
        return "/".join([".."] * self.test_path.count("/")) or "."


@dataclass(frozen=True)
class Unit:
    """A compiled answer."""

    answer: Source
    paths: Mapping[str, str]
    """For each package under test, the import path that it was compiled under."""
    suites: Mapping[Source, str]
    """The files whose tests run, each with one of `paths`."""
    main_package: str | None
    """The one that has TestMain."""
    archives: Mapping[str, str]
    """Everything that it needs linked."""
    godebug: str
    kin: frozenset[str] | None
    """It may share a binary with units of equal kin. None means that it is linked alone."""
    sees_files: bool
    """Whether anything that it imports can look at the working folder."""

    @property
    def tests(self) -> list[str]:
        return [
            e["name"] for kind in TEST_KINDS for each in self.suites for e in each.entries(kind)
        ]


class Compiler:
    """One build, whose files go in `folder`."""

    def __init__(self, setting: Setting, worker: Worker, folder: Path) -> None:
        self._setting = setting
        self._worker = worker
        self._folder = folder
        self._archives: dict[str, str] = {}
        self._renamed: dict[str, str] = {}
        self._idle: dict[Source, frozenset[str]] = {}
        self._prefix = f"{folder.name}.assay/"

    async def check(self, package: str) -> Mapping[str, str]:
        """Compiles one of the task's own packages, or raises BuildError. Gives what it imports."""
        graph = Graph(self._setting.module, self._setting.standard)
        graph.add_package(package)
        for each in graph.fixed:
            if each.sources:
                await self._compile(each)
        return self._archives

    async def build(self, *suites: Source) -> Unit:
        """The files whose tests are to run are in one folder."""
        setting = self._setting
        answer = setting.module.solution or suites[0]
        graph = Graph(setting.module, setting.standard)
        tested = graph.add_tests(suites[0])
        refuse_links_to_worker(answer)
        sources = [source for each in (*graph.fixed, *graph.varying) for source in each.sources]
        own = {each.path for each in (*graph.fixed, *graph.varying)}
        shareable = (
            "main" not in own
            and all(sharing.keeps_to_itself(source, own) for source in sources)
            and not sharing.may_show_import_path(sources)
        )
        if shareable or own & setting.standard.names:
            self._renamed = {each.path: self._prefix + each.path for each in graph.varying}
        beside = [source for each in tested for source in each.sources]
        for source in beside:
            if source.is_test and source not in suites:
                self._idle[source] = idle.idle_tests(source, beside)
        common = {str(await self._compile(package)) for package in graph.fixed}
        for package in graph.varying:
            archive = await self._compile(package)
            shareable = shareable and sharing.is_inert(archive)

        # A library's initialisers run for all that share a binary, so all must have chosen it.
        imported = {each["text"] for source in sources for each in source.imports}
        libraries = imported - own - setting.standard.names
        for library in libraries:
            common.add(self._archives[library.replace("testify/require", "testify/assert")])
        paths = {each.path: self._renamed.get(each.path, each.path) for each in tested}
        home = {source: paths[each.path] for each in tested for source in each.sources}
        mains = [source for source in home if source.entries("Main")]
        if len(mains) > 1:
            raise BuildError(answer.fault("multiple definitions of TestMain"))
        godebug = ",".join(filter(None, [setting.module.libraries.godebug, *_debug_lines(home)]))
        return Unit(
            answer=answer,
            paths=paths,
            suites={each: home[each] for each in suites if each in home},
            main_package=home[mains[0]] if mains else None,
            archives=self._archives,
            godebug=godebug,
            kin=frozenset({godebug, *common}) if shareable else None,
            sees_files=not shareable or bool(libraries),
        )

    async def _import_all(self, package: Package) -> list[str]:
        """Notes the archives that a package needs, and returns its direct imports."""
        setting = self._setting
        imports = {each["text"] for source in package.sources for each in source.imports}
        if any(source.path in setting.stand_ins for source in package.sources):
            imports.add(WORKER_PACKAGE)
        imports.update(path for source in package.sources for path in source.hooks)
        imports.discard("unsafe")
        for path in imports:
            if catalogue := setting.module.catalogue_of(path, setting.standard):
                self._archives |= await catalogue.archives(path)
        return sorted(imports)

    async def _compile(self, package: Package) -> Path:
        """What no answer has a part in is compiled once, for every task with the same files."""
        module = self._setting.module
        lines, imported = [], []
        for path in await self._import_all(package):
            actual = path if path in self._setting.standard.names else self._renamed.get(path, path)
            lines += [f"importmap {path}={actual}"] * (actual != path)
            lines += [f"packagefile {actual}={self._archives[actual]}"]
            imported.append(self._archives[actual])
        embeds = {
            pattern["text"]: embedded(source, pattern, module.files)
            for source in package.sources
            for pattern in source.facts.get("embeds", ())
        }
        archive = self._folder / f"{secrets.token_hex(8)}.a"
        places = (*imported, *(source.on_disk for source in package.sources))
        if package.path in self._renamed or any(p.startswith(f"{self._folder}/") for p in places):
            await self._call_compiler(package, lines, embeds, archive)
        else:
            key = self._key(package, lines, embeds)
            if not (kept := module.kept.archives.get(key)):
                await self._call_compiler(package, lines, embeds, archive)
                made = Archive(archive.replace(module.kept.folder / archive.name))
                kept = module.kept.archives.setdefault(key, made)
            module.held.add(kept)
            archive = kept.path
        self._archives[self._renamed.get(package.path, package.path)] = str(archive)
        return archive

    def _key(self, package: Package, imports: Sequence[str], embeds: _Embeds) -> str:
        module, first = self._setting.module, package.sources[0].path
        parts = [package.path, module.language_of(first), self._setting.top, *imports]
        for source in package.sources:
            parts += self._setting.stand_ins.get(source.path) or [module.digest_of(source.path)]
            parts += sorted(self._idle.get(source, ()))
        folder = posixpath.dirname(first)
        paths = (posixpath.join(folder, name) for names in embeds.values() for name in names)
        return digest(*parts, *map(module.digest_of, paths))

    async def _call_compiler(
        self, package: Package, imports: Sequence[str], embeds: _Embeds, archive: Path
    ) -> None:
        setting, config = self._setting, archive.with_suffix(".cfg")
        config.write_text("\n".join(imports), encoding="utf-8")
        roots = (setting.module.folder, setting.folder, self._folder)
        name = self._renamed.get(package.path, package.path)
        language = setting.module.language_of(package.sources[0].path)
        complaint = await self._worker.call(
            "compile",
            *("-o", archive, "-p", name, f"-lang={language}", *FLAGS),
            *("-trimpath", ";".join(f"{root}=>{setting.top}" for root in roots)),
            *("-importcfg", config),
            *self._embed_flags(package, embeds, archive.with_suffix(".json")),
            *(file for source in package.sources for file in self._files_for(source)),
        )
        if complaint is not None:
            for noise in (*(f"{root}/" for root in roots), self._prefix):
                complaint = complaint.replace(noise, "")
            raise BuildError(*diagnostics(complaint, setting.top))

    def _files_for(self, source: Source) -> Sequence[str]:
        if names := self._idle.get(source):
            text = idle.without(self._setting.module.files[source.path], names)
            folders.write_files(self._folder, {source.path: text})
            return [f"{self._folder}/{source.path}"]
        return self._setting.stand_ins.get(source.path, [source.on_disk])

    def _embed_flags(self, package: Package, embeds: _Embeds, config: Path) -> list[str | Path]:
        if not embeds:
            return []
        folder = self._setting.module.folder / posixpath.dirname(package.sources[0].path)
        files = {name: str(folder / name) for names in embeds.values() for name in names}
        config.write_text(json.dumps({"Patterns": embeds, "Files": files}), encoding="utf-8")
        return ["-embedcfg", config]


def refuse_links_to_worker(answer: Source) -> None:
    for directive in answer.facts.get("directives", ()):
        if _LINK_TO_WORKER.match(directive["text"]):
            raise BuildError(answer.fault("go:linkname may not name the test runner", directive))


def diagnostics(complaint: str, top: str) -> list[Diagnostic]:
    found = []
    for message in re.split(r"\n(?!\t)", complaint.strip())[:20]:
        if located := _LOCATED.fullmatch(message):
            path, line, column, text = located.groups("0")
            path = path.removeprefix(f"{top}/")
            found.append(
                Diagnostic(path=path, line=int(line), column=int(column), message=text[:2000])
            )
        else:
            found.append(Diagnostic(message=message[:2000]))
    return found


def _debug_lines(sources: Mapping[Source, str]) -> list[str]:
    """The //go:debug settings of a test binary, which come before the package line."""
    return [
        directive["text"].removeprefix("go:debug ").strip()
        for source in sources
        for directive in source.facts.get("directives", ())
        if directive["text"].startswith("go:debug ") and directive["line"] < source.facts["line"]
    ]
