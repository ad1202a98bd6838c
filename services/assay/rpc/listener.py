"""The server's side of a connection: where it listens, and whom it lets in."""

import os
import socket
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from assay.rpc import TOKEN_VARIABLE
from assay.rpc.certificates import read_certificates, read_identity
from assay.rpc.transport import (
    bearer,
    is_local,
    socket_path,
    token_in_environment,
)
from assay_languages.errors import InputError, SetupError


@dataclass(frozen=True)
class Listener:
    """Making one checks it, so that a fault shows before any toolchain is installed."""

    address: str
    token: str | None = field(default=None, repr=False)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    insecure: bool = False
    drain_seconds: float = 0

    def __post_init__(self) -> None:
        if not 0 <= self.drain_seconds < float("inf"):
            raise InputError("--drain-seconds must be a number from 0 up")
        if self.token:
            bearer(self.token)
        lacks = [] if self._tls() else ["--tls-cert with --tls-key"]
        if not self.token and not self.tls_client_ca:
            lacks.append(f"a token in {TOKEN_VARIABLE} or --tls-client-ca")
        if not is_local(self.address) and lacks and not self.insecure:
            raise InputError(
                f"Cannot listen on {self.address}: other machines could run code here. It needs "
                f"{', and '.join(lacks)}; or pass --insecure"
            )

    def bind(self, server: grpc.aio.Server) -> str:
        """Returns the address, with the port that was chosen for 0."""
        address, path, tls = self.address, socket_path(self.address), self._tls()
        refusal = SetupError(f"Cannot listen on {address}: it is in use or cannot be had")
        if path and not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise SetupError(f"Cannot listen on {address}: there is no folder {folder}")
        # gRPC would unlink the socket of a server that is still running.
        if path and _answers(path):
            raise refusal
        try:
            port = (
                server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
            )
        except RuntimeError as error:
            raise refusal from error
        if not path:
            return f"{address.rpartition(':')[0]}:{port}"
        os.chmod(path, 0o600)
        return address

    def _tls(self) -> grpc.ServerCredentials | None:
        if not (identity := read_identity(self.tls_cert, self.tls_key)):
            if self.tls_client_ca:
                raise InputError("--tls-client-ca needs --tls-cert and --tls-key")
            return None
        clients = read_certificates(self.tls_client_ca) if self.tls_client_ca else None
        return grpc.ssl_server_credentials([identity], clients, require_client_auth=bool(clients))


def take_token() -> str | None:
    """Takes it out of the environment, so that no build tool inherits it."""
    token = token_in_environment()
    os.environ.pop(TOKEN_VARIABLE, None)
    return token


def _answers(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(path)
        except OSError:
            return False
    return True
