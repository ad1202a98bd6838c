"""Which of a task's folders hold modules, going by go.mod, go.work and vendor/modules.txt."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from assay_languages.errors import InputError

DEFAULT_MODULE = "task"
_WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!//)[^\s()])+')
_VENDORED = re.compile(r"^# (\S+) .*\n(?:## .*?\bgo (\S+))?", re.MULTILINE)
# What the go command assumes of a module that states none.
_UNSTATED_VERSION = "1.16"


class Directives:
    """The lines of a go.mod or go.work. The go command checks their form when it gets them."""

    def __init__(self, folder: str, content: bytes) -> None:
        self.folder = folder
        self._lines: list[list[str]] = []
        block: list[str] = []
        for line in content.decode("utf-8-sig", errors="replace").splitlines():
            words = [word.strip('"`') for word in _WORD.findall(line) if not word.startswith("//")]
            if words[-1:] == ["("]:
                block = words[:1]
            elif words == [")"]:
                block = []
            elif words := [word for word in words if word not in "()"]:
                self._lines.append(block + words)

    def all(self, verb: str) -> list[list[str]]:
        return [line[1:] for line in self._lines if line[0] == verb and line[1:]]

    def first(self, verb: str, default: str = "") -> str:
        return next((words[0] for words in self.all(verb)), default)

    def folder_at(self, relative: str) -> str:
        return f"{posixpath.normpath(posixpath.join(self.folder, relative))}/".removeprefix("./")


@dataclass(frozen=True)
class Root:
    name: str
    language: str
    """The compiler's -lang. It is empty for the main module, whose `Libraries` have it."""


def language_of(version: str) -> str:
    return "go" + ".".join(re.findall(r"\d+", version or _UNSTATED_VERSION)[:2])


def _upwards(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, each with a final slash; empty for the top."""
    while path:
        path = path[: path.rstrip("/").rfind("/") + 1]
        yield path


def _nearest(files: Collection[str], path: str, name: str) -> str | None:
    return next((folder for folder in _upwards(path) if folder + name in files), None)


class Layout:
    """The modules that are built from the task's files, for the main one that holds `path`."""

    def __init__(self, files: Mapping[str, bytes], path: str) -> None:
        self._files = files
        self.root = _nearest(files, path, "go.mod") or ""
        self.main = self._read(self.root, "go.mod")
        self.work = self._workspace()
        self.roots = {self.root: Root(self.main.first("module", DEFAULT_MODULE), "")}
        self._others: list[Directives] = []
        self._replaced: dict[str, list[str]] = {}
        vendor = f"{(self.work or self.main).folder}vendor/"
        self.vendored = f"{vendor}modules.txt" in files
        used = [self._add(folder, "") for folder in self._used() if folder != self.root]
        if self.vendored:
            listing = files[f"{vendor}modules.txt"].decode(errors="replace")
            for name, version in _VENDORED.findall(listing):
                self.roots.setdefault(f"{vendor}{name}/", Root(name, language_of(version)))
        else:
            for owner in filter(None, (self.work, self.main, *used)):
                self._follow_replacements(owner)

    @property
    def stands_alone(self) -> bool:
        """Whether the main module's go.mod says all that there is to say about its libraries."""
        return not (self.work or self.vendored or self._others)

    def root_of(self, path: str) -> str | None:
        """None for a file in a module that the build does not use."""
        for folder in _upwards(path):
            if folder in self.roots:
                return folder
            if f"{folder}go.mod" in self._files:
                break
        return None

    def package_of(self, path: str) -> str:
        root = self.root_of(path)
        root = self.root if root is None else root
        return f"{self.roots[root].name}/{posixpath.dirname(path.removeprefix(root))}".rstrip("/")

    def go_mod(self) -> bytes | None:
        """One that asks for all that must be downloaded, and names no folder."""
        if self.stands_alone:
            return self._files.get(f"{self.root}go.mod")
        lines = [
            [verb, *words] for verb in ("module", "go", "godebug") for words in self.main.all(verb)
        ]
        if not self.vendored:
            own = {root.name for root in self.roots.values()}
            required = (
                words for each in (self.main, *self._others) for words in each.all("require")
            )
            lines += (["require", *words] for words in required if words[0] not in own)
            lines += (["exclude", *words] for words in self.main.all("exclude"))
            lines += (["replace", *words] for words in self._replaced.values())
        return "".join(" ".join(line) + "\n" for line in lines).encode()

    def go_sum(self) -> bytes:
        paths = [f"{each.folder}go.sum" for each in (self.main, *self._others)]
        paths += [f"{self.work.folder}go.work.sum"] if self.work else []
        return b"\n".join(self._files[path] for path in paths if path in self._files)

    def _read(self, folder: str, name: str) -> Directives:
        return Directives(folder, self._files.get(folder + name, b""))

    def _workspace(self) -> Directives | None:
        if (folder := _nearest(self._files, f"{self.root}go.mod", "go.work")) is None:
            return None
        work = self._read(folder, "go.work")
        uses_main = any(work.folder_at(words[0]) == self.root for words in work.all("use"))
        return work if uses_main else None

    def _used(self) -> list[str]:
        work = self.work
        folders = [work.folder_at(words[0]) for words in work.all("use")] if work else []
        if missing := [folder for folder in folders if f"{folder}go.mod" not in self._files]:
            raise InputError(f"go.work uses {missing[0]}, but the task has no go.mod there")
        return folders

    def _add(self, folder: str, name: str) -> Directives:
        other = self._read(folder, "go.mod")
        self.roots[folder] = Root(name or other.first("module"), language_of(other.first("go")))
        self._others.append(other)
        return other

    def _follow_replacements(self, owner: Directives) -> None:
        for words in owner.all("replace"):
            name, target = words[0], words[-1]
            if not target.startswith((".", "/")):
                self._replaced.setdefault(" ".join(words[:-2]), words)
            elif all(root.name != name for root in self.roots.values()):
                if f"{owner.folder_at(target)}go.mod" not in self._files:
                    raise InputError(
                        f"go.mod replaces {name} with the folder {target}, "
                        "but the task has no go.mod there"
                    )
                self._add(owner.folder_at(target), name)
