"""A run's inputs and results."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, NamedTuple

from assay.store.ledger import Ledger, digest_of_answer
from assay_languages.cache import digest
from assay_languages.errors import InputError
from assay_languages.registry import language_named
from assay_languages.tasks import asks_for_tests, cases_of, has_checks
from assay_proto.v1.analyzer_pb2 import DescribeResponse, PrepareTaskResponse
from assay_proto.v1.result_pb2 import (
    LEVEL_COMPILATION_ERROR,
    STATUS_NO_CODE,
    STATUS_PROVIDER_ERROR,
    ResponseForm,
    Result,
)
from assay_proto.v1.task_pb2 import Requirements, Response, Task

_OUTCOMES = (
    "responses LEFT JOIN tasks USING (task_id) LEFT JOIN analyzers USING (language)"
    " LEFT JOIN measurements AS m"
    "  ON m.answer_digest = responses.answer_digest AND m.setup = analyzers.setup"
    " LEFT JOIN preparations AS p ON p.task_digest = tasks.digest AND p.setup = analyzers.setup"
)


class Displaced(NamedTuple):
    """How many of a run's earlier responses the new inputs lack, or hold with other content."""

    dropped: int
    changed: int


class TaskFacts(NamedTuple):
    """The little that totals need of a task, which itself may take many megabytes."""

    language: str
    asks_for_tests: bool = False
    has_checks: bool = True
    has_workloads: bool = False
    groups: tuple[str, ...] = ()
    """Of its cases."""
    requirements: Requirements = Requirements()


class Standing(NamedTuple):
    """How far one response has come."""

    unmeasured: str | None
    """The digest of its answer, for as long as that has no result."""
    task_digest: str
    preparation: PrepareTaskResponse | None


class Store:
    """Each write is committed at once, but for those in `new_inputs` and after a `hold`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._digest_of_task = cache(
            partial(self._value, "SELECT digest FROM tasks WHERE task_id = ?")
        )

    @contextmanager
    def new_inputs(self, settings: Mapping[str, object]) -> Iterator[None]:
        """Replaces the tasks and responses, all or nothing. Measurements stay."""
        execute = self._database.execute
        self._digest_of_task.cache_clear()
        with self._database:
            execute("BEGIN IMMEDIATE")
            # A response that never had a result is no loss.
            execute(
                "CREATE TEMP TABLE earlier AS SELECT task_id, model, run, digest FROM responses"
                " WHERE (SELECT round FROM run) > 1"
                " OR answer_digest IN (SELECT answer_digest FROM measurements)"
            )
            for table in "tasks", "projects", "responses", "answers":
                execute(f"DELETE FROM {table}")
            execute("UPDATE run SET settings = ?", [json.dumps(settings)])
            yield
            execute("DROP TABLE earlier")

    def hold(self) -> None:
        """Until `save`, writes are seen here alone, and a kill would lose them."""
        if not self._database.in_transaction:
            self._database.execute("BEGIN")

    def save(self) -> None:
        self._database.commit()

    def add_task(self, task: Task, origin: str) -> None:
        query = "SELECT origin FROM tasks WHERE task_id = ?"
        if first := self._database.execute(query, [task.task_id]).fetchone():
            raise InputError(f"the task {task.task_id!r} was already given at {first[0]}")
        rest = Task()
        rest.CopyFrom(task)
        rest.ClearField("files")
        files = Task(files=task.files).SerializeToString(deterministic=True)
        project, data = digest(files), rest.SerializeToString()
        rest.task_id = rest.difficulty = ""
        content = digest(project, rest.SerializeToString())
        # A file's name need not be UTF-8.
        origin = origin.encode(errors="replace").decode()
        self._database.execute("INSERT OR IGNORE INTO projects VALUES (?, ?)", [project, files])
        self._database.execute(
            "INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?)",
            [task.task_id, task.language, content, origin, project, data],
        )

    def add_response(self, response: Response, form: ResponseForm, code: str | None) -> None:
        answer_digest = None
        if code is not None:
            task_digest = self._digest_of_task(response.task_id)
            answer_digest = digest_of_answer(task_digest, code)
            self._database.execute(
                "INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", [answer_digest, task_digest, code]
            )
        data = response.SerializeToString()
        identity = response.task_id, response.model, _run_of(response)
        self._database.execute(
            "INSERT INTO responses VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [*identity, digest(data), answer_digest, form.SerializeToString(), data],
        )

    def displaced(self) -> Displaced:
        """Valid within `new_inputs`, once every response has been added."""
        if not self._value("SELECT count(*) FROM earlier"):
            return Displaced(0, 0)
        dropped, unmatched = (
            self._value(
                "SELECT coalesce(sum(surplus), 0) FROM (SELECT sum(side) AS surplus FROM ("
                f" SELECT {key}, 1 AS side FROM earlier UNION ALL SELECT {key}, -1 FROM responses"
                f") GROUP BY {key} HAVING surplus > 0)"
            )
            for key in ("task_id, model, run", "digest")
        )
        return Displaced(dropped, unmatched - dropped)

    def count_repeats(self) -> int:
        """The responses that have the task, model and run of an earlier one."""
        return int(
            self._value(
                "SELECT coalesce(sum(n - 1), 0) FROM (SELECT count(*) AS n FROM responses"
                " WHERE run IS NOT NULL GROUP BY task_id, model, run)"
            )
        )

    def task(self, task_id: str) -> Task:
        found = self._database.execute(
            "SELECT task, files FROM tasks JOIN projects ON projects.digest = project_digest"
            " WHERE task_id = ?",
            [task_id],
        ).fetchone()
        if found:
            # Joining serialized messages merges them.
            return Task.FromString(b"".join(found))
        example = self._value("SELECT min(task_id) FROM tasks")
        raise InputError(f"unknown task {task_id[:200]!r}; the tasks have ids such as {example!r}")

    def has_task(self, task_id: str) -> bool:
        return bool(self._value("SELECT count(*) FROM tasks WHERE task_id = ?", task_id))

    def task_ids(self) -> list[str]:
        """In input order."""
        rows = self._database.execute("SELECT task_id FROM tasks ORDER BY rowid")
        return [task_id for (task_id,) in rows]

    def task_facts(self) -> dict[str, TaskFacts]:
        found = {}
        for (data,) in self._database.execute("SELECT task FROM tasks"):
            task = Task.FromString(data)
            language = language_named(task.language)
            found[task.task_id] = TaskFacts(
                task.language,
                asks_for_tests(task),
                # Its files are loaded only if nothing else tells.
                has_checks(task, language) or has_checks(self.task(task.task_id), language),
                bool(task.workloads),
                tuple(dict.fromkeys(case.group for case in cases_of(task).cases if case.group)),
                # A copy, since a part of a message keeps all of it in memory.
                Requirements.FromString(task.requirements.SerializeToString()),
            )
        return found

    def settings(self) -> dict[str, Any]:
        return dict(json.loads(self._value("SELECT settings FROM run")))

    def languages(self) -> list[str]:
        """Those of the tasks that have a response."""
        rows = self._database.execute(
            "SELECT DISTINCT language FROM tasks WHERE task_id IN (SELECT task_id FROM responses)"
        )
        return [language for (language,) in rows]

    def ledger(self, description: DescribeResponse, setup: str, *, reuse: bool) -> Ledger:
        """Makes `setup` its language's own. Without `reuse`, finished rounds count for nothing."""
        self._database.execute(
            "INSERT OR REPLACE INTO analyzers VALUES (?, ?, ?)",
            [description.language, setup, description.SerializeToString()],
        )
        this_round = self._value("SELECT round FROM run")
        return Ledger(self._database, description.language, setup, this_round, reuse=reuse)

    def finish_round(self) -> None:
        self._database.execute("UPDATE run SET round = round + 1")

    def results(self, position: int | None = None) -> Iterator[Result]:
        """In input order and without points. A response still to be measured has no status.

        With a `position`, which counts from 1, it gives that result alone.
        """
        rows = self._database.execute(
            "SELECT tasks.language, response, form, responses.answer_digest, result, preparation"
            f" FROM {_OUTCOMES} {'WHERE position = :it' if position else 'ORDER BY position'}",
            {"it": position},
        )
        without_code = cache(lambda task_id: _verdicts_without_code(self.task(task_id)))
        for language, data, form, answer_digest, measured, preparation in rows:
            response = Response.FromString(data)
            result = Result.FromString(measured or b"") if answer_digest else _unrun(response)
            if not answer_digest:
                result.MergeFrom(without_code(response.task_id))
            result.task_id, result.model = response.task_id, response.model
            result.language = language
            if response.HasField("run"):
                result.run = response.run
            result.response.SetInParent()
            result.response.MergeFromString(form)
            if response.HasField("usage"):
                result.usage.CopyFrom(response.usage)
            if preparation is not None:
                prepared = PrepareTaskResponse.FromString(preparation)
                result.task_suspect = prepared.HasField("reference_fault")
            yield result

    def standing(self, position: int) -> Standing:
        unmeasured, task_digest, data = self._database.execute(
            "SELECT CASE WHEN m.setup IS NULL THEN responses.answer_digest END, tasks.digest,"
            f" preparation FROM {_OUTCOMES} WHERE position = ?",
            [position],
        ).fetchone()
        preparation = None if data is None else PrepareTaskResponse.FromString(data)
        return Standing(unmeasured, task_digest, preparation)

    def suspect_tasks(self) -> Iterator[tuple[str, str]]:
        """The id of each task whose reference fails here, and why it does."""
        rows = self._database.execute(
            "SELECT task_id, preparation FROM tasks JOIN analyzers USING (language)"
            " JOIN preparations AS p ON p.task_digest = tasks.digest AND p.setup = analyzers.setup"
            " WHERE task_id IN (SELECT task_id FROM responses) ORDER BY tasks.rowid"
        )
        for task_id, data in rows:
            if (prepared := PrepareTaskResponse.FromString(data)).HasField("reference_fault"):
                yield task_id, prepared.reference_fault

    def _value(self, query: str, *parameters: str) -> Any:
        return self._database.execute(query, parameters).fetchone()[0]


def measurement_in(result: Result) -> Result:
    """Takes off what `Store.results` and a profile have added."""
    added = "task_id", "model", "run", "language", "response", "usage", "task_suspect"
    for field in (*added, "score", "points"):
        result.ClearField(field)  # type: ignore[arg-type]
    return result


def _run_of(response: Response) -> int | None:
    return response.run if response.HasField("run") else None


def _verdicts_without_code(task: Task) -> Result:
    result = Result(level=None if asks_for_tests(task) else LEVEL_COMPILATION_ERROR)
    for field, _ in task.requirements.ListFields():
        setattr(result.requirements, field.name, False)
        result.unmet_requirements.add(rule=field.name, message="there is no code")
    return result


def _unrun(response: Response) -> Result:
    if response.WhichOneof("answer"):
        return Result(status=STATUS_NO_CODE, reason="the response holds no code", compiled=False)
    return Result(
        status=STATUS_PROVIDER_ERROR, reason="the provider gave no answer", compiled=False
    )
