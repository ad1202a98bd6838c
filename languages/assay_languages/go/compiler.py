"""Compiles an answer and the packages that it needs, as `go test -vet=off` would."""

import json
import posixpath
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from assay_languages.go import sharing
from assay_languages.go.imports import Graph
from assay_languages.go.libraries import Catalogue
from assay_languages.go.module import Module
from assay_languages.go.sources import TEST_KINDS, BuildError, Package, Source, embedded
from assay_languages.go.workers import Worker
from assay_proto.v1.result_pb2 import Diagnostic

FLAGS = ("-complete", "-nolocalimports", "-pack", "-dwarf=false", "-c=1")
WORKER_PACKAGE = "internal/testlog"
CALLS_PACKAGE = "internal/assaycalls"

# The linker refuses these too, but not for a variable that has a value of its own.
_LINK_TO_WORKER = re.compile(
    rf"go:linkname.*\s(({WORKER_PACKAGE}|{CALLS_PACKAGE})\.|testing\.assay)"
)
_LOCATED = re.compile(r"(.+?\.go):(\d{1,9})(?::(\d{1,9}))?: (.*)", re.DOTALL)


@dataclass(frozen=True)
class Setting:
    """What all of a task's builds have in common."""

    module: Module
    standard: Catalogue
    test_path: str
    folder: Path
    stand_ins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The files that are compiled in place of the task's source: it with probes, and their hook."""
    archives: dict[str, str] = field(default_factory=dict)
    """The task's packages that no answer can change, once compiled."""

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
        self._prefix = f"{folder.name}.assay/"

    async def check(self, package: str) -> Mapping[str, str]:
        """Compiles one of the task's own packages, or raises BuildError. Gives what it imports."""
        graph = Graph(self._setting.module, self._setting.standard)
        graph.add_package(package)
        for each in graph.fixed:
            if each.sources:
                await self._compile(each, self._folder)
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
        shareable = "main" not in own and all(
            sharing.keeps_to_itself(source, own) for source in sources
        )
        if shareable or own & setting.standard.names:
            self._renamed = {each.path: self._prefix + each.path for each in graph.varying}
        common = set()
        for package in graph.fixed:
            if package.path not in setting.archives:
                compiled = await self._compile(package, setting.folder)
                setting.archives.setdefault(package.path, str(compiled))
            await self._import_all(package)
            self._archives[package.path] = setting.archives[package.path]
            common.add(setting.archives[package.path])
        for package in graph.varying:
            archive = await self._compile(package, self._folder)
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

    async def _compile(self, package: Package, destination: Path) -> Path:
        setting = self._setting
        lines = []
        for path in await self._import_all(package):
            actual = path if path in setting.standard.names else self._renamed.get(path, path)
            lines += [f"importmap {path}={actual}"] * (actual != path)
            lines += [f"packagefile {actual}={self._archives[actual]}"]
        stem = secrets.token_hex(8)
        archive, config = destination / f"{stem}.a", self._folder / f"{stem}.cfg"
        config.write_text("\n".join(lines), encoding="utf-8")
        roots = (setting.module.folder, setting.folder, self._folder)
        files = (setting.stand_ins.get(each.path, [each.on_disk]) for each in package.sources)
        name = self._renamed.get(package.path, package.path)
        language = setting.module.language_of(package.sources[0].path)
        complaint = await self._worker.call(
            "compile",
            *("-o", archive, "-p", name, f"-lang={language}", *FLAGS),
            *("-trimpath", ";".join(f"{root}=>{setting.top}" for root in roots)),
            *("-importcfg", config, *self._embed_flags(package, config.with_suffix(".json"))),
            *(file for group in files for file in group),
        )
        if complaint is not None:
            for noise in (*(f"{root}/" for root in roots), self._prefix):
                complaint = complaint.replace(noise, "")
            raise BuildError(*diagnostics(complaint, setting.top))
        self._archives[name] = str(archive)
        return archive

    def _embed_flags(self, package: Package, config: Path) -> list[str | Path]:
        module = self._setting.module
        patterns = {
            pattern["text"]: embedded(source, pattern, module.files)
            for source in package.sources
            for pattern in source.facts.get("embeds", ())
        }
        if not patterns:
            return []
        folder = module.folder / posixpath.dirname(package.sources[0].path)
        files = {name: str(folder / name) for names in patterns.values() for name in names}
        config.write_text(json.dumps({"Patterns": patterns, "Files": files}), encoding="utf-8")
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
