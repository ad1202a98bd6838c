"""Measurements that are shared between runs, in the user's cache folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

import diskcache
from google.protobuf.message import Message

from assay_languages.cache import shelf
from assay_languages.errors import SetupError
from assay_languages.limits import MIB

_SIZE_LIMIT = 1024 * MIB

_Message = TypeVar("_Message", bound=Message)


class ResultCache:
    """Keys and values are text and bytes, which diskcache stores without pickling."""

    def __init__(self) -> None:
        self._folder = shelf("results")
        with self._explaining_faults():
            self._cache = diskcache.Cache(self._folder, size_limit=_SIZE_LIMIT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.close()

    def get(self, setup: str, digest: str, kind: type[_Message]) -> _Message | None:
        with self._explaining_faults():
            data = self._cache.get(setup + digest, retry=True)
        return None if data is None else kind.FromString(data)

    def put(self, setup: str, digest: str, message: Message) -> None:
        with self._explaining_faults():
            self._cache.set(setup + digest, message.SerializeToString(), retry=True)

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise SetupError(
                f"the cache of results cannot be used: {error}; "
                f"delete {self._folder} or pass --no-cache"
            ) from None
