"""What an exception means for a verdict. `faults` adds what needs pytest."""

import os
from traceback import walk_tb
from typing import NamedTuple

MAX_MESSAGE = 1500
# Each sandbox has its own, which would make equal answers give different messages.
FOLDER = os.path.join(os.getcwd(), "")


class Fault(NamedTuple):
    status: str
    """The status that it gives the whole response."""
    message: str
    line: int | None = None
    origin: str = ""
    """`PATH:LINE`, if it was raised in another of the task's files than that of `line`."""


def describe(error: BaseException, file: str) -> Fault:
    try:
        text = str(error).replace(FOLDER, "")
    except Exception:
        text = "<unprintable>"
    message = f"{type(error).__name__}: {text}".removesuffix(": ")[:MAX_MESSAGE]
    return Fault(status_of(error), message, line_in(file, error))


def status_of(error: BaseException) -> str:
    if isinstance(error, MemoryError) or _is_refused_thread(error):
        return "memory_limit"
    return "early_exit" if isinstance(error, SystemExit | KeyboardInterrupt) else "runtime_error"


def _is_refused_thread(error: BaseException) -> bool:
    """The kernel's limit can stop a flood of threads before the warden's next look does."""
    return type(error) is RuntimeError and "can't start new thread" in (
        each for each in error.args if type(each) is str
    )


def origin_outside(file: str, error: BaseException) -> str:
    """The last place in the task through which it passed, unless that is in this file."""
    places: list[tuple[object, object]] = [
        (frame.f_code.co_filename, at) for frame, at in walk_tb(error.__traceback__)
    ]
    if type(error) in (SyntaxError, IndentationError, TabError):
        places.append((getattr(error, "filename", None), getattr(error, "lineno", None)))
    for path, line in reversed(places):
        if type(path) is str and type(line) is int and path.startswith(FOLDER):
            origin = f"{path.removeprefix(FOLDER)[:MAX_MESSAGE]}:{line}"
            return "" if path == file else origin.encode(errors="replace").decode()
    return ""


def line_in(file: str, error: BaseException) -> int | None:
    """The last one of that file through which it passed."""
    lines = [at for frame, at in walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else None
