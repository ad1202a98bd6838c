"""One private service for all reward functions of a process, and of those that it later forks."""

import os
import threading
from collections.abc import Callable
from typing import TypeVar

from assay.api.clients import Client
from assay.rpc.credentials import Credentials
from assay_languages.errors import ServiceError

_Value = TypeVar("_Value")

_locks: dict[int, threading.Lock] = {}
_client: Client | None = None


def lock() -> threading.Lock:
    """This process's own, since a fork may have copied its parent's while a thread held it."""
    return _locks.setdefault(os.getpid(), threading.Lock())


def call(
    address: str | None, credentials: Credentials | None, work: Callable[[Client], _Value]
) -> _Value:
    if address is not None or credentials:
        return work(Client(address, credentials=credentials))
    client = _private_client()
    try:
        return work(client)
    except ServiceError:
        # The service was killed, or went with the process that we were forked from.
        return work(_private_client(instead_of=client))


def _private_client(instead_of: Client | None = None) -> Client:
    global _client
    with lock():
        if _client is None or _client is instead_of:
            _client = Client()
        return _client
