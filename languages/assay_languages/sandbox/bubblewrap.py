"""The outer ring: namespaces in which a worker has no network, and sees only what is mounted."""

import asyncio
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

import structlog

from assay_languages import settings
from assay_languages.errors import SetupError
from assay_languages.sandbox import paths
from assay_languages.toolchains import Toolchain

log = structlog.get_logger()

BUBBLEWRAP = Toolchain("bubblewrap", ("bubblewrap=0.11.1",))


async def find_working() -> Path | None:
    """The bubblewrap program; None where this machine lets it make no namespaces."""
    if not settings.allows_namespaces():
        return None
    try:
        program = await BUBBLEWRAP.find("bwrap")
    except SetupError as error:
        log.warning("no outer ring", cause=str(error))
        return None
    line = [*wrapper(program, read=paths.PYTHON_FILES, write=()), str(paths.PYTHON), "--version"]
    # Cancelling a thread kills nothing. Killed as it starts, bubblewrap strands its child for ever.
    trial = await asyncio.to_thread(lambda: subprocess.run(line, capture_output=True))
    if trial.returncode:
        log.warning("no outer ring", cause=trial.stderr.decode(errors="replace").strip())
        return None
    return program


def wrapper(
    program: Path, *, read: Iterable[Path], write: Iterable[Path], temporary: Path | None = None
) -> list[str]:
    """The start of a command line. Every path is the same inside as outside."""
    mounts = dict.fromkeys([*paths.SYSTEM, *map(str, read)], "--ro-bind-try")
    mounts |= dict.fromkeys(map(str, write), "--bind")
    line = [str(program), "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    line += ["--hostname", "assay", "--proc", "/proc", "--dev", "/dev"]
    line += ["--ro-bind", str(paths.OWN_HOSTS), paths.HOSTS]
    for shared in ("/tmp", "/dev/shm"):
        # Making it writable would do the same to everything that is mounted beneath it.
        if temporary and not any(os.path.commonpath([shared, path]) == shared for path in mounts):
            line += ["--bind", str(temporary), shared]
    for path in sorted(mounts):
        if not _is_already_visible(path, mounts):
            line += [mounts[path], path, path]
    return [*line, "--"]


def _is_already_visible(path: str, mounts: dict[str, str]) -> bool:
    nearest = next((str(up) for up in Path(path).parents if str(up) in mounts), None)
    return nearest is not None and mounts[nearest] == mounts[path]
