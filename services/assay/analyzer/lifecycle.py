"""Starts an analyzer's workers and gRPC server, and stops them in order."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import structlog

from assay.analyzer.service import AnalyzerService
from assay.rpc.hosting import allow_many_files, hosting
from assay.rpc.listener import Listener
from assay.rpc.transport import socket_path
from assay_languages import metrics
from assay_languages.language import Language
from assay_languages.sandbox.site import open_site
from assay_proto.v1 import analyzer_pb2, analyzer_pb2_grpc

log = structlog.get_logger()

SERVICE_NAME = analyzer_pb2.DESCRIPTOR.services_by_name["AnalyzerService"].full_name
# A client looks a name up again only when a connection ends, so this is how it finds newcomers.
# Calls in flight are not disturbed.
_RENEWING = (("grpc.max_connection_age_ms", 15_000),)


@asynccontextmanager
async def serving(
    language: Language,
    listener: Listener,
    *,
    jobs: int,
    confined: bool = True,
    local_projects: bool = False,
) -> AsyncIterator[str]:
    allow_many_files()
    metrics.count_for(language.NAME)
    options = () if socket_path(listener.address) else _RENEWING

    async with open_site(jobs, confined=confined) as site, language.open_driver(site) as driver:
        service = AnalyzerService(language, driver, site, local_projects=local_projects)
        add = partial(analyzer_pb2_grpc.add_AnalyzerServiceServicer_to_server, service)
        try:
            async with hosting(add, SERVICE_NAME, listener, options) as address:
                log.info("serving", address=address, jobs=jobs, versions=dict(driver.versions))
                yield address
        finally:
            await service.until_idle()
