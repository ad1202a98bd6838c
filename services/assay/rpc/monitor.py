"""Serves /metrics and /healthz over plain HTTP, from threads of their own."""

import os
import socket
import socketserver
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from wsgiref.simple_server import WSGIRequestHandler
from wsgiref.types import StartResponse, WSGIEnvironment

import prometheus_client
from prometheus_client import Metric, multiprocess
from prometheus_client.exposition import ThreadingWSGIServer
from prometheus_client.registry import Collector

from assay.rpc.metrics import SERVER
from assay.rpc.transport import host_and_port
from assay_languages.errors import InputError, SetupError
from assay_languages.metrics import WORK

_POLL_SECONDS = 0.1


@contextmanager
def monitoring(
    address: str, is_serving: Callable[[], bool], analyzers_folder: Path | None
) -> Iterator[None]:
    """A service's analyzers are other processes, which count in `analyzers_folder`."""
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    metrics = prometheus_client.make_wsgi_app(_Everything(analyzers_folder))

    def answer(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if request["PATH_INFO"] == "/metrics":
            return list(metrics(request, respond))
        status = "200 OK" if is_serving() else "503 Service Unavailable"
        status = status if request["PATH_INFO"] == "/healthz" else "404 Not Found"
        respond(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    with _bound(address) as server:
        server.set_app(answer)
        threading.Thread(target=server.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _bound(address: str) -> ThreadingWSGIServer:
    try:
        host, port = host_and_port(address)
    except InputError:
        raise InputError(f"--metrics is {address!r}; it must be like 127.0.0.1:7701") from None

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        def server_bind(self) -> None:
            # The inherited one looks up our own name, which can take seconds.
            socketserver.TCPServer.server_bind(self)
            self.server_name, self.server_port = host, port
            self.setup_environ()

        def handle_error(self, *_: object) -> None:
            """A client that stalls or hangs up is no news for the log."""

    try:
        return Server((host, port), _Handler)
    except OSError as error:
        raise SetupError(f"Cannot serve metrics on {address}: {error.strerror}") from None


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, *_: object) -> None:
        """The log is JSON lines, and probes would fill it."""


class _Everything(Collector):
    def __init__(self, analyzers_folder: Path | None) -> None:
        self._folder = analyzers_folder

    def collect(self) -> Iterator[Metric]:
        yield from prometheus_client.PROCESS_COLLECTOR.collect()
        yield from SERVER.collect()
        yield from _of_analyzers(self._folder) if self._folder else WORK.collect()


def _of_analyzers(folder: Path) -> Iterator[Metric]:
    # The queue of an analyzer that was killed would otherwise stay as it last was.
    for file in folder.glob("gauge_livesum_*.db"):
        if not os.path.exists(f"/proc/{file.stem.rpartition('_')[2]}"):
            file.unlink(missing_ok=True)
    wanted = {metric.name for metric in WORK.collect()}
    found = multiprocess.MultiProcessCollector(None, str(folder)).collect()  # type: ignore[no-untyped-call]
    return (metric for metric in found if metric.name in wanted)
