"""What git tracks. Its index is read here, since git would run programs that a project names."""

from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import PurePosixPath

from dulwich.index import read_index

from assay.projects.tree import Tree
from assay_languages.errors import InputError
from assay_languages.workspace import folders_above, text_of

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
    paths = []
    # dulwich raises errors of many kinds for an index that it cannot read.
    with suppress(Exception):
        for entry in read_index(BytesIO(index)):
            # Each path may extend the last, so that they take far more room than the index.
            if len(entry.name) > _LONGEST_PATH:
                break
            paths.append(entry.name.decode(errors="replace"))
    parents = {path[: path.rfind("/") + 1] for path in paths}
    folders = {folder for parent in parents for folder in folders_above(parent)}
    return frozenset(repository + path for path in (*paths, *folders))
