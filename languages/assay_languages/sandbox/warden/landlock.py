"""Landlock: which files a process may touch, and which processes it may signal or inspect."""

import os
import stat
import struct
from collections.abc import Iterable
from functools import cache

from assay_languages.sandbox.warden.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE, _IOCTL_DEV = 1 << 14, 1 << 15
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL_DEV

GUARDS_TRUNCATE_SINCE = 3
SCOPES_SIGNALS_SINCE = 6
_ABSTRACT_SOCKETS_AND_SIGNALS = 0b11
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_RIGHTS_KNOWN = 16


@cache
def version() -> int:
    """The kernel's Landlock ABI; 0 when it has none."""
    try:
        return syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(read: Iterable[str], write: Iterable[str]) -> None:
    """Leaves this process and its descendants only these paths. Missing ones are passed over."""
    handled = (1 << _RIGHTS_BY_VERSION.get(version(), _RIGHTS_KNOWN)) - 1
    scopes = _ABSTRACT_SOCKETS_AND_SIGNALS if version() >= SCOPES_SIGNALS_SINCE else 0
    attributes = struct.pack("QQQ", handled, 0, scopes)
    ruleset = syscall(_CREATE_RULESET, attributes, len(attributes), 0)
    for path in read:
        _allow(ruleset, path, _READ)
    for path in write:
        _allow(ruleset, path, handled & ~_MAKE_DEVICES)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except (FileNotFoundError, PermissionError):
        return
    if not stat.S_ISDIR(os.fstat(target).st_mode):
        rights &= _ON_FILES
    syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
    os.close(target)
