"""The two clients. docs/api.md describes them."""

import asyncio
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Self, TypeVar

from assay.api import calls
from assay.api.arguments import AnyPath, Engine, Fields, Files, Responses, Tasks
from assay.client.line import Line, in_thread
from assay.client.private import PrivateService
from assay.server.credentials import NO_CREDENTIALS, Credentials
from assay_languages.errors import InputError
from assay_proto.v1.assay_pb2 import Candidate, CheckResponse, RankResponse
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Limits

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
        self.credentials = NO_CREDENTIALS if address is None else credentials or Credentials()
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

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        if self._private:
            self._private.close()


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

    def score(
        self,
        tasks: Tasks,
        responses: Responses,
        *,
        measures: Iterable[str] | None = None,
        extract: str = "smart",
        profile: str = "assay",
        engine: Engine | None = None,
        limits: Limits | Fields | None = None,
        cache: bool = True,
    ) -> list[Result]:
        """One result for each response, in their order."""
        return self._call(
            lambda line, address: calls.score(
                line,
                address,
                tasks,
                responses,
                measures=measures,
                extract=extract,
                profile=profile,
                engine=engine,
                limits=limits,
                cache=cache,
            )
        )

    def check(
        self,
        path: AnyPath,
        *,
        folder: AnyPath | None = None,
        files: Files | None = None,
        partner: AnyPath | None = None,
        stages: Iterable[str] | None = None,
        engine: Engine = "auto",
        limits: Limits | Fields | None = None,
    ) -> list[CheckResponse]:
        """Checks a source file and its tests. Gives static, lint, run and mutation, in order."""
        about = calls.subject(path, folder, files, partner, engine, limits)
        return self._call(partial(calls.check, about=about, stages=stages))

    def rank(
        self,
        path: AnyPath,
        candidates: Iterable[Candidate | Fields],
        *,
        folder: AnyPath | None = None,
        files: Files | None = None,
        partner: AnyPath | None = None,
        mutation: bool = True,
        engine: Engine = "auto",
        limits: Limits | Fields | None = None,
    ) -> RankResponse:
        """Tries each candidate test or change on its own, and puts the best first."""
        about = calls.subject(path, folder, files, partner, engine, limits)
        return self._call(
            partial(calls.rank, about=about, candidates=candidates, mutation=mutation)
        )

    def _call(self, work: Callable[[Line, str], _Value]) -> _Value:
        return work(Line(self._service.credentials), self._service.address())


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

    async def aclose(self) -> None:
        """Ends a private service."""
        await asyncio.to_thread(self._service.close)

    async def score(
        self,
        tasks: Tasks,
        responses: Responses,
        *,
        measures: Iterable[str] | None = None,
        extract: str = "smart",
        profile: str = "assay",
        engine: Engine | None = None,
        limits: Limits | Fields | None = None,
        cache: bool = True,
    ) -> list[Result]:
        """One result for each response, in their order."""
        return await self._call(
            lambda line, address: calls.score(
                line,
                address,
                tasks,
                responses,
                measures=measures,
                extract=extract,
                profile=profile,
                engine=engine,
                limits=limits,
                cache=cache,
            )
        )

    async def check(
        self,
        path: AnyPath,
        *,
        folder: AnyPath | None = None,
        files: Files | None = None,
        partner: AnyPath | None = None,
        stages: Iterable[str] | None = None,
        engine: Engine = "auto",
        limits: Limits | Fields | None = None,
    ) -> list[CheckResponse]:
        """Checks a source file and its tests. Gives static, lint, run and mutation, in order."""
        about = calls.subject(path, folder, files, partner, engine, limits)
        return await self._call(partial(calls.check, about=about, stages=stages))

    async def rank(
        self,
        path: AnyPath,
        candidates: Iterable[Candidate | Fields],
        *,
        folder: AnyPath | None = None,
        files: Files | None = None,
        partner: AnyPath | None = None,
        mutation: bool = True,
        engine: Engine = "auto",
        limits: Limits | Fields | None = None,
    ) -> RankResponse:
        """Tries each candidate test or change on its own, and puts the best first."""
        about = calls.subject(path, folder, files, partner, engine, limits)
        return await self._call(
            partial(calls.rank, about=about, candidates=candidates, mutation=mutation)
        )

    async def _call(self, work: Callable[[Line, str], _Value]) -> _Value:
        return await in_thread(
            lambda line: work(line, self._service.address()), self._service.credentials
        )
