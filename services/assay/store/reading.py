"""A finished run, opened only to be read."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from assay.profiles import Profile, default, profile_named
from assay.store.folder import STORE_NAME, check_format
from assay.store.store import Store
from assay_languages.errors import InputError
from assay_proto.enums import name_of
from assay_proto.v1.analyzer_pb2 import Measure
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Response


class Scored(NamedTuple):
    result: Result
    response: Response
    code: str | None
    """As it was extracted and judged. None if the response held none."""


class StoredRun:
    def __init__(self, database: sqlite3.Connection, folder: Path, profile: Profile | None) -> None:
        self._database = database
        self.folder = folder
        self.store = Store(database)
        """For the settings and tasks. It refuses to be written to."""
        settings = self.store.settings()
        self.measures = [name_of(Measure, Measure.Value(name)) for name in settings["measures"]]
        self.own_profile = (
            default.with_weights(settings["profile"], default.WEIGHTS | settings["weights"])
            if settings["weights"]
            else profile_named(settings["profile"])
        )
        self.profile = profile or self.own_profile
        if (needs := self.profile.needs) and needs not in self.measures:
            raise InputError(
                f"the profile {self.profile.name} needs the measure {needs}, "
                f"which the run in {folder} was scored without"
            )

    def results(self) -> Iterator[Result]:
        """In input order, with their points under `profile`."""
        for result in self.store.results():
            self.profile.score(result)
            yield result

    def responses(self) -> Iterator[Scored]:
        """The same, each with what the model wrote."""
        rows = self._database.execute(
            "SELECT response, code FROM responses"
            " LEFT JOIN answers ON answers.digest = answer_digest ORDER BY position"
        )
        for result, (data, code) in zip(self.results(), rows, strict=True):
            yield Scored(result, Response.FromString(data), code)


@contextmanager
def read_run(folder: Path, profile: Profile | None = None) -> Iterator[StoredRun]:
    """Under `profile`, or else the run's own. What another command writes meanwhile is not seen."""
    path = folder / STORE_NAME
    if not folder.exists():
        raise InputError(f"{folder}: there is no such folder")
    if not path.is_file():
        raise InputError(
            f"{folder} is not a run, which is a folder with a {STORE_NAME}; "
            "`assay score` and `assay run` make one at --out"
        )
    # SQLite needs files of its own beside a store, unless it is told that nobody can change it.
    access = "mode=rw" if os.access(folder, os.W_OK) else "immutable=1"
    try:
        uri = f"{path.absolute().as_uri()}?{access}"
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as database:
            database.executescript("PRAGMA query_only = ON; BEGIN")
            if not check_format(database, path) or not _is_finished(database):
                raise InputError(
                    f"the run in {folder} is unfinished; "
                    "wait for the command that makes it, or give that command again to resume"
                )
            yield StoredRun(database, folder, profile)
    except sqlite3.DatabaseError as error:
        # The other subclasses stand for bugs, not for a damaged file.
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise InputError(f"{path} cannot be read as a run's store: {error}") from None


def _is_finished(database: sqlite3.Connection) -> bool:
    found = database.execute(
        "SELECT 1 FROM run WHERE round > 1 AND json_extract(settings, '$.arriving') IS NULL"
        " AND NOT EXISTS ("
        " SELECT 1 FROM responses JOIN tasks USING (task_id) LEFT JOIN analyzers USING (language)"
        " LEFT JOIN measurements AS m"
        "  ON m.answer_digest = responses.answer_digest AND m.setup = analyzers.setup"
        " WHERE responses.answer_digest IS NOT NULL AND m.result IS NULL)"
    )
    return found.fetchone() is not None
