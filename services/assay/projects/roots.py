"""Where a file's project begins, and where its libraries are installed."""

import os
from itertools import takewhile
from pathlib import Path, PurePosixPath

from assay.projects.tree import Tree
from assay_languages.workspace import Workspace

_USUAL_ENVIRONMENTS = (".venv", "venv")


def root_of(tree: Tree, path: str, workspace: Workspace) -> PurePosixPath | None:
    """None for a file that is in no project."""
    folders = _folders_from(tree, PurePosixPath(path).parent)
    if (root := workspace.root_among(folders, tree)) is not None:
        return root
    # Files that a client sent were chosen by it, so they are a project too.
    is_project = folders and (tree.top is None or tree.exists(folders[-1] / ".git"))
    return folders[-1] if is_project else None


def environment_of(tree: Tree, root: PurePosixPath, workspace: Workspace) -> str:
    """In the root, or above it in the same repository, as in a workspace of many packages."""
    if tree.top is None or workspace.ENVIRONMENT_FILE is None:
        return ""
    folders = _folders_from(tree, root)
    in_repository = folders and tree.exists(folders[-1] / ".git")
    for folder in folders if in_repository else folders[:1]:
        entries = tree.entries(prefix_of(folder), on_disk=True)
        for name in (*_USUAL_ENVIRONMENTS, *sorted(entries)):
            marked = os.path.isfile(tree.top / folder / name / workspace.ENVIRONMENT_FILE)
            if marked and (real := tree.resolve(str(folder / name))):
                return str(tree.top / real)
    return ""


def prefix_of(folder: PurePosixPath) -> str:
    return "".join(f"{part}/" for part in folder.parts)


def _folders_from(tree: Tree, start: PurePosixPath) -> list[PurePosixPath]:
    """Upwards to the top of the repository. A home folder is no project, whatever lies in it."""
    homes = (Path(os.path.realpath(os.path.expanduser("~"))), Path("/"))
    folders = []
    for folder in takewhile(
        lambda up: tree.top is None or tree.top / up not in homes, (start, *start.parents)
    ):
        folders.append(folder)
        if tree.exists(folder / ".git"):
            break
    return folders
