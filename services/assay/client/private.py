"""A service in a child process, which ends when its owner does."""

import os
import subprocess
import sys
import weakref

from assay.machine import require_linux
from assay_languages.errors import SetupError

_STOP_SECONDS = 30


class PrivateService:
    def __init__(self, *, jobs: int | None, sandbox: bool) -> None:
        require_linux("a private service", "give the address of an `assay serve`")
        process = subprocess.Popen(
            # -P keeps modules in the user's folder from shadowing ours.
            [sys.executable, "-P", "-m", "assay.service", f"--jobs={jobs or 0}"]
            + ["--no-sandbox"] * (not sandbox),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"GRPC_VERBOSITY": "ERROR", **os.environ},
            # Ctrl-C in a notebook then ends one call, and not the service.
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _stop, process, os.getpid())
        assert process.stdout
        with process.stdout:
            self.address = process.stdout.readline().decode(errors="replace").strip()
        if not self.address.startswith("unix:"):
            self.close()
            raise SetupError(f"the service cannot start: {self.address or 'see standard error'}")


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    assert process.stdin
    process.stdin.close()
    if os.getpid() != owner:
        return
    # Forked children may still hold its stdin open.
    process.terminate()
    try:
        process.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
