"""Starts an analyzer's workers and gRPC server, and stops them in order."""

import resource
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
import structlog

from assay.server.hosting import hosting
from assay.server.service import AnalyzerService
from assay.server.transport import SERVER_OPTIONS
from assay_languages.language import Language
from assay_languages.sandbox.site import open_site
from assay_proto.v1 import analyzer_pb2, analyzer_pb2_grpc

log = structlog.get_logger()

SERVICE_NAME = analyzer_pb2.DESCRIPTOR.services_by_name["AnalyzerService"].full_name


@asynccontextmanager
async def serving(
    language: Language,
    address: str,
    *,
    jobs: int,
    confined: bool = True,
    local_projects: bool = False,
) -> AsyncIterator[None]:
    # Each job holds a score of descriptors, and the usual soft limit is 1,024.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    async with open_site(jobs, confined=confined) as site, language.open_driver(site) as driver:
        server = grpc.aio.server(options=SERVER_OPTIONS)
        service = AnalyzerService(language, driver, site, local_projects=local_projects)
        analyzer_pb2_grpc.add_AnalyzerServiceServicer_to_server(service, server)
        try:
            async with hosting(server, SERVICE_NAME, address):
                log.info("serving", address=address, jobs=jobs, versions=dict(driver.versions))
                yield
        finally:
            await service.until_idle()
