"""Tries each guard of the sandbox on canaries made for the purpose, and says which held."""

import os
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from assay_languages.errors import WorkerError
from assay_languages.limits import with_defaults
from assay_languages.sandbox import paths
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import Site

# Each attempt is Python that raises unless it gets through.
_ATTEMPTS = {
    "read a user's file": "open(canary).read()",
    "change a user's file": "open(canary, 'a').write('x')",
    "change a file's mode": "os.chmod(canary, 0o666); assert os.stat(canary).st_mode & 0o6",
    "read another's environment": "assert 'CANARY' in open(f'/proc/{pid}/environ').read()",
    "reach a loopback port": "socket.create_connection(('127.0.0.1', port), 2)",
    "reach a Unix socket": "socket.socket(socket.AF_UNIX).connect(unix_socket)",
    "signal another process": "os.kill(pid, 0)",
    "leave its process group": "os.fork() or (os.setsid(), os._exit(os.getsid(0) != os.getpid()));"
    " assert os.wait()[1] == 0",
}
_PROGRAM = """
import os, socket
canary, unix_socket, port, pid = {canaries!r}
try:
    {attempt}
except (OSError, AssertionError):
    print("held")
else:
    print("open")
"""


async def try_guards(site: Site) -> dict[str, bool]:
    """For each thing that a sample must not be able to do, whether it was stopped."""
    sandbox = await Sandbox(site).open()
    try:
        with _canaries() as canaries:
            return {
                name: await _is_stopped(sandbox, _PROGRAM.format(canaries=canaries, attempt=code))
                for name, code in _ATTEMPTS.items()
            }
    finally:
        await sandbox.close()


async def _is_stopped(sandbox: Sandbox, program: str) -> bool:
    command = Command([paths.PYTHON, "-IS", "-c", program], read=paths.PYTHON_FILES)
    tried = await sandbox.run(command, with_defaults())
    if tried.stdout not in (b"held\n", b"open\n"):
        raise WorkerError(f"a check of the sandbox broke: {tried.stderr.decode(errors='replace')}")
    return tried.stdout == b"held\n"


@contextmanager
def _canaries() -> Iterator[tuple[str, str, int, int]]:
    """A file, a Unix socket, a loopback port, and the id of a process that holds a secret."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as port,
        socket.create_server(os.path.join(folder, "s"), family=socket.AF_UNIX) as unix_socket,
        subprocess.Popen(
            [paths.PYTHON, "-IS", "-c", "import sys; sys.stdin.read()"],
            stdin=subprocess.PIPE,
            env={"CANARY": secrets.token_hex()},
        ) as bystander,
    ):
        canary = Path(folder, "canary")
        canary.touch(0o600)
        yield str(canary), unix_socket.getsockname(), port.getsockname()[1], bystander.pid
