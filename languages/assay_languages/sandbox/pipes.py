"""The host's ends of a confined process's pipes. Neither side can block the other for ever."""

import asyncio
import os
from collections.abc import Callable

_CHUNK_BYTES = 1 << 16


class Inflow:
    """Gathers what is written to `far_end`, calling `on_data` with the size of each piece."""

    def __init__(self, on_data: Callable[[int], None]) -> None:
        self._descriptor, self.far_end = os.pipe()
        os.set_blocking(self._descriptor, False)
        self.data = bytearray()
        self._on_data = on_data
        self._is_heard = True
        self._loop: asyncio.AbstractEventLoop | None = None

    def listen(self) -> None:
        """From now on it reads as soon as there is something, and not only in `drain`."""
        if self._is_heard:
            self._loop = asyncio.get_running_loop()
            self._loop.add_reader(self._descriptor, self._read)

    def drain(self) -> None:
        while self._read():
            pass

    def ignore(self) -> None:
        """It reads no more. The writer comes to wait, where `close` would give it an error."""
        if self._is_heard and self._loop:
            self._loop.remove_reader(self._descriptor)
        self._is_heard = False

    def close(self) -> None:
        self.ignore()
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    def _read(self) -> bool:
        if not self._is_heard:
            return False
        try:
            piece = os.read(self._descriptor, _CHUNK_BYTES)
        except BlockingIOError:
            return False
        if not piece:
            self.close()
            return False
        self.data += piece
        self._on_data(len(piece))
        return True


class Outflow:
    """Feeds `far_end` as fast as it is read. What a dead reader leaves is dropped."""

    def __init__(self) -> None:
        self._descriptor: int | None
        self.far_end, self._descriptor = os.pipe()
        os.set_blocking(self._descriptor, False)
        self._unsent = bytearray()
        self._is_last = False
        self._loop = asyncio.get_running_loop()

    def send(self, data: bytes, *, last: bool = False) -> None:
        self._unsent += data
        self._is_last = last
        self._write()

    def close(self) -> None:
        if self._descriptor is not None:
            self._loop.remove_writer(self._descriptor)
            os.close(self._descriptor)
            self._descriptor = None

    def _write(self) -> None:
        if self._descriptor is None:
            return
        try:
            del self._unsent[: os.write(self._descriptor, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()
        if self._unsent:
            self._loop.add_writer(self._descriptor, self._write)
        elif self._is_last:
            self.close()
        else:
            self._loop.remove_writer(self._descriptor)
