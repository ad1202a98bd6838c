"""How both engines set pytest up. It must work with any pytest from 7 on."""

import io
import os
import sys
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion.rewrite import AssertionRewritingHook
from _pytest.capture import DontReadFromInput
from _pytest.config.findpaths import load_config_dict_from_file

# Output goes to the real descriptors, where the sandbox counts it. Every test gets to run.
OPTIONS = ("--capture=no", "--maxfail=0", "--tb=line", "--no-header")


class Overrides:
    """A plugin that keeps the project's own plugins from hiding its tests from the reporter."""

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, args: list[str]
    ) -> Generator[None, None, None]:
        known = early_config.known_args_namespace
        if hasattr(known, "cov_source"):  # pytest-cov would take the tracer for itself.
            known.no_cov = True
            args.append("--no-cov")
        if hasattr(known, "numprocesses"):  # pytest-xdist would run them elsewhere.
            args.append("--numprocesses=0")
        if getattr(known, "randomly_seed", None) == "default":
            args.append("--randomly-seed=0")
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        # Plugins expect a terminal reporter, but what it prints is not the answer's output.
        if terminal := session.config.pluginmanager.get_plugin("terminalreporter"):
            terminal._tw._file = io.StringIO()


def ini_options(folder: str, ini_files: Sequence[str] = ()) -> list[str]:
    """Naming the file keeps pytest from searching above the task's folder."""
    for file in (Path(folder, name) for name in ini_files):
        if load_config_dict_from_file(file) is not None:
            return [f"-c{file}"]
    return [f"-c{os.devnull}", f"--rootdir={folder}", f"--confcutdir={folder}"]


def rewrite_no_asserts_in(libraries: Sequence[str]) -> None:
    """pytest rewrites all of a library that has a plugin. With no cache, that takes seconds."""
    should_rewrite, folders = AssertionRewritingHook._should_rewrite, tuple(libraries)

    def outside_libraries(hook: Any, name: str, file: str, state: Any) -> bool:
        return not file.startswith(folders) and should_rewrite(hook, name, file, state)

    AssertionRewritingHook._should_rewrite = outside_libraries  # type: ignore[assignment,method-assign]


def set_streams() -> None:
    """As under pytest's capture: any text can be printed, and reading stdin is an error."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.stdin = DontReadFromInput()
