"""Measurements that are shared between runs, in the user's cache folder."""

import sqlite3
from typing import Self, TypeVar

from filelock import FileLock
from google.protobuf.message import Message

from assay_languages.cache import shelf
from assay_languages.errors import SetupError
from assay_languages.limits import MIB

_SIZE_LIMIT = 1024 * MIB
_DROPPED_AT_ONCE = 100
_BUSY_SECONDS = 60
_SET_UP = """
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, message BLOB NOT NULL);
"""
_BYTES_IN_USE = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST = "DELETE FROM results WHERE rowid < (SELECT min(rowid) FROM results) + ?"

_Message = TypeVar("_Message", bound=Message)


class ResultCache:
    """Any number of processes may have it open."""

    def __init__(self) -> None:
        self._folder = shelf("results")
        self._unsaved: dict[str, bytes] = {}
        try:
            self._database = sqlite3.connect(self._folder / "results.sqlite", _BUSY_SECONDS)
            # SQLite does not wait for others while it changes a new file's journal mode.
            with FileLock(self._folder / "set-up.lock"):
                self._database.executescript(_SET_UP)
        except sqlite3.DatabaseError as error:
            raise self._fault(error) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def get(self, setup: str, digest: str, kind: type[_Message]) -> _Message | None:
        query = "SELECT message FROM results WHERE key = ?"
        try:
            found = self._database.execute(query, [setup + digest]).fetchone()
        except sqlite3.DatabaseError as error:
            raise self._fault(error) from None
        return kind.FromString(found[0]) if found else None

    def put(self, setup: str, digest: str, message: Message) -> None:
        """It takes effect at the next `save`."""
        self._unsaved[setup + digest] = message.SerializeToString()

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        if not unsaved:
            return
        try:
            with self._database as database:
                database.executemany(
                    "INSERT OR REPLACE INTO results VALUES (?, ?)", unsaved.items()
                )
                while database.execute(_BYTES_IN_USE).fetchone()[0] > _SIZE_LIMIT:
                    database.execute(_DROP_OLDEST, [_DROPPED_AT_ONCE])
        except sqlite3.DatabaseError as error:
            raise self._fault(error) from None

    def _fault(self, error: sqlite3.DatabaseError) -> SetupError:
        return SetupError(
            f"the cache of results cannot be used: {error}; "
            f"delete {self._folder} or pass --no-cache"
        )
