"""What every call gets, to an analyzer or to the service: a status code, a log line, a count."""

import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
import structlog
from structlog.typing import FilteringBoundLogger, Processor

from assay.rpc.metrics import CALL_SECONDS, CALLS
from assay.rpc.transport import DISK_FULL_TRAILER, NO_RETRY_TRAILER, REQUEST_ID_KEY
from assay_languages.errors import DiskFullError, InputError, SetupError, WorkerError

Context = grpc.aio.ServicerContext[Any, Any]

JSON_LINES: list[Processor] = [
    structlog.contextvars.merge_contextvars,
    structlog.processors.add_log_level,
    structlog.processors.TimeStamper(fmt="iso"),
    structlog.processors.format_exc_info,
    structlog.processors.JSONRenderer(),
]


class ForgottenError(LookupError):
    """A digest stands for nothing here, so what it stood for must be sent again."""


class ForbiddenError(InputError):
    """The server was not told that it may do this."""


class BusyError(Exception):
    """The server holds all the calls that it may."""


_CODES: dict[type[Exception], grpc.StatusCode] = {
    ForbiddenError: grpc.StatusCode.PERMISSION_DENIED,
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    ForgottenError: grpc.StatusCode.NOT_FOUND,
    SetupError: grpc.StatusCode.FAILED_PRECONDITION,
    WorkerError: grpc.StatusCode.UNAVAILABLE,
    BusyError: grpc.StatusCode.UNAVAILABLE,
}


@asynccontextmanager
async def answering(
    log: FilteringBoundLogger, method: str, context: Context
) -> AsyncIterator[None]:
    request_id = dict(context.invocation_metadata() or ()).get(REQUEST_ID_KEY)
    structlog.contextvars.bind_contextvars(request_id=request_id or secrets.token_hex(8))
    began, code, cause = time.monotonic(), grpc.StatusCode.CANCELLED, {}
    try:
        yield
        code = grpc.StatusCode.OK
    except Exception as error:
        known = (code for kind, code in _CODES.items() if isinstance(error, kind))
        code = next(known, grpc.StatusCode.INTERNAL)
        if code is grpc.StatusCode.INTERNAL:
            log.exception("fault in Assay")
        # gRPC drops a status whose text overfills its 8 KiB of metadata.
        cause = {"cause": (str(error) or repr(error))[:2000]}
        detail = (DISK_FULL_TRAILER,) if isinstance(error, DiskFullError) else ()
        await context.abort(code, cause["cause"], (NO_RETRY_TRAILER, *detail))
    finally:
        seconds = time.monotonic() - began
        CALLS.labels(method, code.name).inc()
        CALL_SECONDS.labels(method).observe(seconds)
        with suppress(OSError):  # A log on a full disk must not cost the caller its answer.
            log.info(method, code=code.name, milliseconds=round(seconds * 1000), **cause)
