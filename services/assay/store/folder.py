"""Opens the store in a run's folder, for one command at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path

from filelock import FileLock, Timeout

from assay.store.export import RESULTS_NAME
from assay.store.store import Store
from assay_languages.errors import InputError, SetupError

STORE_NAME = "run.sqlite"
_APPLICATION_ID = int.from_bytes(b"Asay")
_FORMAT = 1
_PAGE_BYTES = 16 * 1024
_PAGE_CACHE_KIB = 16 * 1024


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """Creates the folder and the store if need be."""
    path = folder / STORE_NAME
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; a run needs a folder")
    if (folder / RESULTS_NAME).exists() and not path.exists():
        raise InputError(
            f"{folder} has a {RESULTS_NAME} but no {STORE_NAME}, so it is not a run of Assay's; "
            "choose another folder"
        )
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / ".lock", blocking=False))
        except Timeout:
            raise InputError(f"{folder} is in use by another assay command") from None
        is_new = not path.exists()
        try:
            database = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None)))
            _initialise(database, path)
            yield Store(database)
        except InputError:
            if is_new and not Store(database).languages():
                database.close()
                path.unlink()
            raise
        except sqlite3.DatabaseError as error:
            # The other subclasses stand for bugs, not for a full disk or a damaged file.
            if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise SetupError(
                    f"cannot write {path}: {error}. Make room on its disk and in the temporary "
                    "folder; what was saved is kept, and the same command resumes"
                ) from None
            raise SetupError(f"{path} cannot be used as a run's store: {error}") from None


@contextmanager
def scratch_store() -> Iterator[Store]:
    """It spills into a file that has no name, so nothing is left however the process ends."""
    with closing(sqlite3.connect("", isolation_level=None)) as database:
        _initialise(database, Path())
        yield Store(database)


def check_format(database: sqlite3.Connection, path: Path) -> bool:
    """False for a database that is still empty."""
    application, version, tables = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise InputError(f"{path} is another program's database; choose another folder")
    if version > _FORMAT:
        raise InputError(
            f"{path} has format {version}, and this Assay reads up to {_FORMAT}; upgrade Assay"
        )
    return bool(tables)


def _initialise(database: sqlite3.Connection, path: Path) -> None:
    has_tables = check_format(database, path)
    # Of the usual 4 KiB pages, a result would often take one to itself.
    database.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
    # A commit then survives the death of the process without waiting for the disk.
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    database.execute(f"PRAGMA cache_size = -{_PAGE_CACHE_KIB}")
    if not has_tables:
        schema = files("assay.store").joinpath("schema.sql").read_text("utf-8")
        database.executescript(
            f"BEGIN; PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {_FORMAT};"
            f"{schema} COMMIT"
        )
