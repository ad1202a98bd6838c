"""Starts the service, and stops it before its analyzers."""

import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

import structlog

from assay.checking.fleet import Fleet
from assay.rpc.calls import JSON_LINES
from assay.rpc.hosting import allow_many_files, hosting
from assay.rpc.listener import Listener
from assay.service.projects import Projects
from assay.service.service import AssayService
from assay_proto.v1 import assay_pb2, assay_pb2_grpc

SERVICE_NAME = assay_pb2.DESCRIPTOR.services_by_name["AssayService"].full_name


@asynccontextmanager
async def serving(
    listener: Listener,
    *,
    allowed: Iterable[Path],
    jobs: int,
    sandbox: bool,
    log: Path | None,
    batches_yield: bool = True,
    metrics_folder: Path | None = None,
) -> AsyncIterator[str]:
    """Gives the address, with the port that was chosen for 0. With no `log`, it uses stderr."""
    projects = Projects(allowed)
    allow_many_files()
    async with AsyncExitStack() as stack:
        file = stack.enter_context(log.open("a", encoding="utf-8")) if log else sys.stderr
        # Its own logger, since the process may be another program's.
        logger = structlog.wrap_logger(structlog.WriteLogger(file), JSON_LINES).bind()
        interactive, batch = [
            await stack.enter_async_context(
                Fleet(
                    jobs=jobs,
                    sandbox=sandbox,
                    log=log,
                    for_batches=for_batches,
                    metrics_folder=metrics_folder,
                )
            )
            for for_batches in (False, batches_yield)
        ]
        service = AssayService(projects, interactive, batch, logger, jobs=jobs)
        add = partial(assay_pb2_grpc.add_AssayServiceServicer_to_server, service)
        yield await stack.enter_async_context(hosting(add, SERVICE_NAME, listener))
