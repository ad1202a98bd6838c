"""Runs an analyzer as a child process."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from assay.analyzer import STANDBY_FLAG
from assay.machine import require_linux
from assay.rpc import TOKEN_VARIABLE
from assay_languages.errors import SetupError

_STOP_SECONDS = 15
# A socket's path has at most 107 bytes, and gRPC reads it as part of a URI.
_FIT_FOR_SOCKETS = re.compile(r"[\w/.-]{1,70}", re.ASCII)
# The shell outlives both the analyzer and us, so the folder goes whichever of the two is killed.
_RUN_THEN_REMOVE = (
    '"$@"; code=$?; PATH=/usr/bin:/bin:$PATH; '
    'chmod -R u+rwX "$TMPDIR"; rm -rf "$TMPDIR"; exit $code'
)
_USUAL_KEY_VARIABLE = re.compile(r"OPENAI_.*|.*API_?KEY", re.IGNORECASE)
# prometheus_client counts in this folder. An inherited one would be another program's.
_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_key_variables = {TOKEN_VARIABLE, _METRICS_VARIABLE}


def withhold(variable: str) -> None:
    """Analyzers that start from now on do not inherit this environment variable."""
    _key_variables.add(variable)


@contextmanager
def socket_folder() -> Iterator[str]:
    """A private folder, which goes afterwards."""
    parent = tempfile.gettempdir()
    folder = tempfile.mkdtemp(
        prefix="assay-", dir=parent if _FIT_FOR_SOCKETS.fullmatch(parent) else "/tmp"
    )
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@dataclass(frozen=True)
class _Child:
    """An analyzer that has not been told its language."""

    process: subprocess.Popen[bytes]
    folder: str
    environment: dict[str, str]


_started_ahead: list[_Child] = []


@contextmanager
def analyzer_ahead() -> Iterator[None]:
    """Starts the next `analyzer_process` now, so that it loads while we do.

    This module must therefore be quick to import.
    """
    with _child(_environment(None)) as child:
        _started_ahead.append(child)
        try:
            yield
        finally:
            _started_ahead.clear()


@asynccontextmanager
async def analyzer_process(
    language: str,
    *,
    jobs: int,
    sandbox: bool,
    log: Path | None,
    for_batches: bool = False,
    metrics_folder: Path | None = None,
) -> AsyncIterator[str]:
    """Gives its address once it serves, or raises SetupError. With no `log`, it shares our stderr.

    One for batches yields the CPU to other work, and lets no task name a folder.
    """
    environment = _environment(metrics_folder)
    async with AsyncExitStack() as stack:
        # It is held for as long as the child lives, which may open it after we have given up.
        shared_log = stack.enter_context(_shared(log)) if log else None
        if _started_ahead and _started_ahead[0].environment == environment:
            child = _started_ahead.pop()
        else:
            child = stack.enter_context(_child(environment))
        stack.push_async_callback(_stop, child.process)
        address = f"unix:{child.folder}/analyzer.sock"
        arguments = [
            *("--language", language, "--listen", address, "--jobs", str(jobs)),
            "--until-stdin-closes",
            "--background" if for_batches else "--local-projects",
            *(() if sandbox else ("--no-sandbox",)),
        ]
        if (line := await _tell(child.process, arguments, shared_log)) != "ready":
            cause = line or f"it ended without a word; see {log or 'its log'}"
            raise SetupError(f"the {language} analyzer cannot start: {cause}")
        yield address


@contextmanager
def _shared(log: Path) -> Iterator[str]:
    """A path to our own descriptor. One such as /dev/stdout would mean another file to a child."""
    with open(log, "ab") as opened:
        yield f"/proc/{os.getpid()}/fd/{opened.fileno()}"


def _environment(metrics_folder: Path | None) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in _key_variables and not _USUAL_KEY_VARIABLE.fullmatch(name)
    }
    return inherited | ({_METRICS_VARIABLE: str(metrics_folder)} if metrics_folder else {})


@contextmanager
def _child(environment: dict[str, str]) -> Iterator[_Child]:
    require_linux("the local runtime", "start Docker and pass --runtime docker")
    # -P keeps modules in the user's folder from shadowing ours.
    analyzer = (sys.executable, "-P", "-m", "assay.analyzer", STANDBY_FLAG)
    with (
        socket_folder() as folder,
        subprocess.Popen(
            ["/bin/sh", "-c", _RUN_THEN_REMOVE, "assay", *analyzer],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**environment, "TMPDIR": folder},
            # Ctrl-C then reaches only us, and cannot pass for a crash of the analyzer.
            start_new_session=True,
        ) as process,
    ):
        try:
            yield _Child(process, folder, environment)
        finally:
            _kill(process)


async def _tell(process: subprocess.Popen[bytes], arguments: list[str], log: str | None) -> str:
    """Gives the line that it answers with, which is empty if it has ended."""
    assert process.stdin
    assert process.stdout
    with suppress(BrokenPipeError):
        process.stdin.write(json.dumps({"arguments": arguments, "log": log}).encode() + b"\n")
    await _until_readable(process.stdout.fileno())
    return process.stdout.readline().decode(errors="replace").strip()


async def _stop(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    process.stdin.close()
    ended = os.pidfd_open(process.pid)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(_STOP_SECONDS):
                await _until_readable(ended)
    finally:
        os.close(ended)
        _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


async def _until_readable(descriptor: int) -> None:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)
