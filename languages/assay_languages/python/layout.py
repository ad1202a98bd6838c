"""What a task's files imply about how pytest must run its answer."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from assay_languages.errors import InputError
from assay_languages.python.language import SUFFIX, is_test_path
from assay_languages.python.libraries import Installed
from assay_languages.python.pyproject import PYPROJECT, pyproject_of
from assay_languages.tasks import answer_path
from assay_proto.v1.task_pb2 import Task

# In the order in which pytest tries them.
_INI_NAMES = (
    *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    *("pyproject.toml", "tox.ini", "setup.cfg"),
)


def check_collectable(test_path: str) -> None:
    # pytest would read the last two as a choice of tests within a file.
    if not test_path.endswith(SUFFIX) or "::" in test_path or "[" in test_path:
        raise InputError(f"pytest cannot collect the test_path {test_path!r}")


def test_files_of(task: Task) -> list[str]:
    return [
        path
        for path in sorted(task.files)
        if path.endswith(SUFFIX) and is_test_path(path) and path != task.source_path
        if PurePosixPath(path).name != "conftest.py"
    ]


def layout_of(task: Task, test_paths: Sequence[str], installed: Installed) -> dict[str, Any]:
    """The part of a worker's job that is the same for every answer to the task."""
    above_tests = dict.fromkeys(up for path in test_paths for up in PurePosixPath(path).parents)
    ini_files = [
        path
        for folder in above_tests
        for name in _INI_NAMES
        if (path := str(folder / name)) in task.files and _may_configure(task, path, name)
    ]
    has_conftest = any(str(folder / "conftest.py") in task.files for folder in above_tests)
    import_roots = _import_roots(task, installed)
    modules = sorted(path for path in {*task.files, task.source_path} if path.endswith(SUFFIX))
    return {
        "source_path": task.source_path,
        "test_path": test_paths[0],
        "ini_files": ini_files,
        "configured": bool(has_conftest or ini_files or installed.has_plugins()),
        "libraries": [*map(str, installed.folders)],
        "import_roots": import_roots,
        "modules": [path for path in modules if path != answer_path(task)],
        "top_level_names": _top_level_names(modules, {*import_roots, *map(str, above_tests)}),
    }


def _may_configure(task: Task, path: str, name: str) -> bool:
    if name == PYPROJECT:
        return pyproject_of(task.files, path).configures_pytest
    return "pytest" in name or b"pytest]" in task.files[path]


def _import_roots(task: Task, installed: Installed) -> list[str]:
    """As under `python -m pytest`, with the project installed in editable mode."""
    roots = pyproject_of(task.files).package_roots()
    if installed.environment:
        roots += installed.environment.editable_roots()
    if task.source_path.startswith("src/") or (PYPROJECT in task.files and not roots):
        roots.append("src")
    paths = [task.source_path, *task.files]
    return [".", *(r for r in dict.fromkeys(roots) if any(p.startswith(f"{r}/") for p in paths))]


def _top_level_names(modules: list[str], roots: set[str]) -> list[str]:
    importable = (path.removesuffix("/__init__.py").removesuffix(SUFFIX) for path in modules)
    parts = (path.rpartition("/") for path in importable)
    return sorted({name for folder, _, name in parts if (folder or ".") in roots})
