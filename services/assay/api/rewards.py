"""Reward functions for TRL and verl. docs/rewards.md describes them."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any

from assay.api import arguments, warm_client
from assay.api.arguments import AnyPath, Fields
from assay.inputs import fields
from assay.inputs.rows import json_object, tidied
from assay.inputs.tasks import admit_task, task_of
from assay.rpc.credentials import Credentials
from assay_languages.errors import InputError, ServiceError
from assay_languages.limits import MAX_RESPONSE_BYTES
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Result
from assay_proto.v1.task_pb2 import Limits, Response, Task

Completion = str | Sequence[Mapping[str, Any]]

_FULL_SCORE = 100
_OPTIONS = ("tasks", "address", "credentials", "measures", "limits")


class TrlReward:
    """A reward function for TRL: 0 to 1 for each completion, or None where a row has no task.

    The column `task` holds tasks as JSON text. Given `tasks`, the column `task_id` names them.
    """

    # Options are not arguments of the call, where a column of the same name would replace them.
    def __init__(
        self,
        *,
        tasks: AnyPath | None = None,
        address: str | None = None,
        credentials: Credentials | Fields | None = None,
        measures: Iterable[str] | None = None,
        limits: Limits | Fields | None = None,
    ) -> None:
        self.__name__ = "assay"
        self._column = "task_id" if tasks else "task"
        self._judge = _Judge(tasks, address, credentials, measures, limits)

    def __call__(self, *, completions: Sequence[Completion], **columns: Any) -> list[float | None]:
        if (cells := columns.get(self._column)) is None:
            raise InputError(
                f"the data set has no column {self._column!r}; put tasks in `task` as JSON text, "
                "or their ids in `task_id` and give TrlReward(tasks=...)"
            )
        rows = list(zip(cells, completions, strict=True))
        asked = [(cell, _text_of(completion)) for cell, completion in rows if cell is not None]
        rewards = iter(self._judge.rewards(asked))
        return [None if cell is None else next(rewards) for cell, _ in rows]


def verl_reward(
    data_source: object,
    solution_str: str,
    ground_truth: object,
    extra_info: object = None,
    *,
    tasks: AnyPath | None = None,
    address: str | None = None,
    credentials: Credentials | Fields | None = None,
    measures: Iterable[str] | None = None,
    limits: Limits | Fields | None = None,
    **_: object,
) -> float:
    """A reward function for verl, 0 to 1.

    `ground_truth` is the task as JSON text or, given `tasks`, its id.
    """
    _refuse_misspelt(keywords=_)
    return _Judge(tasks, address, credentials, measures, limits).rewards(
        [(ground_truth, solution_str)]
    )[0]


def _refuse_misspelt(keywords: Iterable[str]) -> None:
    """verl passes keywords of its own, which differ between its releases."""
    for keyword in keywords:
        if meant := get_close_matches(keyword.lower(), _OPTIONS, cutoff=0.7):
            raise InputError(f"unknown option {keyword!r}; did you mean {meant[0]!r}?")


class _Judge:
    """It holds only options, so it can be pickled."""

    def __init__(
        self,
        tasks: AnyPath | None,
        address: str | None,
        credentials: Credentials | Fields | None,
        measures: Iterable[str] | None,
        limits: Limits | Fields | None,
    ) -> None:
        if not isinstance(tasks, str | os.PathLike | None):
            raise InputError("tasks must be a path, or the name of a starter suite")
        source = None if tasks is None else os.fspath(tasks)
        self._source = os.path.abspath(source) if source and os.path.exists(source) else source
        self._address = address
        # A trainer's configuration file can hold only the fields.
        try:
            self._credentials = (
                Credentials(**credentials) if isinstance(credentials, Mapping) else credentials
            )
        except TypeError as error:
            raise InputError(f"these are no credentials: {error}") from None
        listed = [measures] if isinstance(measures, str) else measures
        self._measures = None if listed is None else ["run", *listed]
        self._limits = arguments.message_of(Limits, limits)

    def rewards(self, rows: Sequence[tuple[object, str]]) -> list[float]:
        """Each row is a cell that stands for a task, and the model's text."""
        if not rows:
            return []
        tasks: dict[str, Task] = {}
        responses = []
        task_in = cache(_parsed)
        for cell, text in rows:
            task = _named(cell, self._source) if self._source else task_in(_json_text(cell))
            # Rows of a merged data set may give one id to different tasks.
            while tasks.setdefault(task.task_id, task) is not task:
                task.task_id += f"#{len(tasks)}"
            responses.append(_response(task, text))
        results = warm_client.call(
            self._address,
            self._credentials,
            lambda client: client.score(
                tasks.values(), responses, measures=self._measures, limits=self._limits
            ),
        )
        return [_reward(result) for result in results]


def _named(cell: object, source: str) -> Task:
    task_id = fields.label(cell if isinstance(cell, float) else str(cell), "task_id")
    with warm_client.lock():
        tasks = _tasks_in(source)
    if task_id not in tasks:
        raise InputError(f"{source} has no task {task_id[:200]!r}")
    return tasks[task_id]


@cache
def _tasks_in(source: str) -> dict[str, Task]:
    try:
        return arguments.tasks_by_id(source, (), None)
    except OSError as error:
        raise InputError(str(error)) from error


def _json_text(cell: object) -> str:
    if isinstance(cell, Mapping):
        raise InputError(
            "a task must be JSON text, so store json.dumps(task): in a column of dicts, Arrow "
            "adds the keys of other rows and turns whole numbers into floats"
        )
    return str(cell)


def _parsed(text: str) -> Task:
    with fields.located(f"the task {text[:60]!r}"):
        try:
            row = json.loads(text, object_pairs_hook=json_object)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError("it is not a JSON object; if it is an id, give the option `tasks`")
        task = task_of(tidied(row))
        admit_task(task)
    return task


def _text_of(completion: Completion) -> str:
    """In a chat, the answer is the model's last message."""
    if isinstance(completion, str):
        return completion
    said = [message.get("content") for message in completion if message["role"] == "assistant"]
    if isinstance(content := said[-1] if said else None, list):
        return "".join(part.get("text") or "" for part in content)
    return content or ""


def _response(task: Task, text: str) -> Response:
    text = fields.text(text, "the completion")
    # Rambling past the limit is the model's doing, and must not be able to end a training run.
    fits = len(text.encode()) <= MAX_RESPONSE_BYTES
    return Response(task_id=task.task_id, response=text if fits else "")


def _reward(result: Result) -> float:
    # Not None either: TRL sums rewards with None as nothing, which is a zero by another name.
    if result.status == STATUS_HARNESS_ERROR:
        raise ServiceError(f"a response to {result.task_id} was not judged: {result.reason}")
    if not result.HasField("status"):
        raise InputError(f"the task {result.task_id} has no tests or cases to judge an answer by")
    if result.task_suspect:
        message = (
            f"the reference of the task {result.task_id} fails here, so its rewards may be low"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=1)
    return min(result.score / _FULL_SCORE, 1.0)
