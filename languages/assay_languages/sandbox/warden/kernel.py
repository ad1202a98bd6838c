"""System calls that the standard library does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

_CAPABILITY_VERSION_3 = 0x20080522


def syscall(number: int, *arguments: int | bytes | None) -> int:
    return _checked(_libc.syscall(*_as_words(number, *arguments)))


def prctl(option: int, value: int, argument: bytes | None = None) -> None:
    _checked(_libc.prctl(*_as_words(option, value, argument, 0, 0)))


def drop_capabilities() -> None:
    """With no_new_privs, not even root gets them back by running a program."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)()))
    prctl(PR_SET_NO_NEW_PRIVS, 1)


def _as_words(*arguments: int | bytes | None) -> list[object]:
    return [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]


def _checked(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result
