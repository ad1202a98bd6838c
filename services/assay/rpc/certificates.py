"""Reads PEM files, and checks them first: gRPC would fail later, and not say which is at fault."""

import os
import ssl
from pathlib import Path

from assay_languages.errors import InputError

AnyPath = str | os.PathLike[str]


def read_certificates(path: AnyPath) -> bytes:
    contents = _read(path)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except ssl.SSLError:
        raise InputError(f"{path} holds no certificate in PEM form") from None
    return contents


def read_identity(cert: AnyPath | None, key: AnyPath | None) -> tuple[bytes, bytes] | None:
    """The key, and then the chain, which is the order that gRPC wants."""
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise InputError("--tls-cert and --tls-key go together")
    chain, secret = read_certificates(cert), _read(key)

    def refuse_to_ask() -> str:
        raise InputError(f"the key in {key} has a password, which gRPC cannot use")

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, refuse_to_ask)
    except ssl.SSLError:
        raise InputError(f"{key} does not hold the PEM key of the certificate in {cert}") from None
    return secret, chain


def _read(path: AnyPath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
