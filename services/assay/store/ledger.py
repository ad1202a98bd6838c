"""What is done and what is left for one language under one setup."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from assay_languages.cache import digest
from assay_languages.tasks import asks_for_tests, cases_of
from assay_proto.v1.analyzer_pb2 import PrepareTaskResponse
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Result
from assay_proto.v1.task_pb2 import Task

_ROUND_OF_CACHE = 0
_ROUND_OF_HARNESS_ERROR = -1
_ANSWERS_A_QUERY = 32

_PENDING = (
    "answers.rowid > :answers_before AND answers.rowid <= :last_answer"
    " AND NOT EXISTS (SELECT 1 FROM measurements"
    " WHERE answer_digest = answers.digest AND setup = :setup AND round >= :oldest)"
)


class TaskEntry(NamedTuple):
    task_id: str
    digest: str
    origin: str
    size: int
    asks_for_tests: bool
    has_reference: bool
    telling_answer: str | None
    """The digest of the reference as an answer, if that result would tell how it fares."""


class Answer(NamedTuple):
    digest: str
    code: str


def digest_of_answer(task_digest: str, code: str) -> str:
    """A task's answers are measured together. Sorting together, they then dirty few index pages."""
    return task_digest[:8] + digest(task_digest, code)


class Ledger:
    """It sees the inputs a wave at a time, so more may be added while it is in use."""

    def __init__(
        self,
        database: sqlite3.Connection,
        language: str,
        setup: str,
        this_round: int,
        *,
        reuse: bool,
    ) -> None:
        self._database = database
        self._round = this_round
        self.setup = setup
        oldest = _ROUND_OF_CACHE if reuse else this_round
        self._scope = {"language": language, "setup": setup, "oldest": oldest}
        self._scope |= {"last_response": 0, "last_answer": 0}

    def next_wave(self) -> list[TaskEntry]:
        """Moves on to the responses added since the last call.

        Returns their tasks, in input order. Equal ones are listed once.
        """
        last_response, last_answer = self._database.execute(
            "SELECT (SELECT max(position) FROM responses), (SELECT max(rowid) FROM answers)"
        ).fetchone()
        self._scope |= {
            "responses_before": self._scope["last_response"],
            "answers_before": self._scope["last_answer"],
            "last_response": last_response or 0,
            "last_answer": last_answer or 0,
        }
        rows = self._database.execute(
            "SELECT tasks.digest, origin, length(task) + length(files), task"
            " FROM tasks JOIN projects ON projects.digest = project_digest"
            " WHERE language = :language"
            " AND task_id IN (SELECT task_id FROM responses WHERE position > :responses_before)"
            " ORDER BY tasks.rowid",
            self._scope,
        )
        entries: dict[str, TaskEntry] = {}
        for task_digest, origin, size, data in rows:
            task = Task.FromString(data)
            # The cases on which a reference fails to supply a value are skipped for every answer.
            is_telling = all(case.HasField("expected") for case in cases_of(task).cases)
            reference = next((digest_of_answer(task_digest, r) for r in task.references), None)
            entry = TaskEntry(
                task.task_id,
                task_digest,
                origin,
                size,
                asks_for_tests=asks_for_tests(task),
                has_reference=bool(reference),
                telling_answer=reference if is_telling and not asks_for_tests(task) else None,
            )
            entries.setdefault(task_digest, entry)
        return list(entries.values())

    def is_prepared(self, task: TaskEntry) -> bool:
        found = self._database.execute(
            "SELECT 1 FROM preparations"
            " WHERE task_digest = :task AND setup = :setup AND round >= :oldest",
            {**self._scope, "task": task.digest},
        )
        return found.fetchone() is not None

    def is_pending(self, answer_digest: str) -> bool:
        found = self._database.execute(
            f"SELECT 1 FROM answers WHERE digest = :answer AND {_PENDING}",
            {**self._scope, "answer": answer_digest},
        )
        return found.fetchone() is not None

    def count_pending(self) -> int:
        (count,) = self._database.execute(
            f"SELECT count(*) FROM answers WHERE {_PENDING}"
            " AND task_digest IN (SELECT digest FROM tasks WHERE language = :language)",
            self._scope,
        ).fetchone()
        return int(count)

    def pending(self, task: TaskEntry) -> Iterator[Answer]:
        # A query for every few, since a cursor left open would let the write-ahead log grow.
        last = self._scope["answers_before"]
        while rows := self._database.execute(
            "SELECT rowid, digest, code FROM answers"
            f" WHERE task_digest = :task AND {_PENDING} ORDER BY rowid LIMIT :few",
            {**self._scope, "task": task.digest, "answers_before": last, "few": _ANSWERS_A_QUERY},
        ).fetchall():
            last = rows[-1][0]
            yield from (Answer(answer_digest, code) for _, answer_digest, code in rows)

    def record_preparation(
        self, task: TaskEntry, preparation: PrepareTaskResponse, *, cached: bool = False
    ) -> None:
        made_in = _ROUND_OF_CACHE if cached else self._round
        self._database.execute(
            "INSERT OR REPLACE INTO preparations VALUES (?, ?, ?, ?)",
            [task.digest, self.setup, made_in, preparation.SerializeToString()],
        )

    def record_result(self, answer_digest: str, result: Result, *, cached: bool = False) -> None:
        made_in = _ROUND_OF_CACHE if cached else self._round
        if result.status == STATUS_HARNESS_ERROR:
            made_in = _ROUND_OF_HARNESS_ERROR
        self._database.execute(
            "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?)",
            [answer_digest, self.setup, made_in, result.SerializeToString()],
        )
