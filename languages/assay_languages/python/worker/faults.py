"""What an exception means for a verdict, said without rendering its traceback."""

import builtins
import os
from typing import Any, NamedTuple

import pytest
from _pytest.fixtures import FixtureLookupError

_MAX_MESSAGE = 1500
# Each sandbox has its own, which would make equal answers give different messages.
_FOLDER = os.path.join(os.getcwd(), "")
_ASSERTIONS = (AssertionError, pytest.fail.Exception)
_EXITS = (SystemExit, KeyboardInterrupt, pytest.exit.Exception)
# By name, since older versions of pytest and Python lack some.
_WRAPPERS = ("CollectError", "ConftestImportFailure", "PluginImportFailure")
_GROUP: Any = getattr(builtins, "BaseExceptionGroup", ())


class Fault(NamedTuple):
    status: str
    """The status that it gives the whole response."""
    message: str
    line: int | None


def describe(error: BaseException, answer_file: str) -> Fault:
    if type(error).__name__ in _WRAPPERS:
        error = error.__cause__ or error
    return Fault(_status(error), message_of(error), _line(error, answer_file))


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
    text = text.replace(_FOLDER, "")
    name = type(error).__name__
    if not (name == "AssertionError" and text.startswith("assert ")):
        text = f"{name}: {text}" if text else name
    return text[:_MAX_MESSAGE].encode(errors="replace").decode()


def _status(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory_limit"
    if isinstance(error, _EXITS):
        return "early_exit"
    return "failed" if isinstance(error, _ASSERTIONS) else "runtime_error"


def _line(error: BaseException, answer_file: str) -> int | None:
    line = None
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == answer_file:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line
