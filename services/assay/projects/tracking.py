"""What git tracks. Its index is read here, since git would run programs that a project names."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from assay.projects.tree import Tree
from assay_languages.errors import InputError
from assay_languages.workspace import folders_above, text_of

_HEADER = struct.Struct(">4sII")
_STATUS_BYTES = 40
_HASH_BYTES = (20, 32)
_LENGTH_BITS = 0xFFF
_HAS_MORE_FLAGS = 0x4000
_SHARES_PREFIXES = 4
_LONGEST_PATH = 4096


def tracked_in(tree: Tree, repository: str) -> frozenset[str]:
    """Files, and folders with a final slash, by path in the tree. Empty if that is unknown."""
    tree = Tree(tree.top, {})  # An index that a client made up could be costly to read.
    git = PurePosixPath(repository, ".git")
    with suppress(InputError, OSError, ValueError):
        # A worktree or a submodule has a file in place of the folder.
        if elsewhere := text_of(tree.read(git)).removeprefix("gitdir:").strip():
            git = git.parent / elsewhere
        return _listed_in(tree.read(git / "index"), repository)
    return frozenset()


@lru_cache(maxsize=4)
def _listed_in(index: bytes, repository: str) -> frozenset[str]:
    for hash_bytes in _HASH_BYTES:
        with suppress(ValueError, IndexError, struct.error):
            paths = [path.decode(errors="replace") for path in _paths(index, hash_bytes)]
            parents = {path[: path.rfind("/") + 1] for path in paths}
            folders = {folder for parent in parents for folder in folders_above(parent)}
            return frozenset(repository + path for path in (*paths, *folders))
    return frozenset()


def _paths(index: bytes, hash_bytes: int) -> Iterator[bytes]:
    """As gitformat-index(5) lays them out."""
    signature, version, count = _HEADER.unpack_from(index)
    start, path = _HEADER.size, b""
    for _ in range(count if signature == b"DIRC" else 0):
        at = start + _STATUS_BYTES + hash_bytes
        (flags,) = struct.unpack_from(">H", index, at)
        at += 4 if flags & _HAS_MORE_FLAGS else 2
        dropped = len(path)
        if version == _SHARES_PREFIXES:
            dropped = index[at] & 0x7F
            if index[at] & 0x80:
                at += 1
                dropped = (dropped + 1) << 7 | index[at]
            at += 1
        end = index.index(0, at)
        path = path[: len(path) - dropped] + index[at:end]
        if len(path) > _LONGEST_PATH or flags & _LENGTH_BITS != min(len(path), _LENGTH_BITS):
            raise ValueError("not an index with hashes of this size")
        start = end + (1 if version == _SHARES_PREFIXES else 8 - (end - start) % 8)
        yield path
