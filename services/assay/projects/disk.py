"""Reads a project's files, and not again while they stay the same."""

import os
import stat
import threading
import time

from cachetools import LRUCache

from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_BYTES, MIB

_OVERHEAD_BYTES = 512
# File times are coarse, so a file this fresh could change again without showing it.
_SETTLED_SECONDS = 2.0

_known: LRUCache[str, tuple[tuple[int, ...], bytes]] = LRUCache(
    4 * MAX_TASK_BYTES, lambda entry: len(entry[1]) + _OVERHEAD_BYTES
)
_lock = threading.Lock()


def read_file(path: str, status: os.stat_result) -> bytes:
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is not a regular file")
    if status.st_size > MAX_TASK_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TASK_BYTES // MIB} MiB")
    stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    with _lock:
        known = _known.get(path)
    if known and known[0] == stamp:
        return known[1]
    settled = time.time() - max(status.st_mtime, status.st_ctime) >= _SETTLED_SECONDS
    with open(path, "rb") as file:
        content = file.read()
    if settled:
        with _lock:
            _known[path] = stamp, content
    return content
