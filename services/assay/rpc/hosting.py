"""Puts a service on its address, with health checks and reflection, and drains it at the end."""

import asyncio
import hashlib
import hmac
import resource
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from assay.rpc.calls import Context
from assay.rpc.credentials import Options
from assay.rpc.listener import Listener
from assay.rpc.metrics import REFUSALS
from assay.rpc.transport import SERVER_OPTIONS, TOKEN_KEY, bearer

# For replies that are written and not yet on the wire.
_FLUSH_SECONDS = 1


@asynccontextmanager
async def hosting(
    add_service: Callable[[grpc.aio.Server], None],
    service_name: str,
    listener: Listener,
    options: Options = (),
) -> AsyncIterator[str]:
    """Gives the address, with the port that was chosen for 0.

    Leaving drains the calls. An exception, or being cancelled meanwhile, ends them at once.
    """
    gate = _Gate(listener.token)
    server = grpc.aio.server(interceptors=[gate], options=(*SERVER_OPTIONS, *options))
    add_service(server)
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    names = [service_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)
    address = listener.bind(server)
    await checks.set(service_name, health_pb2.HealthCheckResponse.SERVING)
    await server.start()
    grace = None
    try:
        yield address
        await checks.enter_graceful_shutdown()
        if listener.drain_seconds and await gate.drain(listener.drain_seconds):
            grace = _FLUSH_SECONDS
    finally:
        await server.stop(grace)


def allow_many_files() -> None:
    """Each job and each call holds several descriptors, and the usual soft limit is 1,024."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


class _Gate(grpc.aio.ServerInterceptor):
    """Refuses a call by its headers, before its message is read."""

    def __init__(self, token: str | None) -> None:
        self._wanted = _hashed(bearer(token)) if token else None
        self._calls: set[asyncio.Task[Any]] = set()
        self._is_draining = False

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        details: grpc.HandlerCallDetails,
    ) -> Any:
        # gRPC's own health checks carry no metadata.
        if details.method.startswith(f"/{health.SERVICE_NAME}/"):
            return await continuation(details)
        if self._wanted:
            shown = dict(details.invocation_metadata).get(TOKEN_KEY, "")
            if not hmac.compare_digest(_hashed(str(shown)), self._wanted):
                return _refusing("token", grpc.StatusCode.UNAUTHENTICATED, "no valid token")
        if self._is_draining:
            return _refusing("draining", grpc.StatusCode.UNAVAILABLE, "the server is stopping")
        # This task goes on to handle the call, and ends when the reply is sent.
        call = asyncio.current_task()
        assert call
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        return await continuation(details)

    async def drain(self, seconds: float) -> bool:
        """Lets no more calls in. Returns whether those within ended in time."""
        self._is_draining = True
        return not self._calls or not (await asyncio.wait(self._calls, timeout=seconds))[1]


def _hashed(text: str) -> bytes:
    """Hashes are of one length, so comparing them does not give away the token's."""
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _refusing(reason: str, code: grpc.StatusCode, message: str) -> Any:
    async def refuse(_: object, context: Context) -> None:
        await context.abort(code, message)

    REFUSALS.labels(reason).inc()
    return grpc.stream_stream_rpc_method_handler(refuse)
