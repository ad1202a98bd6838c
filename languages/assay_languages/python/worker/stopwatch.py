"""Makes one timed call, as `assay_languages.stopwatch` describes.

Orders come in a fixed sequence, so each is only the size of its input on a line, and that input.
"""

import contextlib
import ctypes
import gc
import os
from typing import Any, BinaryIO

from assay_languages.python.worker import cases
from assay_languages.python.worker.channel import Send, read_job
from assay_languages.python.worker.raised import describe
from assay_languages.sandbox.warden.kernel import prctl
from assay_languages.sandbox.warden.messages import REQUESTS_FD

_LIBC = ctypes.CDLL(None)
_PR_SET_THP_DISABLE = 41
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MIB = 1 << 20
_SMALL_OBJECT_BYTES = 448
# Enough for lazy imports and the interpreter's specialising, and each process pays for them.
_WARM_UP_CALLS = 5


def run() -> None:
    with open(REQUESTS_FD, "rb") as requests:
        job, send = read_job(requests)
        file, text = cases.settle_in(job)
        try:
            _obey(job, file, text, requests, send)
        except BaseException as error:
            send("failed", message=describe(error, file).message)
        # The warden still has to read this process.
        requests.read()


def _obey(job: dict[str, Any], file: str, text: bytes, requests: BinaryIO, send: Send) -> None:
    (warm_up,) = cases.read_calls([_next_input(requests)])
    code = compile(text, file, "exec", dont_inherit=True)
    find = cases.finder(cases.load(job, code, job["module"]), job["entry_point"])
    for arguments in warm_up[:_WARM_UP_CALLS]:
        with contextlib.suppress(Exception):
            find()(*arguments)
    send("ready")

    (arguments,) = cases.read_calls([_next_input(requests)])
    function = find()
    ballast = _use_up_slack()
    send("ready")

    _next_input(requests)
    returned = function(*arguments)
    send("called")

    _next_input(requests)
    del ballast
    send("told", value=cases.Writer().text_of(cases.result_of(job, function, arguments, returned)))


def _next_input(requests: BinaryIO) -> str:
    if not (size := requests.readline()):
        os._exit(1)
    return requests.read(int(size)).decode()


def _use_up_slack() -> list[bytes]:
    """From here on, whatever is allocated shows as resident memory, until the result is let go."""
    prctl(_PR_SET_THP_DISABLE, 1)
    # This fills the free pools of Python's own allocator.
    ballast = [bytes(_SMALL_OBJECT_BYTES) for _ in range(_MIB // 2 // _SMALL_OBJECT_BYTES)]
    gc.freeze()
    if hasattr(_LIBC, "malloc_trim"):  # Only glibc has it.
        _LIBC.malloc_trim(0)
        # The warden would miss a smaller block that was given back.
        _LIBC.mallopt(_M_TRIM_THRESHOLD, _MIB)
        _LIBC.mallopt(_M_MMAP_THRESHOLD, _MIB)
    return ballast
