"""What an exception under pytest means for a verdict, said without rendering its traceback."""

import builtins
from typing import Any

import pytest
from _pytest.fixtures import FixtureLookupError

from assay_languages.python.worker.raised import (
    FOLDER,
    MAX_MESSAGE,
    Fault,
    line_in,
    origin_outside,
    status_of,
)

_ASSERTIONS = (AssertionError, pytest.fail.Exception)
_EXIT = pytest.exit.Exception
# By name, since older versions of pytest and Python lack some.
_WRAPPERS = ("CollectError", "ConftestImportFailure", "PluginImportFailure")
_GROUP: Any = getattr(builtins, "BaseExceptionGroup", ())


def describe(error: BaseException, answer_file: str) -> Fault:
    if type(error).__name__ in _WRAPPERS:
        error = error.__cause__ or error
    line, origin = line_in(answer_file, error), origin_outside(answer_file, error)
    return Fault(_status(error), message_of(error), line, origin)


def message_of(error: BaseException) -> str:
    try:
        if isinstance(error, FixtureLookupError):
            text = error.msg or f"fixture {error.argname!r} not found"
        elif isinstance(error, _GROUP):
            text = f"{error.message}: " + "; ".join(map(message_of, error.exceptions[:5]))
        else:
            text = str(error)
    except Exception:
        text = "<unprintable>"
    text = text.replace(FOLDER, "")
    name = type(error).__name__
    if not (name == "AssertionError" and text.startswith("assert ")):
        text = f"{name}: {text}" if text else name
    return text[:MAX_MESSAGE].encode(errors="replace").decode()


def _status(error: BaseException) -> str:
    if isinstance(error, _EXIT):
        return "early_exit"
    return "failed" if isinstance(error, _ASSERTIONS) else status_of(error)
