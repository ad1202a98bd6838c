"""Sorts a task's files as Maven would. A task in no such layout is one flat source tree."""

import posixpath
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from assay_languages.java.language import MANIFEST, SUFFIX, is_test_path
from assay_proto.v1.task_pb2 import Task


@dataclass
class Tree:
    sources: dict[str, bytes] = field(default_factory=dict)
    resources: dict[str, bytes] = field(default_factory=dict)
    """By their paths on the class path."""


@dataclass
class Layout:
    manifest: str | None
    main: Tree
    test: Tree
    """Without the file that the answer replaces."""


def layout_of(task: Task) -> Layout:
    layout = Layout(manifest_above(task.source_path, task.files), Tree(), Tree())
    # A solution's default path is Maven's, even if the files that it is to use lie elsewhere.
    is_flat = not layout.manifest and not any("/src/" in f"/{path}" for path in task.files)
    if (module := module_folder(task)) is not None and not is_flat:
        layout.main, layout.test = (tree_of(task, module, name) for name in ("main", "test"))
        layout.test.sources.pop(task.test_path, None)
        return layout
    for path in sorted(filter(_is_source, task.files.keys() - {task.test_path})):
        tree = layout.test if is_test_path(path) and path != task.source_path else layout.main
        tree.sources[path] = task.files[path].removeprefix(BOM_UTF8)
    return layout


def manifest_above(path: str, files: Mapping[str, bytes]) -> str | None:
    above = (str(folder / MANIFEST) for folder in PurePosixPath(path).parents)
    return next((manifest for manifest in above if manifest in files), None)


def module_folder(task: Task) -> str | None:
    """The folder that holds the source's `src/main/java`, if it is in one."""
    above, is_maven, _ = f"/{task.source_path}".partition("/src/main/java/")
    return above.removeprefix("/") if is_maven else None


def tree_of(task: Task, module: str, name: str) -> Tree:
    sources, resources = (posixpath.join(module, "src", name, k) for k in ("java/", "resources/"))
    tree = Tree()
    for path in sorted(path for path in task.files if path.startswith((sources, resources))):
        if path.startswith(resources):
            tree.resources[path.removeprefix(resources)] = task.files[path]
        elif _is_source(path):
            tree.sources[path] = task.files[path].removeprefix(BOM_UTF8)
    return tree


def in_working_folder(task: Task, files: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """Surefire runs tests in their module's folder."""
    folder = posixpath.dirname(manifest_above(task.source_path, task.files) or "")
    if not folder:
        return files
    inside = (path for path in files if path.startswith(f"{folder}/"))
    return {path[len(folder) + 1 :]: files[path] for path in inside}


def _is_source(path: str) -> bool:
    # Everything goes on the class path, where a module's descriptor has no meaning.
    return path.endswith(SUFFIX) and posixpath.basename(path) != "module-info.java"
