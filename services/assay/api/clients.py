"""The two clients. docs/api.md describes them."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from assay.api import calls
from assay.client.line import Line
from assay.client.private import PrivateService
from assay.rpc.credentials import NO_CREDENTIALS, Credentials
from assay_languages.errors import InputError

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


class _Service:
    """The one at a given address, or else our own, which starts when first asked for."""

    def __init__(
        self,
        address: str | None,
        credentials: Credentials | None,
        jobs: int | None,
        *,
        sandbox: bool,
    ) -> None:
        if address is not None and (jobs is not None or not sandbox):
            raise InputError("jobs and sandbox are for a private service, not one with an address")
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs is {jobs}; it must be at least 1")
        if address is None and credentials:
            raise InputError("credentials are for a service with an address, not a private one")
        self._credentials = NO_CREDENTIALS if address is None else credentials or Credentials()
        self._address = address
        self._start = partial(PrivateService, jobs=jobs, sandbox=sandbox)
        self._private: PrivateService | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def address(self) -> str:
        # The lock is not taken once there is an address, so a fork cannot inherit it held.
        if self._address is None:
            with self._lock:
                if self._address is None and not self._is_closed:
                    self._private = self._start()
                    self._address = self._private.address
        if self._is_closed or self._address is None:
            raise InputError("the client is closed")
        return self._address

    def line(self) -> Line:
        return Line(self.address(), self._credentials)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        if self._private:
            self._private.close()


def _blocking(
    call: Callable[Concatenate[Line, _Arguments], _Value],
) -> Callable[Concatenate["Client", _Arguments], _Value]:
    @wraps(call)
    def method(self: "Client", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Value:
        return call(self._service.line(), *args, **kwargs)

    return method


def _awaited(
    call: Callable[Concatenate[Line, _Arguments], _Value],
) -> Callable[Concatenate["AsyncClient", _Arguments], Coroutine[Any, Any, _Value]]:
    @wraps(call)
    async def method(
        self: "AsyncClient", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Value:
        line = await asyncio.to_thread(self._service.line)
        return await line.in_thread(partial(call, line, *args, **kwargs))

    return method


class Client:
    """Calls the service at `address`, or starts a private one. Threads and forks may share it."""

    def __init__(
        self,
        address: str | None = None,
        *,
        credentials: Credentials | None = None,
        jobs: int | None = None,
        sandbox: bool = True,
    ) -> None:
        self._service = _Service(address, credentials, jobs, sandbox=sandbox)
        # Now, so that processes which are forked later find it running.
        self._service.address()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> str:
        """Where another process can reach the same service."""
        return self._service.address()

    def close(self) -> None:
        """Ends a private service, unless this is a fork of the process that started it."""
        self._service.close()

    score = _blocking(calls.score)
    check = _blocking(calls.check)
    rank = _blocking(calls.rank)


class AsyncClient:
    """The same for asyncio. A private service starts on entering, or at the first call."""

    def __init__(
        self,
        address: str | None = None,
        *,
        credentials: Credentials | None = None,
        jobs: int | None = None,
        sandbox: bool = True,
    ) -> None:
        self._service = _Service(address, credentials, jobs, sandbox=sandbox)

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(self._service.address)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    @property
    def address(self) -> str:
        """Where another process can reach the same service. It waits for a private one to start."""
        return self._service.address()

    async def aclose(self) -> None:
        """Ends a private service."""
        await asyncio.to_thread(self._service.close)

    score = _awaited(calls.score)
    check = _awaited(calls.check)
    rank = _awaited(calls.rank)
