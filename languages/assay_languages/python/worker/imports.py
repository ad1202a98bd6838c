"""Decides what a task's code can import."""

import os
import site
import sys
from typing import Any


def add_libraries(job: dict[str, Any]) -> None:
    for folder in job["libraries"]:
        site.addsitedir(folder)


def add_task(folder: str, job: dict[str, Any]) -> None:
    """Its files come first, so that no installed copy of the project can hide them."""
    roots = [os.path.normpath(os.path.join(folder, root)) for root in job["import_roots"]]
    sys.path[:0] = roots
    # For the interpreters that a test starts.
    os.environ["PYTHONPATH"] = os.pathsep.join([*roots, *job["libraries"]])
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    _forget_modules(job["top_level_names"])


def forget_assay() -> None:
    _forget([name for name in sys.modules if name.partition(".")[0] == "assay_languages"])


def _forget_modules(names: list[str]) -> None:
    """Lets a task's `queue.py` hide the standard one, although the worker has imported that."""
    for name in names:
        spec = getattr(sys.modules.get(name), "__spec__", None)
        if spec and spec.has_location:
            _forget([module for module in sys.modules if module.partition(".")[0] == name])


def _forget(modules: list[str]) -> None:
    for name in modules:
        del sys.modules[name]
