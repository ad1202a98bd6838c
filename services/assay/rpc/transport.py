"""What servers and their clients must agree on, beyond the proto."""

import os
import re
from ipaddress import ip_address

from assay.rpc import TOKEN_VARIABLE
from assay_languages.cache import digest
from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_BYTES, MIB
from assay_proto.enums import name_of
from assay_proto.v1.analyzer_pb2 import Confinement, DescribeResponse

TOKEN_KEY = "authorization"
REQUEST_ID_KEY = "x-request-id"
SETUP_KEY = "x-setup"
INSTANCE_KEY = "x-instance"
# gRPC itself gives RESOURCE_EXHAUSTED for a message that is too large, which no pause mends.
QUEUE_FULL_TRAILER = ("x-queue-full", "true")
DISK_FULL_TRAILER = ("x-disk-full", "true")
# A request may be what killed a worker, so gRPC must not carry it from one analyzer to the next.
NO_RETRY_TRAILER = ("grpc-retry-pushback-ms", "-1")

# A task and an answer fit with room to spare, and so does a result with very many tests.
_MAX_REQUEST_BYTES = MAX_TASK_BYTES + 4 * MIB
_MAX_RESPONSE_BYTES = 128 * MIB
_PING_MS = 20_000

CHANNEL_OPTIONS = (
    ("grpc.max_send_message_length", _MAX_REQUEST_BYTES),
    ("grpc.max_receive_message_length", _MAX_RESPONSE_BYTES),
)
# A machine that loses power closes no connection.
KEEPALIVE_OPTIONS = (
    ("grpc.keepalive_time_ms", _PING_MS),
    ("grpc.http2.ping_timeout_ms", _PING_MS),
    ("grpc.http2.max_pings_without_data", 0),
)
SERVER_OPTIONS = (
    ("grpc.max_receive_message_length", _MAX_REQUEST_BYTES),
    ("grpc.max_send_message_length", _MAX_RESPONSE_BYTES),
    # Otherwise a second server on the same port would silently take half of the calls.
    ("grpc.so_reuseport", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", _PING_MS // 2),
)

_UNIX = re.compile(r"unix:(?://(?=/))?(.+)")
_HOST_AND_PORT = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})", re.ASCII | re.IGNORECASE)
_LAST_PORT = 65535


def socket_path(address: str) -> str | None:
    return parts[1] if (parts := _UNIX.fullmatch(address)) else None


def host_and_port(address: str) -> tuple[str, int]:
    parts = _HOST_AND_PORT.fullmatch(address)
    if not parts or int(parts[3]) > _LAST_PORT:
        raise InputError(f"{address!r} is not an address like unix:PATH or HOST:PORT")
    return parts[1] or parts[2], int(parts[3])


def is_local(address: str) -> bool:
    """Whether calls stay on this machine. What a name resolves to is not taken on trust."""
    if socket_path(address):
        return True
    host, _ = host_and_port(address)
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def token_in_environment() -> str | None:
    # A file that holds a secret usually ends in a line break.
    return os.environ.get(TOKEN_VARIABLE, "").strip() or None


def bearer(token: str) -> str:
    """The value for TOKEN_KEY. gRPC's own refusal of a bad character would quote it."""
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"the token ({TOKEN_VARIABLE}) must be one line of printable ASCII")
    return f"Bearer {token}"


def traits_of(analyzer: DescribeResponse) -> dict[str, str]:
    """Results may be mixed only between analyzers in which all of these are equal."""
    confinement = name_of(Confinement, analyzer.confinement)
    return {**analyzer.tool_versions, "language": analyzer.language, "confinement": confinement}


def setup_digest(analyzer: DescribeResponse) -> str:
    return digest(*(f"{name}={value}" for name, value in sorted(traits_of(analyzer).items())))[:16]


def differences(one: DescribeResponse, other: DescribeResponse) -> str:
    """Empty if their results may be mixed."""
    ours, theirs = traits_of(one), traits_of(other)
    return "; ".join(
        f"{name} {ours.get(name, 'absent')} against {theirs.get(name, 'absent')}"
        for name in sorted(ours | theirs)
        if ours.get(name) != theirs.get(name)
    )
