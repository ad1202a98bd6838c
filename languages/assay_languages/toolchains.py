"""Finds the programs that Assay drives, installing the pinned ones when first needed."""

import asyncio
import contextlib
import os
import shutil
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import structlog

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import SetupError
from assay_languages.settings import uses_system_toolchains

log = structlog.get_logger()


@dataclass(frozen=True)
class Toolchain:
    name: str
    packages: tuple[str, ...]
    """conda-forge's packages, with their pinned versions."""

    async def find(self, program: str) -> Path:
        """The real path of one of its programs: the pinned one, or the machine's if so set."""
        if not uses_system_toolchains():
            return (await self.prefix() / "bin" / program).resolve()
        if found := shutil.which(program):
            return Path(found).resolve()
        raise SetupError(
            f"{program} is not on PATH. Install it, or unset ASSAY_TOOLCHAINS to let Assay do so."
        )

    async def prefix(self) -> Path:
        """The folder of the pinned packages, which are installed if need be."""
        folder = shelf("toolchains") / f"{self.name}-{digest(*self.packages)[:8]}"
        return await built_once(folder, self._install)

    async def _install(self, prefix: Path) -> None:
        import rattler

        log.info("installing toolchain", packages=self.packages)
        downloads = shelf("downloads")
        try:
            records = await rattler.solve(
                ["conda-forge"],
                self.packages,
                gateway=rattler.Gateway(cache_dir=downloads / "index"),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(
                records, prefix, cache_dir=downloads / "packages", show_progress=False
            )
        except Exception as error:  # rattler's errors have no common base.
            raise SetupError(
                f"Cannot install {', '.join(self.packages)} from conda-forge: {error}. "
                "Set ASSAY_TOOLCHAINS=system to use this machine's own."
            ) from error


async def run_trusted(
    argv: Sequence[str | Path],
    *,
    purpose: str,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Runs a tool unconfined, with the user's network and settings, and returns its stdout.

    This is for fetching libraries and building workers. It must never touch a response,
    or run anything that a task supplies. `purpose` completes "Cannot ...".
    """
    try:
        process = await asyncio.create_subprocess_exec(
            *argv,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
    except OSError as error:
        raise SetupError(f"Cannot {purpose}: {argv[0]}: {error.strerror}") from error
    try:
        stdout, stderr = await process.communicate()
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.send_signal(signal.SIGKILL)
    if process.returncode:
        said = (stdout + stderr).decode(errors="replace").strip()
        raise SetupError(f"Cannot {purpose}: {said[-1500:]}")
    return stdout.decode(errors="replace")
