"""Turns the API's arguments into messages."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from google.protobuf.message import Message

from assay.inputs import read_responses, read_tasks
from assay.inputs.fields import located, wrong_type
from assay.inputs.python_rows import row_from
from assay.inputs.responses import check_response, responses_in
from assay.inputs.rows import Row
from assay.inputs.tasks import admitted, task_of
from assay_languages.errors import InputError
from assay_proto.enums import Enum, values_by_name
from assay_proto.v1 import task_pb2
from assay_proto.v1.assay_pb2 import Project
from assay_proto.v1.task_pb2 import Response, Task

AnyPath = str | os.PathLike[str]
Fields = Mapping[str, Any]
Tasks = AnyPath | Iterable[Task | Fields]
Responses = AnyPath | Iterable[Response | Fields]
Files = Mapping[str, str | bytes]
Engine = Literal["auto", "warm", "stock"]

_Message = TypeVar("_Message", bound=Message)
_Value = TypeVar("_Value", bound=int)


def tasks_by_id(given: Tasks, responses: Responses, engine: Engine | None) -> dict[str, Task]:
    if isinstance(given, str | os.PathLike):
        beside = Path(responses) if isinstance(responses, str | os.PathLike) else None
        rows = read_tasks(Path(given), responses=beside)
    else:
        rows = admitted(_rows("tasks", given, Task, lambda row: [task_of(row)]))
    tasks = {task.task_id: task for _, task in rows}
    if engine is not None:
        for task in tasks.values():
            task.engine = engine_named(engine)
    return tasks


def responses_to(tasks: Mapping[str, Task], given: Responses) -> Iterator[Response]:
    if isinstance(given, str | os.PathLike):
        rows = read_responses(Path(given), lambda: list(tasks))
    else:
        rows = _rows("responses", given, Response, responses_in)
    for origin, response in rows:
        with located(origin):
            check_response(response)
            if response.task_id not in tasks:
                raise InputError(f"unknown task {response.task_id[:200]!r}")
        yield response


def project_of(folder: AnyPath | None, files: Files | None) -> Project:
    project = Project()
    if folder is not None or files is None:
        project.folder = os.path.abspath(folder or ".")
    for path, contents in (files or {}).items():
        if not isinstance(contents, str | bytes):
            raise wrong_type(f"the file {os.fspath(path)!r}", "text or bytes", contents)
        # An editor's buffer may hold half of a surrogate pair.
        data = contents.encode(errors="replace") if isinstance(contents, str) else contents
        project.files[path_in(project, path)].data = data
    return project


def path_in(project: Project, path: AnyPath) -> str:
    if project.folder and Path(path).is_relative_to(project.folder):
        path = Path(path).relative_to(project.folder)
    return Path(path).as_posix()


def message_of(kind: type[_Message], given: _Message | Fields | None) -> _Message:
    if isinstance(given, Message):
        return given
    try:
        return kind(**(given or {}))
    except (TypeError, ValueError) as error:
        raise InputError(f"this is no {kind.__name__}: {error}") from None


def engine_named(name: Engine) -> task_pb2.Engine.ValueType:
    if name not in (known := get_args(Engine)):
        raise InputError(f"unknown engine {name!r}; Assay knows {', '.join(known)}")
    return values_by_name(task_pb2.Engine).get(name, task_pb2.ENGINE_UNSPECIFIED)


def enum_values(what: str, enum: Enum[_Value], given: Iterable[str] | None) -> list[_Value]:
    if given is None:
        return []
    names = values_by_name(enum)
    for name in (listed := [given] if isinstance(given, str) else list(given)) or [""]:
        if name not in names:
            raise InputError(f"unknown {what} {name!r}; Assay knows {', '.join(names)}")
    return [names[name] for name in listed]


def _rows(
    name: str,
    given: Iterable[_Message | Fields],
    kind: type[_Message],
    read: Callable[[Row], list[_Message]],
) -> Iterator[tuple[str, _Message]]:
    if isinstance(given, Mapping | Message):
        raise InputError(f"{name} must be a path or a list; put a single one in a list")
    try:
        items = enumerate(given)
    except TypeError:
        raise wrong_type(name, "a path or a list", given) from None
    for index, item in items:
        with located(origin := f"{name}[{index}]"):
            if isinstance(item, kind):
                messages = [kind.FromString(item.SerializeToString())]
            elif isinstance(item, Mapping):
                messages = read(row_from(item))
            else:
                raise InputError(f"it must be a dict or {kind.__name__}, not {type(item).__name__}")
        for message in messages:
            yield origin, message
