"""Takes pytest through the steps of its `main`, in two halves, so that a fork can come between."""

import importlib.metadata
import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pytest
from _pytest.config import _prepareconfig, get_config

from assay_languages.python.worker.options import OPTIONS, Overrides, ini_options
from assay_languages.python.worker.reporter import Reporter

# These serve a person at a terminal, or a later run. Each costs time for every test.
_UNUSED_PLUGINS = ("pastebin", "doctest", "setuponly", "setupplan", "stepwise", "faulthandler")
_UNUSED_INSTANCES = ("terminalreporter", "lfplugin", "nfplugin")
_IMPORTED_LATE = ("tomllib", "email.parser", "faulthandler")


def start_default(folder: str, reporter: Reporter) -> pytest.Session:
    """A session for any task that brings no configuration. It has read nothing in `folder`."""
    options = [f"-pno:{name}" for name in _UNUSED_PLUGINS]
    options += ["--disable-plugin-autoload", *ini_options(folder), "--noconftest"]
    config = _prepareconfig([*OPTIONS, *options], [reporter], prog=sys.argv[0])
    config._do_configure()
    for name in _UNUSED_INSTANCES:
        config.pluginmanager.unregister(name=name)
    # It logs to /dev/null by a descriptor whose number will mean something else after the fork.
    logging_plugin: Any = config.pluginmanager.get_plugin("logging-plugin")
    logging_plugin.log_file_handler.setStream(io.StringIO()).close()
    return _start(config)


def blank_config() -> pytest.Config:
    """As much of `start_configured` as needs no task: pytest's own plugins are registered."""
    for name in _IMPORTED_LATE:
        importlib.import_module(name)
    importlib.metadata.entry_points()  # It keeps what it learns of each folder on the path.
    return get_config(prog=sys.argv[0])


def start_configured(
    blank: pytest.Config, arguments: Sequence[str], reporter: Reporter
) -> pytest.Session:
    """A session that obeys the task's ini file, conftest.py files and plugins."""
    args, plugins = [*OPTIONS, *arguments], [reporter, Overrides()]
    blank.invocation_params = replace(blank.invocation_params, args=(*args,), plugins=plugins)
    manager = blank.pluginmanager
    for plugin in plugins:
        manager.register(plugin)
    config = manager.hook.pytest_cmdline_parse(pluginmanager=manager, args=args)
    config._do_configure()
    return _start(config)


def collect(session: pytest.Session, *files: str) -> None:
    session.config.args = [*files]
    session.config.hook.pytest_collection(session=session)


def run(session: pytest.Session, files: Sequence[str], reporter: Reporter) -> None:
    collect(session, *files)
    if not reporter.collection_fault:
        session.config.hook.pytest_runtestloop(session=session)


def _start(config: pytest.Config) -> pytest.Session:
    session = pytest.Session.from_config(config)
    session.exitstatus = pytest.ExitCode.OK
    config.hook.pytest_sessionstart(session=session)
    return session
