"""The packages that a task may import without holding them: the standard ones and its libraries.

Libraries are downloaded when a task is prepared. A package is compiled, offline, the first time
that anything imports it, and then stays in the cache.
"""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import InputError, SetupError
from assay_languages.go.layout import DEFAULT_MODULE, language_of
from assay_languages.go.once import Once
from assay_languages.go.toolchain import Go

_MODULE_LINE = re.compile(r'^\s*module\s*(?:\(\s*)?["`]?([^\s"`()]+)["`]?(?:\s*\))?', re.MULTILINE)
_USABLE = '{{if not (or .Error .DepsErrors (eq .Name "main"))}}{{.ImportPath}}{{end}}'
_ANY_MODULE = "assay.invalid/task"


class Catalogue:
    """Packages that the go command can build in `folder`."""

    def __init__(self, go: Go, folder: Path) -> None:
        self.names = frozenset((folder / "packages.txt").read_text(encoding="utf-8").split())
        self._go = go
        self.folder = folder
        self._closures = Once[Mapping[str, str]]()

    async def archives(self, name: str) -> Mapping[str, str]:
        """The compiled file of a package, and of each one that it needs, by import path."""

        async def build(folder: Path) -> None:
            listing = await self._go.command(
                *("list", *self._go.build_flags, "-export", "-deps"),
                *("-f", "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}", "--", name),
                cwd=self.folder,
                purpose=f"compile the Go package {name}",
                offline=True,
            )
            exports = (line.split(" ", 1) for line in listing.splitlines() if line)
            kept = {path: _keep(Path(export), folder) for path, export in exports}
            (folder / "archives.json").write_text(json.dumps(kept), encoding="utf-8")

        async def load() -> Mapping[str, str]:
            folder = await built_once(self.folder / digest(name), build)
            archives: dict[str, str] = json.loads((folder / "archives.json").read_bytes())
            return archives

        return await self._closures.get(name, load)


def archive_store() -> Path:
    return shelf("go-archives")


def _keep(export: Path, staging: Path) -> str:
    """The go command trims its own cache. It names each file there by its content."""
    kept = archive_store() / export.name
    if not kept.exists():
        shutil.copyfile(export, staging / export.name).replace(kept)
    return str(kept)


async def standard_library(go: Go) -> Catalogue:
    async def build(folder: Path) -> None:
        listing = await go.command(
            *("list", *go.build_flags, "-e", "-f", _USABLE, "std"),
            cwd=folder,
            purpose="list Go's standard library",
            offline=True,
        )
        names = [name for name in listing.split() if not name.startswith("vendor/")]
        (folder / "packages.txt").write_text("\n".join(names), encoding="utf-8")

    return Catalogue(go, await built_once(go.home / "standard", build))


@dataclass(frozen=True)
class Manifest:
    rest: str
    """go.mod under a fixed module name, so that tasks that differ only in that share the work."""
    sums: bytes

    @classmethod
    def read(cls, go: Go, go_mod: bytes | None, go_sum: bytes) -> "Manifest":
        if go_mod is None:
            go_mod = f"module {DEFAULT_MODULE}\ngo {go.version}\n".encode()
        text = go_mod.decode("utf-8-sig", errors="replace")
        if not (named := _MODULE_LINE.search(text)):
            raise InputError("go.mod has no module line; add one, or save the file as UTF-8")
        rest = text[: named.start(1)] + _ANY_MODULE + text[named.end(1) :]
        return cls(rest, go_sum)


@dataclass(frozen=True)
class Libraries:
    """What follows from a go.mod."""

    catalogue: Catalogue
    language: str
    """The compiler's -lang."""
    godebug: str

    def completed(self, module: str) -> tuple[bytes, bytes]:
        """go.mod and go.sum, with whatever the task left out."""
        go_mod, go_sum = ((self.catalogue.folder / n).read_bytes() for n in ("go.mod", "go.sum"))
        return go_mod.replace(_ANY_MODULE.encode(), module.encode(), 1), go_sum


def _importer_of(packages: str, folder: Path) -> tuple[str, str]:
    """Writes a package that imports them all, and gives the go command's arguments for it.

    Only an import makes it fetch the go.mod files that the stock engine will need offline.
    """
    imports = (f'import _ "{name}"\n' for name in packages.split() if "." in name.split("/")[0])
    own = folder / "importer"
    own.mkdir()
    (own / "all.go").write_text("".join(["package all\n", *imports]), encoding="utf-8")
    for name in ("go.mod", "go.sum"):
        shutil.copyfile(folder / name, own / f"copy-{name}")
    return "-modfile=importer/copy-go.mod", "./importer"


async def resolve(go: Go, manifest: Manifest) -> Libraries:
    async def build(folder: Path) -> None:
        async def command(*arguments: str) -> str:
            return await go.command(*arguments, cwd=folder, purpose="get the libraries in go.mod")

        (folder / "go.mod").write_text(manifest.rest, encoding="utf-8")
        (folder / "go.sum").write_bytes(manifest.sums)
        (folder / "main.go").write_text("package main\n", encoding="utf-8")
        try:
            parsed = json.loads(await command("mod", "edit", "-json"))
        except SetupError as error:
            raise InputError(f"go.mod is malformed: {str(error).partition(': ')[2]}") from error
        for replacement in parsed.get("Replace") or ():
            if "Version" not in replacement["New"]:
                raise InputError(
                    f"go.mod replaces {replacement['Old']['Path']} with the folder "
                    f"{replacement['New']['Path']}; libraries must be published modules"
                )
        if "Go" not in parsed:  # The go command assumes this, but would write in its own version.
            await command("mod", "edit", "-go=1.16")
        packages = ""
        if patterns := [f"{each['Path']}/..." for each in parsed.get("Require") or ()]:
            await command("mod", "download")
            # This adds whatever go.mod and go.sum leave out.
            packages = await command(
                "list", "-mod=mod", "-e", "-deps", "-f", _USABLE, "--", *patterns
            )
            await command("list", "-mod=mod", "-e", "-deps", *_importer_of(packages, folder))
        settings = await command(
            "list", "-mod=mod", "-f", "{{.Module.GoVersion}} {{.DefaultGODEBUG}}"
        )
        (folder / "packages.txt").write_text(packages, encoding="utf-8")
        (folder / "settings.txt").write_text(settings, encoding="utf-8")

    folder = await built_once(go.home / digest(manifest.rest, manifest.sums), build)
    version, _, godebug = (folder / "settings.txt").read_text(encoding="utf-8").partition(" ")
    return Libraries(Catalogue(go, folder), language_of(version), godebug.strip())
