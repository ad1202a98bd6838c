"""Takes pytest through the steps of its `main`, in two halves, so that a fork can come between."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import _prepareconfig
from _pytest.config.findpaths import load_config_dict_from_file

from assay_languages.python.worker.reporter import Reporter

# Output goes to the real descriptors, where the sandbox counts it. Every test gets to run.
_OPTIONS = ("--capture=no", "--maxfail=0", "--tb=line")
# These serve a person at a terminal, or a later run. Each costs time for every test.
_UNUSED_PLUGINS = ("pastebin", "doctest", "setuponly", "setupplan", "stepwise", "faulthandler")
_UNUSED_INSTANCES = ("terminalreporter", "lfplugin", "nfplugin")


def start_default(folder: str, reporter: Reporter) -> pytest.Session:
    """A session for any task that brings no configuration. It has read nothing in `folder`."""
    options = [f"-pno:{name}" for name in _UNUSED_PLUGINS]
    options += ["--disable-plugin-autoload", *_without_ini(folder), "--noconftest"]
    config = _configure(options, reporter)
    for name in _UNUSED_INSTANCES:
        config.pluginmanager.unregister(name=name)
    # It logs to /dev/null by a descriptor whose number will mean something else after the fork.
    logging_plugin: Any = config.pluginmanager.get_plugin("logging-plugin")
    logging_plugin.log_file_handler.setStream(io.StringIO()).close()
    return _start(config)


def start_configured(
    folder: str, answer_file: str, ini_files: Sequence[str], reporter: Reporter
) -> pytest.Session:
    """A session that obeys the task's ini file, conftest.py files and plugins."""
    candidates = (Path(folder, name) for name in ini_files)
    # Naming the file keeps pytest from searching above the task's folder.
    ini = next((file for file in candidates if load_config_dict_from_file(file) is not None), None)
    options = [f"--config-file={ini}"] if ini else _without_ini(folder)
    config = _configure([*options, answer_file], reporter)
    # Plugins expect a terminal reporter, but what it prints is not the answer's output.
    if terminal := config.pluginmanager.get_plugin("terminalreporter"):
        terminal._tw._file = io.StringIO()
    return _start(config)


def collect(session: pytest.Session, *files: str) -> None:
    session.config.args = [*files]
    session.config.hook.pytest_collection(session=session)


def run(session: pytest.Session, files: Sequence[str], reporter: Reporter) -> None:
    collect(session, *files)
    if not reporter.collection_fault:
        session.config.hook.pytest_runtestloop(session=session)


def _without_ini(folder: str) -> list[str]:
    return [f"--config-file={os.devnull}", f"--rootdir={folder}", f"--confcutdir={folder}"]


def _configure(options: Sequence[str], reporter: Reporter) -> pytest.Config:
    os.environ["PYTEST_VERSION"] = pytest.__version__
    config = _prepareconfig([*_OPTIONS, *options], [reporter], prog=sys.argv[0])
    config._do_configure()
    return config


def _start(config: pytest.Config) -> pytest.Session:
    session = pytest.Session.from_config(config)
    session.exitstatus = pytest.ExitCode.OK
    config.hook.pytest_sessionstart(session=session)
    return session
