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
            self._cache = diskcache.Cache(
                self._folder,
                size_limit=_SIZE_LIMIT,
                cull_limit=0,  # `save` culls once for many.
                # By default, a process would grow by 96 MiB as the cache does.
                sqlite_mmap_size=0,
                sqlite_cache_size=1024,
            )
        self._unsaved: dict[str, bytes] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.close()

    def get(self, setup: str, digest: str, kind: type[_Message]) -> _Message | None:
        with self._explaining_faults():
            data = self._cache.get(setup + digest, retry=True)
        return None if data is None else kind.FromString(data)

    def put(self, setup: str, digest: str, message: Message) -> None:
        """It takes effect at the next `save`."""
        self._unsaved[setup + digest] = message.SerializeToString()

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        if unsaved:
            with self._explaining_faults(), self._cache.transact(retry=True):
                for key, data in unsaved.items():
                    self._cache.set(key, data)
                self._cache.cull()

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise SetupError(
                f"the cache of results cannot be used: {error}; "
                f"delete {self._folder} or pass --no-cache"
            ) from None
