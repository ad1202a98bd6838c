"""The place where one analyzer works: its scratch folder and the confinement it has."""

import fcntl
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from assay_languages.cache import shelf
from assay_languages.errors import SetupError
from assay_languages.sandbox import bubblewrap, folders
from assay_languages.sandbox.cores import Cores
from assay_languages.sandbox.warden import landlock, seccomp
from assay_proto.v1.analyzer_pb2 import (
    CONFINEMENT_BOTH_RINGS,
    CONFINEMENT_INNER_RING,
    CONFINEMENT_NONE,
    Confinement,
)


@dataclass(frozen=True)
class Site:
    jobs: int
    """How many compiles, links and runs may use a core at once."""
    confined: bool
    bubblewrap: Path | None
    scratch: Path
    cores: Cores

    @property
    def confinement(self) -> Confinement.ValueType:
        if not self.confined:
            return CONFINEMENT_NONE
        return CONFINEMENT_BOTH_RINGS if self.bubblewrap else CONFINEMENT_INNER_RING

    @property
    def builds(self) -> Path:
        """Mounted in every sandbox, and writable only in those opened for compilers."""
        return self.scratch / "builds"

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.builds))


@asynccontextmanager
async def open_site(jobs: int, *, confined: bool = True) -> AsyncIterator[Site]:
    if confined:
        _require_inner_ring()
    program = await bubblewrap.find_working() if confined else None
    with _scratch_folder() as scratch:
        site = Site(jobs, confined, program, scratch, Cores(jobs))
        site.builds.mkdir()
        yield site


def _require_inner_ring() -> None:
    way_out = "To run model output unconfined, with all your own rights, pass --no-sandbox."
    if sys.platform != "linux" or not seccomp.is_supported():
        raise SetupError(f"The sandbox needs Linux on x86-64 or 64-bit Arm. {way_out}")
    if not landlock.version():
        raise SetupError(
            "The sandbox needs Landlock, which this kernel does not offer. Use Linux 5.13 or "
            "later with `landlock` in its `lsm=` boot parameter; in a container, use Docker 23 "
            f"or later. {way_out}"
        )


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """A folder that is locked while its owner lives, so that a later one can clear it away."""
    parent = shelf("scratch")
    with FileLock(parent.with_suffix(".lock")):
        for folder in parent.iterdir():
            with suppress(BlockingIOError, FileNotFoundError), _opened(folder) as descriptor:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                folders.remove(folder)
        scratch = Path(tempfile.mkdtemp(dir=parent))
        owner = os.open(scratch, os.O_RDONLY)
        fcntl.flock(owner, fcntl.LOCK_EX)
    try:
        yield scratch
    finally:
        folders.remove(scratch)
        os.close(owner)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
