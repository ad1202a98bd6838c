"""The client's side of a connection: whom it trusts, what it shows, and why it was refused."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import grpc

from assay.rpc import TOKEN_VARIABLE, transport
from assay.rpc.certificates import AnyPath, read_certificates, read_identity
from assay_languages.errors import InputError

Options = Sequence[tuple[str, Any]]

_Stub = TypeVar("_Stub")

# gRPC gives one code for every failure to connect, and only its words tell them apart.
_HANDSHAKE_FAULTS = {
    "CERTIFICATE_VERIFY_FAILED": "its certificate has expired, or is from no CA in --tls-ca",
    "Hostname Verification Check failed|is not in peer certificate": (
        "its certificate is for another name"
    ),
    "WRONG_VERSION_NUMBER": "it does not use TLS; leave out --tls-ca",
}
_ABSENCES = {
    "connect.*No such file or directory": "there is no such socket",
    "connect.*Connection refused": "nothing listens there",
    "connect.*Permission denied": "you may not open its socket",
}
_HUNG_UP = re.compile(
    "last error: .*(Socket closed|Connection reset|Broken pipe|End of TCP stream|ALERT_)"
)


@dataclass(frozen=True, kw_only=True)
class Credentials:
    """How a client reaches a service. The fields are the flags of the same names."""

    token: str | None = field(default_factory=transport.token_in_environment, repr=False)
    tls_ca: AnyPath | None = None
    tls_cert: AnyPath | None = None
    tls_key: AnyPath | None = None
    insecure: bool = False


NO_CREDENTIALS = Credentials(token=None)


def check(address: str, credentials: Credentials) -> None:
    """Refuses plain text that would leave the machine."""
    name = address.removeprefix("dns:///")
    # What is left of the scheme names a DNS server, which could give any address for localhost.
    is_local = not name.startswith("dns://") and transport.is_local(name)
    if is_local or credentials.tls_ca is not None:
        return
    if not credentials.insecure:
        raise InputError(
            f"{address} is not a Unix socket or a loopback address, so give --tls-ca FILE, "
            "or --insecure to send code there in plain text"
        )
    if credentials.token:
        raise InputError(
            f"the token is never sent to {address} in plain text; "
            f"give --tls-ca FILE, or unset {TOKEN_VARIABLE}"
        )


def open_channel(
    address: str,
    credentials: Credentials = NO_CREDENTIALS,
    options: Options = (),
    *,
    target: str | None = None,
) -> grpc.aio.Channel:
    """A `target` is dialled in the address's place, and its caller must `check` its parts."""
    tls, options = _tls(address, credentials), (*_options(address), *options)
    if tls:
        return grpc.aio.secure_channel(target or address, tls, options)
    return grpc.aio.insecure_channel(target or address, options)


def open_blocking_channel(address: str, credentials: Credentials) -> grpc.Channel:
    if tls := _tls(address, credentials):
        return grpc.secure_channel(address, tls, _options(address))
    return grpc.insecure_channel(address, _options(address))


def metadata_of(credentials: Credentials) -> tuple[tuple[str, str], ...]:
    """gRPC's call credentials need TLS even on a Unix socket, and start a thread for each call."""
    token = credentials.token
    return ((transport.TOKEN_KEY, transport.bearer(token)),) if token else ()


def signed(stub: _Stub, credentials: Credentials) -> _Stub:
    """Has each of its calls carry the token."""
    for name, method in vars(stub).items():
        setattr(stub, name, partial(method, metadata=metadata_of(credentials)))
    return stub


def refusal(error: grpc.RpcError, credentials: Credentials) -> str | None:
    """Why the two sides do not trust each other, if that is the fault. No retry mends it."""
    if error.code() == grpc.StatusCode.UNAUTHENTICATED:
        if credentials.token:
            return f"it does not accept the token in {TOKEN_VARIABLE}"
        return f"it wants a token; set {TOKEN_VARIABLE}"
    if error.code() != grpc.StatusCode.UNAVAILABLE:
        return None
    return _meaning(error, _HANDSHAKE_FAULTS)


def silence(error: grpc.RpcError, credentials: Credentials) -> str:
    """Why there was no answer."""
    why = hang_up(error, credentials) or _meaning(error, _ABSENCES)
    return why or f"{error.details()} ({error.code().name})"


def hang_up(error: grpc.RpcError, credentials: Credentials) -> str | None:
    """A server that hangs up may want more of us, or may just be stopping."""
    if not _HUNG_UP.search(error.details() or ""):
        return None
    if credentials.tls_ca is None:
        return "it hung up at once, as it does if it wants TLS; give --tls-ca FILE"
    if credentials.tls_cert is None:
        return "it hung up at once, as it does if it wants --tls-cert and --tls-key"
    return "it hung up at once, as it does if it does not trust --tls-cert"


def _meaning(error: grpc.RpcError, signs: Mapping[str, str]) -> str | None:
    details = error.details() or ""
    return next((why for sign, why in signs.items() if re.search(sign, details)), None)


def _tls(address: str, credentials: Credentials) -> grpc.ChannelCredentials | None:
    check(address, credentials)
    identity = read_identity(credentials.tls_cert, credentials.tls_key)
    if credentials.tls_ca is not None:
        return grpc.ssl_channel_credentials(read_certificates(credentials.tls_ca), *identity or ())
    if identity:
        raise InputError("--tls-cert needs --tls-ca, to check the server by")
    return None


def _options(address: str) -> Options:
    named_localhost = (("grpc.default_authority", "localhost"),)
    return (
        *transport.CHANNEL_OPTIONS,
        *(named_localhost if transport.socket_path(address) else transport.KEEPALIVE_OPTIONS),
        # A shared pool would remember that a service was down, and not try it again for a while.
        ("grpc.use_local_subchannel_pool", 1),
        # A proxy would carry a token for a loopback address off the machine.
        ("grpc.enable_http_proxy", 0),
        # Otherwise a TXT record could replace the rules for retries.
        ("grpc.service_config_disable_resolution", 1),
    )
