"""Runs a solution's own main once for each case, each time in a fork with real streams."""

import atexit
import gc
import io
import json
import mmap
import os
import select
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from assay_languages.python.worker.channel import Send
from assay_languages.python.worker.raised import Fault, describe
from assay_languages.sandbox.warden.messages import DESCRIPTOR_COUNT, REPORTS_FD

_CHUNK_BYTES = 1 << 16
_FAULT_BYTES = 1 << 15


def run(job: dict[str, Any], main: Callable[[], object], file: str, send: Send) -> None:
    room = job["output_bytes"]
    send("start", test="0")
    for number, text in enumerate(job["inputs"]):
        printed, fault = _run_case(main, file, text.encode(), room)
        room -= len(printed)
        if room < 0:
            limit = f"{job['output_bytes'] / (1 << 20):g} MiB"
            fault = Fault("output_limit", f"printed more than {limit}")
        if not fault:
            send("end", test=str(number), outcome="passed", value=printed.decode(errors="replace"))
        elif fault.status in ("output_limit", "memory_limit"):
            send("stop", status=fault.status, reason=fault.message)
            return
        else:
            send("end", test=str(number), outcome="errored", message=fault.message, line=fault.line)


def _run_case(
    main: Callable[[], object], file: str, given: bytes, room: int
) -> tuple[bytearray, Fault | None]:
    # A file, unlike a pipe, also suits programs that ask for its size or map it.
    with tempfile.TemporaryFile() as stdin, mmap.mmap(-1, _FAULT_BYTES) as last_words:
        stdin.write(given)
        stdin.seek(0)
        stdout, far_end = os.pipe()
        if (pid := os.fork()) == 0:
            os.dup2(stdin.fileno(), 0)
            os.dup2(far_end, 1)
            for descriptor in (stdout, far_end, *range(REPORTS_FD, DESCRIPTOR_COUNT)):
                os.close(descriptor)
            _be_the_program(main, file, last_words)
        os.close(far_end)
        printed = _read_until_exit(stdout, pid, room)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if said := last_words.read().rstrip(b"\0"):
            return printed, Fault(*json.loads(said))
    how = f"exited with code {code}" if code > 0 else f"ended by signal {-code}"
    return printed, Fault("runtime_error", how) if code else None


def _read_until_exit(stdout: int, pid: int, room: int) -> bytearray:
    """It does not wait for the pipe to close, which a process left behind may keep open."""
    printed = bytearray()
    exited = os.pidfd_open(pid)
    while stdout in select.select([stdout, exited], [], [])[0]:
        if not (piece := os.read(stdout, _CHUNK_BYTES)):
            break
        printed += piece
        if len(printed) > room:
            os.kill(pid, signal.SIGKILL)
            break
    os.close(exited)
    os.close(stdout)
    return printed


def _be_the_program(main: Callable[[], object], file: str, last_words: mmap.mmap) -> NoReturn:
    code = 1
    try:
        # The inherited ones remember what kind of file they were opened on.
        for name, descriptor, mode in (("stdin", 0, "r"), ("stdout", 1, "w")):
            stream = open(descriptor, mode, closefd=False)  # noqa: SIM115
            vars(sys).update({name: stream, f"__{name}__": stream})
        try:
            main()
            code = 0
        except SystemExit as leaving:
            code = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        _shut_down()
    except BaseException as error:
        code = 1
        last_words.write(json.dumps(describe(error, file)).encode())
    finally:
        os._exit(code & 0xFF)


def _shut_down() -> None:
    """Does what an interpreter's exit does for output, without the cost of freeing everything."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    # What the zygote made is frozen, and so is not listed.
    made = [each for each in gc.get_objects() if io.IOBase.__base__ in type(each).__mro__]
    for stream in (sys.stdout, *made, sys.stderr):
        with suppress(Exception):
            stream.flush()
