"""Reads tasks from a file of rows, a folder or a starter suite."""

from collections.abc import Iterator
from pathlib import Path

from assay.inputs import fields
from assay.inputs.benchmarks import ADAPTERS
from assay.inputs.folders import read_folder
from assay.inputs.rows import Row, read_rows
from assay.inputs.suites import read_suite, suite_names
from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_BYTES
from assay_languages.registry import language_named
from assay_languages.tasks import check_task
from assay_proto.v1.task_pb2 import Task, TaskKind

_KINDS = {
    name.removeprefix("TASK_KIND_").lower().replace("_", "-"): TaskKind.ValueType(number)
    for name, number in TaskKind.items()
    if number
}
# JSON's escapes make a row longer than the task that it holds.
_MAX_ROW_SIZE = 4 * MAX_TASK_BYTES


def read_tasks(path: Path, *, responses: Path | None = None) -> Iterator[tuple[str, Task]]:
    """Yields each well-formed task with its origin, or raises InputError.

    Should the file of `responses` lie in a folder of tasks, it is no part of them.
    """
    origin = None
    for origin, task in _read(path, responses):
        with fields.located(origin):
            check_task(task)
        yield origin, task
    if origin is None:
        raise InputError(f"{path}: it holds no tasks")


def row_of(task: Task) -> Row:
    """The row that `read_tasks` would read as this task."""
    try:
        files = {path: task.files[path].decode() for path in sorted(task.files)}
    except UnicodeDecodeError:
        raise InputError(f"{task.task_id} has a file that is not UTF-8 text") from None
    row = {
        "task_id": task.task_id,
        "kind": next(name for name, kind in _KINDS.items() if kind == task.kind),
        "language": task.language,
        "files": files,
        "source_path": task.source_path,
        "test_path": task.test_path,
        "prompt": task.prompt,
        "references": list(task.references),
        "difficulty": task.difficulty,
    }
    return {field: value for field, value in row.items() if value}


def _read(path: Path, responses: Path | None) -> Iterator[tuple[str, Task]]:
    if not path.exists() and str(path) in suite_names():
        return read_suite(str(path))
    return read_folder(path, responses) if path.is_dir() else _read_file(path)


def _read_file(path: Path) -> Iterator[tuple[str, Task]]:
    for origin, row in read_rows(path, _MAX_ROW_SIZE):
        with fields.located(origin):
            task = _task(row)
        yield origin, task


def _task(row: Row) -> Task:
    if "kind" not in row and (adapter := next((a for a in ADAPTERS if a.recognises(row)), None)):
        return adapter.task(row)
    if "files" not in row and "response" in row:
        raise InputError("this is a response, not a task; give the tasks first")
    task_id = fields.label(fields.required(row, "task_id"), "task_id")
    kind = _kind(fields.text(fields.required(row, "kind"), "kind"))
    language = language_named(fields.text(fields.required(row, "language"), "language"))
    source_path = fields.relative_path(fields.required(row, "source_path"), "source_path")
    if not source_path.endswith(language.SUFFIX):
        raise InputError(
            f"source_path {source_path!r} is not a {language.NAME} file ({language.SUFFIX})"
        )
    test_path = row.get("test_path") or language.test_path_for(source_path)
    return Task(
        task_id=task_id,
        kind=kind,
        language=language.NAME,
        files=_files(fields.required(row, "files")),
        source_path=source_path,
        test_path=fields.relative_path(test_path, "test_path"),
        prompt=fields.text(row.get("prompt") or "", "prompt"),
        references=_references(row.get("references") or []),
        difficulty=fields.label(row.get("difficulty"), "difficulty"),
    )


def _kind(name: str) -> TaskKind.ValueType:
    if kind := _KINDS.get(name.strip().lower().replace("_", "-")):
        return kind
    raise InputError(f"unknown kind {name!r}; Assay knows {', '.join(_KINDS)}")


def _files(value: object) -> dict[str, bytes]:
    if not isinstance(value, dict):
        raise fields.wrong_type("files", "an object from path to text", value)
    files = {}
    for name, content in value.items():
        # Tables such as Arrow's give every row the keys of all the others, as nulls.
        if content is None:
            continue
        path = fields.relative_path(name, "a path")
        if path in files:
            raise InputError(f"files names {path!r} twice")
        files[path] = fields.text(content, f"the file {path!r}").encode()
    return files


def _references(value: object) -> list[str]:
    references = value if isinstance(value, list) else [value]
    return [fields.text(reference, "a reference") for reference in references]
