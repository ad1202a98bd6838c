"""The standard streams of a process in a container, and a local port that leads through them.

They travel on the engine's own connection, so they reach a container that has no network, that is
in Docker Desktop's virtual machine, or that is on another host.
"""

import asyncio
import socket
import struct
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, suppress
from typing import Any

from docker import APIClient

from assay.containers.engine import ENGINE_FAULTS

STDOUT = 1
_FRAME_HEADER = struct.Struct(">BxxxL")
_CHUNK_BYTES = 1 << 16
# The docker package loses what arrives together with the HTTP headers, and a gRPC server speaks
# first. So the far end waits for a line from us.
_FAR_END = ("sh", "-c", 'read go && exec socat -b 65536 STDIO "UNIX-CONNECT:$0"')


class Streams:
    def __init__(self, attachment: Any) -> None:
        """From the docker package: a socket, a named pipe, or a file around a Unix socket."""
        self._attachment = attachment
        self._line = getattr(attachment, "_sock", attachment)
        self._line.settimeout(None)

    def send(self, data: bytes) -> None:
        self._line.sendall(data)

    def frames(self) -> Iterator[tuple[int, bytes]]:
        """Each is a descriptor's number and what was written to it, until either side ends."""
        with suppress(OSError), self._line.makefile("rb") as incoming:
            while len(header := incoming.read(_FRAME_HEADER.size)) == _FRAME_HEADER.size:
                number, size = _FRAME_HEADER.unpack(header)
                yield number, incoming.read(size)

    def close(self) -> None:
        with suppress(OSError):
            self._line.shutdown(socket.SHUT_RDWR)
        self._line.close()


@asynccontextmanager
async def tunnel(api: APIClient, container: str, path: str) -> AsyncIterator[str]:
    """Gives a loopback address for a container's Unix socket, whose server must want a token."""

    async def accept(listener: socket.socket) -> None:
        while True:
            near, _ = await asyncio.get_running_loop().sock_accept(listener)
            threading.Thread(target=_carry, args=(near, api, container, path), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        accepting = asyncio.create_task(accept(listener))
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            accepting.cancel()
            await asyncio.wait([accepting])


def _carry(near: socket.socket, api: APIClient, container: str, path: str) -> None:
    """Any fault closes the connection, which is how the caller learns of it."""
    with near, suppress(*ENGINE_FAULTS):
        near.setblocking(True)
        near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        process = api.exec_create(container, [*_FAR_END, path], stdin=True, stderr=False)
        with closing(Streams(api.exec_start(process["Id"], socket=True))) as far:
            far.send(b"\n")
            threading.Thread(target=_carry_back, args=(far, near), daemon=True).start()
            while data := near.recv(_CHUNK_BYTES):
                far.send(data)


def _carry_back(far: Streams, near: socket.socket) -> None:
    try:
        with suppress(OSError):
            for _, data in far.frames():
                near.sendall(data)
    finally:
        with suppress(OSError):
            near.shutdown(socket.SHUT_RDWR)
