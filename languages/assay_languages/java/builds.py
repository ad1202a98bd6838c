"""Folders of a task's classes and resources. Tasks with the same content share one."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from assay_languages.cache import digest
from assay_languages.errors import InputError
from assay_languages.java.compiler import Compiled, Compilers, Setting
from assay_languages.java.declarations import outline
from assay_languages.java.sharing import Footprint
from assay_languages.sandbox import folders
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Diagnostic


@dataclass
class Build:
    folder: Path
    diagnostics: list[Diagnostic]
    classes: Mapping[str, str]
    """The source file of each."""
    sources: Mapping[str, bytes]
    _footprints: dict[str, Footprint] = field(default_factory=dict)
    _rests: dict[str, dict[str, bytes] | None] = field(default_factory=dict)

    def footprint(self, name: str) -> Footprint:
        if name not in self._footprints:
            self._footprints[name] = Footprint((self.folder / f"{name}.class").read_bytes())
        return self._footprints[name]

    def files_without(self, source: str) -> dict[str, bytes] | None:
        """The classes of the other sources, or None if one of those refers to this source's."""
        if source not in self._rests:
            own = {name for name, origin in self.classes.items() if origin == source}
            paths = (f"{name}.class" for name in self.classes.keys() - own)
            files = {path: (self.folder / path).read_bytes() for path in paths}
            outermost = {name.encode() for name in own if "$" not in name}
            is_used = any(name in data for data in files.values() for name in outermost)
            # javac lists this file, so the package exists, but has no cause to read it.
            files[str(PurePosixPath(min(own, default="")).parent / "$Placeholder.class")] = b""
            self._rests[source] = None if is_used else files
        return self._rests[source]


class Builds:
    def __init__(self, site: Site, compilers: Compilers, cores: asyncio.Semaphore) -> None:
        self._site = site
        self._compilers = compilers
        self._cores = cores
        self._locks: dict[str, asyncio.Lock] = {}
        self._built: dict[str, Build] = {}
        self._alike: dict[str, str] = {}
        self._users: Counter[str] = Counter()

    async def hold(
        self,
        holder: ExitStack,
        sources: Mapping[str, bytes],
        resources: Mapping[str, bytes],
        setting: Setting,
        *,
        shadowed: str = "",
        reuse: bool = False,
    ) -> Build:
        """The build stays on disk until every `holder` has closed.

        The classes of the source at `shadowed` are only compiled against, and never run. So a
        build of another version of it will do, if that differs only in the bodies of its methods.
        """
        key = alike = _key(sources, resources, setting)
        if shadowed:
            outlined = {**sources, shadowed: b"outline " + outline(sources[shadowed])}
            alike = _key(outlined, resources, setting)
            key = key if key in self._built else self._alike.get(alike, key)
        self._users[key] += 1
        holder.callback(self._release, key)
        async with self._locks.setdefault(key, asyncio.Lock()):
            if key not in self._built:
                self._built[key] = await self._build(sources, resources, setting, reuse)
        if shadowed and not self._built[key].diagnostics:
            self._alike[alike] = key
        return self._built[key]

    async def hold_without(self, holder: ExitStack, build: Build, source: str) -> Path:
        """A folder against which javac compiles many versions of one of the build's sources.

        It keeps its symbols between files that add classes to an existing package. So that source's
        classes are left out, if they can be.
        """
        if (files := build.files_without(source)) is None:
            return build.folder
        return (await self.hold(holder, {}, files, Setting((), ()))).folder

    async def _build(
        self,
        sources: Mapping[str, bytes],
        resources: Mapping[str, bytes],
        setting: Setting,
        reuse: bool,
    ) -> Build:
        compiled = Compiled()
        if sources:
            async with self._cores:
                compiled = await self._compilers.compile(sources, setting, reuse=reuse)
        folder = self._site.new_folder()
        classes = {f"{name}.class": data for name, data in compiled.classes.items()}
        try:
            folders.write_files(folder, {**resources, **classes})
        except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            folders.remove(folder)
            clash = Path(error.filename).relative_to(folder)
            raise InputError(f"a resource and a class both need the path '{clash}'") from error
        return Build(folder, compiled.diagnostics, compiled.origins, sources)

    def _release(self, key: str) -> None:
        self._users[key] -= 1
        if not self._users[key]:
            del self._users[key], self._locks[key]
            self._alike = {alike: kept for alike, kept in self._alike.items() if kept != key}
            if build := self._built.pop(key, None):
                folders.remove(build.folder)


def _key(sources: Mapping[str, bytes], resources: Mapping[str, bytes], setting: Setting) -> str:
    contents = (
        digest(*(part for entry in sorted(files.items()) for part in entry))
        for files in (sources, resources)
    )
    return digest(repr(setting), *contents)
