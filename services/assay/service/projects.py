"""Turns the project in a request into a tree of files."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from cachetools import LRUCache

from assay.projects.tree import Tree
from assay.rpc.calls import ForbiddenError, ForgottenError
from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_BYTES, MAX_TASK_FILES, MIB
from assay_proto.v1.assay_pb2 import File, Project

_REMEMBERED_BYTES = 256 * MIB
_OVERHEAD_BYTES = 256


class Projects:
    def __init__(self, allowed: Iterable[Path]) -> None:
        self._allowed = []
        for folder in allowed:
            if not folder.is_dir():
                raise InputError(f"there is no folder {folder}")
            self._allowed.append(folder.resolve())
        self._sent: LRUCache[str, bytes] = LRUCache(
            _REMEMBERED_BYTES, lambda contents: len(contents) + _OVERHEAD_BYTES
        )

    def tree_of(self, project: Project) -> Tree:
        files = self._contents(project.files)
        return Tree(self._top(project.folder) if project.folder else None, files)

    def _top(self, folder: str) -> Path:
        if not os.path.isabs(folder) or "\0" in folder:
            raise InputError(f"the folder {folder!r} is not an absolute path")
        top = Path(os.path.realpath(folder))
        if not any(map(top.is_relative_to, self._allowed)):
            raise ForbiddenError(f"the folder {folder!r} is under none that was given to --allow")
        if not os.path.isdir(top):
            raise InputError(f"there is no folder {folder!r}")
        return top

    def _contents(self, files: Mapping[str, File]) -> dict[str, bytes]:
        if len(files) > MAX_TASK_FILES:
            raise InputError(f"{len(files):,} files were sent; the limit is {MAX_TASK_FILES:,}")
        found, forgotten = {}, []
        for path, file in files.items():
            if not file.HasField("sha256"):
                found[path] = contents = file.data or file.text.encode()
                self._sent[hashlib.sha256(contents).hexdigest()] = contents
            elif file.sha256 in self._sent:
                found[path] = self._sent[file.sha256]
            else:
                forgotten.append(path)
        if forgotten:
            listed = ", ".join(map(repr, sorted(forgotten)))
            raise ForgottenError(f"these files' digests are unknown here: {listed}")
        if sum(map(len, found.values())) > MAX_TASK_BYTES:
            raise InputError(f"the files are over the limit of {MAX_TASK_BYTES // MIB} MiB")
        return found
