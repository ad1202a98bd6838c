"""Puts a service on its address, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from assay.server.transport import listen


@asynccontextmanager
async def hosting(server: grpc.aio.Server, service_name: str, address: str) -> AsyncIterator[str]:
    """Gives the address, with the port that was chosen for 0. Leaving cancels every call."""
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    names = [service_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)
    address = listen(server, address)
    await checks.set(service_name, health_pb2.HealthCheckResponse.SERVING)
    await server.start()
    try:
        yield address
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(grace=None)
