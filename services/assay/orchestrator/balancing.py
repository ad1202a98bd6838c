"""One gRPC channel to all analyzers of a language. gRPC balances, checks health and retries."""

import json
import socket
from collections.abc import Sequence
from ipaddress import ip_address

import grpc

from assay.rpc import credentials as client
from assay.rpc.credentials import Credentials
from assay.rpc.transport import host_and_port, socket_path
from assay_languages.errors import InputError, SetupError
from assay_proto.v1 import analyzer_pb2

_SERVICE = analyzer_pb2.DESCRIPTOR.services_by_name["AnalyzerService"].full_name
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "healthCheckConfig": {"serviceName": ""},
    "methodConfig": [
        {
            # Describe is left out, so that a wrong address or certificate shows at once.
            "name": [{"service": _SERVICE, "method": name} for name in ("PrepareTask", "Analyze")],
            "waitForReady": True,
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.01s",
                "maxBackoff": "0.1s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
            },
        }
    ],
}
_OPTIONS = (
    ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
    # gRPC's own waits, of 120 and 30 seconds, would leave a new analyzer idle for as long.
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
)


class Target:
    """A DNS name, or a list of addresses in the one form that gRPC can balance over."""

    def __init__(self, addresses: Sequence[str], credentials: Credentials) -> None:
        for address in addresses:
            client.check(address, credentials)
        self._first, *others = addresses
        self._credentials = credentials
        self._whole = _joined(addresses) if others else self._first
        self._options: client.Options = _OPTIONS
        if others and not socket_path(self._first):
            # A channel knows all of its servers by one name, which TLS checks.
            self._options = (*_OPTIONS, ("grpc.default_authority", self._first))

    def open(self, only: str | None = None) -> grpc.aio.Channel:
        target = only or self._whole
        return client.open_channel(self._first, self._credentials, self._options, target=target)


def is_one_server(address: str) -> bool:
    """Whether no more than one analyzer can be behind it."""
    if socket_path(address):
        return True
    try:
        ip_address(host_and_port(address)[0])
    except (ValueError, InputError):
        return False
    return True


def _joined(addresses: Sequence[str]) -> str:
    paths = [path for address in addresses if (path := socket_path(address))]
    if len(paths) == len(addresses):
        return f"unix:{','.join(paths)}"
    if paths or any(address.startswith("dns:/") for address in addresses):
        raise InputError(
            "a list of analyzers is all unix:PATH or all HOST:PORT; dns:///NAME:PORT stands alone"
        )
    found = [each for address in addresses for each in _resolved(address)]
    if not any(":" in host for host, _ in found):
        return "ipv4:" + ",".join(f"{host}:{port}" for host, port in found)
    return "ipv6:" + ",".join(f"[{h if ':' in h else f'::ffff:{h}'}]:{port}" for h, port in found)


def _resolved(address: str) -> list[tuple[str, int]]:
    """Of one family, since an analyzer that is listed under both would get twice its share."""
    host, port = host_and_port(address)
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise SetupError(f"the name {host} cannot be resolved: {error}") from None
    hosts = sorted({str(entry[4][0]) for entry in found})
    return [(each, port) for each in [each for each in hosts if ":" not in each] or hosts]
