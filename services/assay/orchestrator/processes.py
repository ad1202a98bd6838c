"""Runs an analyzer as a child process."""

import asyncio
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

from assay.machine import require_linux
from assay.server.transport import TOKEN_VARIABLE
from assay_languages.errors import SetupError

_STOP_SECONDS = 15
# A socket's path has at most 107 bytes, and gRPC reads it as part of a URI.
_FIT_FOR_SOCKETS = re.compile(r"[\w/.-]{1,70}", re.ASCII)
# The shell outlives both the analyzer and us, so the folder goes whichever of the two is killed.
_RUN_THEN_REMOVE = '"$@"; code=$?; chmod -R u+rwX "$TMPDIR"; rm -rf "$TMPDIR"; exit $code'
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
    require_linux("the local runtime", "start Docker and pass --runtime docker")
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(socket_folder())
        address = f"unix:{folder}/analyzer.sock"
        counting = {_METRICS_VARIABLE: str(metrics_folder)} if metrics_folder else {}
        spawn = asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _RUN_THEN_REMOVE, "assay"),
            # -P keeps modules in the user's folder from shadowing ours.
            *(sys.executable, "-P", "-m", "assay.server", "--until-stdin-closes"),
            *("--language", language, "--listen", address, "--jobs", str(jobs)),
            "--background" if for_batches else "--local-projects",
            *(() if sandbox else ("--no-sandbox",)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=stack.enter_context(log.open("ab")) if log else None,
            env={**_environment_without_keys(), **counting, "TMPDIR": folder},
            # Ctrl-C then reaches only us, and cannot pass for a crash of the analyzer.
            start_new_session=True,
        )
        # Cancelling the start would kill only the shell, and then wait on the analyzer's pipes.
        starting = asyncio.ensure_future(spawn)
        try:
            await asyncio.shield(starting)
        finally:
            process = await starting
            stack.push_async_callback(_stop, process)
        assert process.stdout
        line = (await process.stdout.readline()).decode(errors="replace").strip()
        if line != "ready":
            cause = line or f"it ended without a word; see {log or 'its log'}"
            raise SetupError(f"the {language} analyzer cannot start: {cause}")
        yield address


def _environment_without_keys() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name not in _key_variables and not _USUAL_KEY_VARIABLE.fullmatch(name)
    }


async def _stop(process: asyncio.subprocess.Process) -> None:
    assert process.stdin
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), _STOP_SECONDS)
    except TimeoutError:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
