"""One worker's sandbox: a warden inside the outer ring, running one confined process at a time."""

import asyncio
import contextlib
import json
import os
import socket
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from assay_languages.errors import WorkerError
from assay_languages.sandbox import bubblewrap, folders, paths
from assay_languages.sandbox.cores import OWN_CORE
from assay_languages.sandbox.process import Ending, Process, allowance
from assay_languages.sandbox.site import Site
from assay_languages.sandbox.warden import priority
from assay_languages.sandbox.warden.messages import MAX_PACKET_BYTES, Launch, Notice, Order
from assay_proto.v1.task_pb2 import Limits

_PROGRAMS_WARDEN = ("assay_languages.sandbox.warden.programs",)


@dataclass(frozen=True)
class Command:
    argv: Sequence[str | Path]
    """It starts with the full path of the program."""
    read: Sequence[Path] = ()
    """What it may read and run, besides the system's programs and libraries."""
    write: Sequence[Path] = ()
    """What it may change, besides the sandbox's `folder` and `temporary`."""
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: Path | None = None
    stdin: bytes = b""
    may_fork: bool = True
    is_brief: bool = False
    """It usually ends soon by itself. Hearing it only then saves a wake-up for each report."""


@dataclass(frozen=True)
class Completed:
    ending: Ending
    stdout: bytes
    stderr: bytes


class Sandbox:
    """Make one, `await open()`, and `await close()` it in the end."""

    def __init__(self, site: Site, *, read: Iterable[Path] = (), builds: bool = False) -> None:
        """`read` is mounted now, and each command names the parts of it that it may read.

        `site.builds` is mounted too; with `builds`, commands may be let to write parts of it.
        """
        self._site = site
        self._root = Path(tempfile.mkdtemp(dir=site.scratch))
        self.folder = self._root / "work"
        self.temporary = self._root / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self._read = [*read, *paths.PYTHON_FILES, paths.PACKAGE, site.builds, site.cores.claims]
        self._write = [self.folder, self.temporary, *([site.builds] if builds else [])]
        self._loop = asyncio.get_running_loop()
        self._ready = self._loop.create_future()
        self._line: socket.socket | None = None
        self._warden: asyncio.subprocess.Process | None = None
        self._process: Process | None = None
        self._holds_ports = False

    @property
    def alive(self) -> bool:
        """Whether it can take another sample, which must find every port free."""
        return self._line is not None and not self._holds_ports

    @property
    def environment(self) -> dict[str, str]:
        """What the warden and every command start with. Nothing is inherited."""
        return {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.temporary),
            "TMPDIR": str(self.temporary),
            "USER": "assay",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "PYTHONHASHSEED": "0",
        }

    async def open(self, warden: Sequence[str | Path] = _PROGRAMS_WARDEN) -> Self:
        """`warden` is a module of this package that calls `serve`, and then its arguments."""
        line = [paths.PYTHON, "-sSPB", paths.PACKAGE / "sandbox" / "enter.py", *warden]
        if self._site.bubblewrap:
            line[:0] = bubblewrap.wrapper(
                self._site.bubblewrap, read=self._read, write=self._write, temporary=self.temporary
            )
        keeps_session = priority.keeps_session()
        self._line, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._loop.add_reader(self._line, self._hear)
        try:
            with far_end, open(self._root / "log", "wb") as log:
                spawn = asyncio.create_subprocess_exec(
                    *line,
                    stdin=far_end.fileno(),
                    stdout=log,
                    stderr=log,
                    cwd=self.folder,
                    env=self.environment,
                    start_new_session=not keeps_session,
                    process_group=0 if keeps_session else None,
                )
                # Cancelling would kill bubblewrap as it starts, which strands its child for ever.
                starting = asyncio.ensure_future(spawn)
                try:
                    await asyncio.shield(starting)
                finally:
                    self._warden = await starting
            await self._ready
            if not self.alive:
                raise WorkerError(self._last_words())
        except BaseException:
            await self.close()
            raise
        return self

    def reset(self, files: Mapping[str, bytes] | None = None) -> None:
        """Leaves exactly these files in `folder`. No sample code may be running."""
        folders.empty(self.temporary)
        folders.empty(self.folder)
        folders.write_files(self.folder, files or {})

    async def start(self, command: Command, limits: Limits) -> Process:
        """Ends any earlier process first."""
        if self._process:
            await self._process.kill()
            self._process.release()
            self._process = None
        if not self._line:
            raise WorkerError(self._last_words())
        hosts = [paths.HOSTS] if self._site.bubblewrap else []
        launch: Launch = {
            "argv": [*map(str, command.argv)],
            "cwd": str(command.cwd or self.folder),
            "env": {**self.environment, **command.env},
            "read": [*paths.SYSTEM, *paths.PROC, *hosts, *map(str, command.read)],
            "write": [*paths.DEVICES, *map(str, [self.folder, self.temporary, *command.write])],
            "confined": self._site.confined,
            "in_namespaces": self._site.bubblewrap is not None,
            "may_fork": command.may_fork,
            "core": OWN_CORE.get(),
            "claims": str(self._site.cores.claims),
            "allowance": allowance(limits),
        }
        process = Process(self._order, limits, command.stdin, is_brief=command.is_brief)
        self._process = process
        descriptors = process.far_ends()
        self._order({"launch": launch}, descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        return process

    async def run(self, command: Command, limits: Limits) -> Completed:
        process = await self.start(command, limits)
        return Completed(await process.wait(), *process.take_output())

    async def close(self) -> None:
        """The warden ends its process, and then itself, when the line closes."""
        self._hang_up()
        if self._process:
            self._process.release()
            self._process = None
        if self._warden:
            await self._warden.wait()
        folders.remove(self._root)

    def _order(self, order: Order, descriptors: Sequence[int] = ()) -> None:
        if self._line:
            with contextlib.suppress(ConnectionError):  # `_hear` is about to find it dead.
                socket.send_fds(self._line, [json.dumps(order).encode()], descriptors)

    def _hear(self) -> None:
        assert self._line
        packet = b""
        with contextlib.suppress(ConnectionError):
            packet = self._line.recv(MAX_PACKET_BYTES)
        if not packet:
            self._hang_up()
        if self._process:
            notice: Notice = json.loads(packet) if packet else {"fault": self._last_words()}
            self._holds_ports = notice.get("holds_ports", self._holds_ports)
            self._process.notify(notice)
        elif not self._ready.done():
            self._ready.set_result(None)

    def _hang_up(self) -> None:
        if self._line:
            self._loop.remove_reader(self._line)
            self._line.close()
            self._line = None

    def _last_words(self) -> str:
        said = b""
        with contextlib.suppress(FileNotFoundError):
            said = (self._root / "log").read_bytes()[-1500:]
        return f"a worker died. {said.decode(errors='replace')}".strip()
