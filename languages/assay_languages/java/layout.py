"""Sorts a task's files as Maven would. A task in no such layout is one flat source tree."""

from codecs import BOM_UTF8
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
    above = (str(folder / MANIFEST) for folder in PurePosixPath(task.source_path).parents)
    layout = Layout(next((path for path in above if path in task.files), None), Tree(), Tree())
    root, is_maven, _ = f"/{task.source_path}".partition("/src/main/java/")
    for path, content in sorted(task.files.items()):
        if path == task.test_path:
            continue
        # Everything goes on the class path, where a module's descriptor has no meaning.
        is_source = path.endswith(SUFFIX) and PurePosixPath(path).stem != "module-info"
        if not is_maven:
            tree = layout.test if is_test_path(path) and path != task.source_path else layout.main
            if is_source:
                tree.sources[path] = content.removeprefix(BOM_UTF8)
            continue
        for name, tree in (("main", layout.main), ("test", layout.test)):
            resources = f"{root}/src/{name}/resources/"
            if is_source and f"/{path}".startswith(f"{root}/src/{name}/java/"):
                tree.sources[path] = content.removeprefix(BOM_UTF8)
            elif f"/{path}".startswith(resources):
                tree.resources[f"/{path}".removeprefix(resources)] = content
    return layout
