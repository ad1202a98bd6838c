"""The files of one project, found without reading them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from assay.projects.ignoring import Rules, built_in_rules, is_ignored, kept_in
from assay.projects.tracking import tracked_in
from assay.projects.tree import Kind, Tree
from assay_languages.errors import InputError
from assay_languages.workspace import folders_above

_MAX_ENTRIES = 200_000
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_BY_GIT = "git ignores it and does not track it"
_BY_NAME = "its name is that of a secret, a cache or build output"
_AS_LONE = "only code is taken from beside a file that is in no project"


class Listing(Mapping[str, bytes]):
    """By path from the root, which is a folder of the tree with a final slash, or empty."""

    def __init__(
        self,
        tree: Tree,
        root: str,
        named: Sequence[str],
        ignored: tuple[str, ...],
        admits: Callable[[str], bool],
    ) -> None:
        """`admits` chooses among the root's own entries. A folder's name ends in a slash.

        `named` are the tree's files that were asked for, which count even if they are ignored.
        """
        self.withheld: dict[str, str] = {}
        """Why each file or folder that was passed over is not listed."""
        self._tree = tree
        self._root = root
        self._places: dict[str, str] = {}
        self._links: list[str] = []
        self._entries = 0
        self._named_folders = {folder for path in named for folder in folders_above(path)}
        self._built_in = built_in_rules(root, ignored)
        self._walk(admits)
        self._follow_links()
        for path in named:
            self._admit(path.removeprefix(root))

    def __getitem__(self, path: str) -> bytes:
        return self._tree.content(self._places[path])

    def __contains__(self, path: object) -> bool:
        return path in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def size(self, path: str) -> int | None:
        return self._tree.size(self._places[path])

    def _admit(self, path: str) -> None:
        self.withheld.pop(path, None)
        if path in self._places:
            return
        place = self._root + path
        real = place if place in self._tree.overlays else self._tree.resolve(place)
        if real is None or not real.startswith(self._root):
            raise InputError(f"{path} is a link that leads out of its project")
        self._places[path] = real

    def _walk(self, admits: Callable[[str], bool]) -> None:
        tree, root = self._tree, self._root
        on_disk = tree.resolve(root) == (root.removesuffix("/") or ".")
        waiting = [(root, self._outer_rules(), on_disk, False)]
        while waiting:
            folder, rules, on_disk, only_tracked = waiting.pop()
            entries = tree.entries(folder, on_disk=on_disk)
            self._count(len(entries))
            if folder != root and any(mark in entries for mark in _ENVIRONMENT_MARKS):
                continue
            if entries.get(".gitignore") is Kind.FILE and tree.size(f"{folder}.gitignore"):
                rules = ((folder, tree.content(f"{folder}.gitignore")), *rules)
            names = (name + "/" * (kind is Kind.FOLDER) for name, kind in entries.items())
            plain = tuple(name for name in names if name.isprintable() and "\\" not in name)
            applying = ((folder, b"*"),) if only_tracked else rules
            kept = set(kept_in(root, folder, plain, self._built_in + applying))
            for name in plain:
                path = folder + name
                if folder == root and not admits(name):
                    self.withheld[name] = _AS_LONE
                elif name not in kept and (why := self._why_withheld(folder, name)):
                    self.withheld[path.removeprefix(root)] = why
                elif name.endswith("/"):
                    is_ignored_folder = name not in kept and path not in self._named_folders
                    # An overlay can make a folder of what is a link on disk.
                    is_real = on_disk and not tree.is_link(path[:-1])
                    waiting.append((path, rules, is_real, is_ignored_folder))
                elif entries[name] is Kind.LINK:
                    self._links.append(path)
                else:
                    self._places[path.removeprefix(root)] = path

    def _why_withheld(self, folder: str, name: str) -> str | None:
        """For an entry that some rule matches. None if it counts all the same."""
        if not kept_in(self._root, folder, (name,), self._built_in):
            return _BY_NAME
        path = folder + name
        return None if path in self._named_folders or path in self._tracked else _BY_GIT

    @cached_property
    def _tracked(self) -> frozenset[str]:
        for folder in folders_above(self._root):
            if self._tree.exists(PurePosixPath(folder, ".git")):
                return tracked_in(self._tree, folder)
        return frozenset()

    def _outer_rules(self) -> Rules:
        """Those of the repository around the root, unless that ignores the whole project."""
        rules: Rules = ()
        above = folders_above(self._root)
        for depth, folder in enumerate(above):
            if depth:
                text = self._tree.read(PurePosixPath(folder, ".gitignore"))
                rules += ((folder, text),)
                if any(is_ignored(inner, rules[-1:]) for inner in above[:depth]):
                    break
            if self._tree.exists(git := PurePosixPath(folder, ".git")):
                return (*rules, (folder, self._tree.read(git / "info" / "exclude")))
        return ()

    def _follow_links(self) -> None:
        """A link only gives another name to files that count anyway."""
        real = sorted(self._places.values()) if self._links else []
        for link in self._links:
            target, name = self._tree.resolve(link), link.removeprefix(self._root)
            if target is None or not target.startswith(self._root):
                continue
            if self._places.get(target.removeprefix(self._root)) == target:
                self._places[name] = target
            elif not link.startswith(f"{target}/"):
                for place in _starting_with(f"{target}/", real):
                    self._count(1)
                    self._places[name + place.removeprefix(target)] = place

    def _count(self, entries: int) -> None:
        self._entries += entries
        if self._entries > _MAX_ENTRIES:
            raise InputError(
                f"the project has over {_MAX_ENTRIES:,} files; list in .gitignore what is not code"
            )


def _starting_with(prefix: str, ordered: list[str]) -> Iterator[str]:
    later = (ordered[index] for index in range(bisect_left(ordered, prefix), len(ordered)))
    return takewhile(lambda path: path.startswith(prefix), later)
