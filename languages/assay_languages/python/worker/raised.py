"""What an exception from a solution means for a case. Unlike `faults`, it needs no pytest."""

from traceback import walk_tb
from typing import NamedTuple

_MAX_MESSAGE = 1500


class Fault(NamedTuple):
    status: str
    message: str
    line: int | None = None


def describe(error: BaseException, file: str) -> Fault:
    status = "runtime_error"
    if isinstance(error, MemoryError):
        status = "memory_limit"
    elif isinstance(error, SystemExit | KeyboardInterrupt):
        status = "early_exit"
    try:
        text = str(error)
    except Exception:
        text = "<unprintable>"
    message = f"{type(error).__name__}: {text}".removesuffix(": ")[:_MAX_MESSAGE]
    lines = [at for frame, at in walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return Fault(status, message, lines[-1] if lines else None)
