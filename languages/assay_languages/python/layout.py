"""What a task's files imply about how pytest must run its answer."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from assay_languages.errors import InputError
from assay_languages.python.language import SUFFIX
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


def layout_of(task: Task, test_paths: Sequence[str], *, has_plugins: bool) -> dict[str, Any]:
    """The part of a worker's job that is the same for every answer to the task."""
    above_tests = dict.fromkeys(up for path in test_paths for up in PurePosixPath(path).parents)
    ini_files = [
        path
        for folder in above_tests
        for name in _INI_NAMES
        if (path := str(folder / name)) in task.files
        and ("pytest" in name or b"pytest" in task.files[path])
    ]
    has_conftest = any(str(folder / "conftest.py") in task.files for folder in above_tests)
    # As under `python -m pytest`, with a src layout's packages installed in editable mode.
    import_roots = [".", "src"] if task.source_path.startswith("src/") else ["."]
    modules = sorted(path for path in {*task.files, task.source_path} if path.endswith(SUFFIX))
    return {
        "source_path": task.source_path,
        "test_path": test_paths[0],
        "ini_files": ini_files,
        "configured": bool(has_plugins or has_conftest or ini_files),
        "import_roots": import_roots,
        "modules": [path for path in modules if path != answer_path(task)],
        "top_level_names": _top_level_names(modules, {*import_roots, *map(str, above_tests)}),
    }


def _top_level_names(modules: list[str], roots: set[str]) -> list[str]:
    importable = (
        path.parent if path.name == "__init__.py" else path.with_suffix("")
        for path in map(PurePosixPath, modules)
    )
    return sorted({path.name for path in importable if str(path.parent) in roots})
