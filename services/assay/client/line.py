"""Calls to the service. They block, since gRPC's asyncio form is not at home in many threads."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

import grpc

from assay.rpc.credentials import Credentials, open_blocking_channel, refusal, signed, silence
from assay_languages.errors import AssayError, InputError, ServiceError, SetupError
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub

_FAULTS: dict[grpc.StatusCode, type[AssayError]] = {
    grpc.StatusCode.INVALID_ARGUMENT: InputError,
    grpc.StatusCode.NOT_FOUND: InputError,
    grpc.StatusCode.PERMISSION_DENIED: InputError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: InputError,
    grpc.StatusCode.FAILED_PRECONDITION: SetupError,
    grpc.StatusCode.UNIMPLEMENTED: SetupError,
}

_Value = TypeVar("_Value")


class Line:
    """One thread makes calls over it, and any other may cut it."""

    def __init__(self, address: str, credentials: Credentials) -> None:
        self._address = address
        self._credentials = credentials
        self._lock = threading.Lock()
        self._is_cut = threading.Event()
        self._channel: grpc.Channel | None = None

    @contextmanager
    def stub(self) -> Iterator[AssayServiceStub]:
        """Leaving cancels its calls. No channel is kept, so none is shared with a forked child."""
        with self._lock:
            if self._is_cut.is_set():
                raise asyncio.CancelledError
            self._channel = channel = open_blocking_channel(self._address, self._credentials)
        try:
            with channel:
                yield signed(AssayServiceStub(channel), self._credentials)
        except grpc.RpcError as error:
            if fault := _FAULTS.get(error.code()):
                raise fault(error.details()) from None
            if why := refusal(error, self._credentials):
                raise SetupError(f"the service at {self._address} cannot be used: {why}") from None
            why = silence(error, self._credentials)
            raise ServiceError(f"the service at {self._address} gave no answer: {why}") from None

    def pause(self, seconds: float) -> None:
        self._is_cut.wait(seconds)

    async def in_thread(self, work: Callable[[], _Value]) -> _Value:
        """For work that uses this line. Cancelling cuts it, and waits for the work to end."""
        # The loop's own pool is small, and long calls would hold up whatever else uses it.
        pool = ThreadPoolExecutor(1, "assay")
        working = asyncio.get_running_loop().run_in_executor(pool, work)
        pool.shutdown(wait=False)
        try:
            return await asyncio.shield(working)
        except asyncio.CancelledError:
            self._cut()
            with suppress(Exception):
                await working
            raise

    def _cut(self) -> None:
        with self._lock:
            self._is_cut.set()
            if self._channel:
                self._channel.close()
