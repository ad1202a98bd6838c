"""Undoes the simple ways in which an answer can make pytest misreport it.

The answer shares a process with pytest, so this raises the effort and proves nothing.
"""

import os
from collections.abc import Collection
from operator import is_

import pluggy
import pytest
from _pytest import python, reports, runner, unittest

_WATCHED = (
    runner,
    runner.CallInfo,
    pytest.ExceptionInfo,
    reports.BaseReport,
    reports.TestReport,
    python.Function,
    unittest.TestCaseFunction,
)


class Guard:
    def __init__(self) -> None:
        self._task_files: Collection[str] = ()
        self._libraries: tuple[str, ...] = ()
        self.accept_patches()

    def accept_patches(self) -> None:
        """Takes pytest as it is now for the real one."""
        self._originals = [(owner, dict(vars(owner))) for owner in _WATCHED]

    def trust(self, task_files: Collection[str], libraries: Collection[str]) -> None:
        self._task_files = task_files
        self._libraries = tuple(os.path.join(folder, "") for folder in libraries)

    def restore(self) -> None:
        """Puts back whatever was patched in the code that runs tests and makes reports."""
        for owner, original in self._originals:
            current = vars(owner)
            # By identity, since a replacement may claim to equal anything.
            if not (
                len(current) == len(original)
                and all(map(is_, current, original))
                and all(map(is_, current.values(), original.values()))
            ):
                for name in current.keys() - original.keys():
                    delattr(owner, name)
                for name, value in original.items():
                    if name not in current or current[name] is not value:
                        setattr(owner, name, value)

    def disarm(self, plugin: object, manager: pytest.PytestPluginManager) -> None:
        """Drops a plugin's hooks unless the task or a library wrote them. Its fixtures stay."""
        for caller in manager.get_hookcallers(plugin) or ():
            for hook in caller.get_hookimpls():
                if hook.plugin is plugin and not self._is_trusted(hook):
                    caller._remove_plugin(plugin)
                    break

    def _is_trusted(self, hook: pluggy.HookImpl) -> bool:
        code = getattr(hook.function, "__code__", None)
        file = code.co_filename if code else ""
        return file in self._task_files or file.startswith(self._libraries)
