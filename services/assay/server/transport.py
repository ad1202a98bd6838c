"""What servers and their clients must agree on, beyond the proto."""

import os
import re
import socket

import grpc

from assay_languages.errors import InputError, SetupError
from assay_languages.limits import MAX_TASK_BYTES, MIB

REQUEST_ID_KEY = "x-request-id"
# gRPC itself gives RESOURCE_EXHAUSTED for a message that is too large, which no pause mends.
QUEUE_FULL_TRAILER = ("x-queue-full", "true")

# A task and an answer fit with room to spare, and so does a result with very many tests.
_MAX_REQUEST_BYTES = MAX_TASK_BYTES + 4 * MIB
_MAX_RESPONSE_BYTES = 128 * MIB

CHANNEL_OPTIONS = (
    ("grpc.max_send_message_length", _MAX_REQUEST_BYTES),
    ("grpc.max_receive_message_length", _MAX_RESPONSE_BYTES),
)
SERVER_OPTIONS = (
    ("grpc.max_receive_message_length", _MAX_REQUEST_BYTES),
    ("grpc.max_send_message_length", _MAX_RESPONSE_BYTES),
    # Otherwise a second server on the same port would silently take half of the calls.
    ("grpc.so_reuseport", 0),
)

_LOCAL_ADDRESS = re.compile(
    r"unix:(//(?=/))?(?P<path>.+)|(?P<host>localhost|127(\.\d+){3}|\[::1\]):\d+"
)


def open_channel(address: str) -> grpc.aio.Channel:
    return grpc.aio.insecure_channel(address, CHANNEL_OPTIONS)


def check_local(address: str) -> re.Match[str]:
    if not (parts := _LOCAL_ADDRESS.fullmatch(address)):
        raise InputError(
            f"Cannot listen on {address}: calls are not authenticated, so the address "
            "must be unix:PATH or a loopback HOST:PORT"
        )
    return parts


def open_blocking_channel(address: str) -> grpc.Channel:
    if not _LOCAL_ADDRESS.fullmatch(address):
        raise InputError(
            f"Cannot connect to {address!r}: calls are not encrypted, so the address "
            "must be unix:PATH or a loopback HOST:PORT"
        )
    # A shared pool would remember that a service was down, and not try it again for a while.
    direct = ("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)
    return grpc.insecure_channel(address, CHANNEL_OPTIONS + direct)


def listen(server: grpc.aio.Server, address: str) -> str:
    """Returns the address, with the port that was chosen for 0."""
    host, path = check_local(address).group("host", "path")
    refusal = SetupError(f"Cannot listen on {address}: it is in use or malformed")
    # gRPC would unlink the socket of a server that is still running.
    if path and _answers(path):
        raise refusal
    try:
        port = server.add_insecure_port(address)
    except RuntimeError as error:
        raise refusal from error
    if host:
        return f"{host}:{port}"
    os.chmod(path, 0o600)
    return address


def _answers(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(path)
        except OSError:
            return False
    return True
