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


def line_in(file: str, error: BaseException) -> int | None:
    """The last one of that file through which it passed."""
    lines = [at for frame, at in walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else None
