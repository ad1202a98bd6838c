"""Reads tasks from a file of rows, a folder or a starter suite."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from assay.inputs import fields
from assay.inputs.benchmarks import benchmark_task
from assay.inputs.checks import checks_row, read_checks
from assay.inputs.folders import read_folder
from assay.inputs.requirements import read_requirements, requirements_row
from assay.inputs.responses import ANSWER_FIELDS
from assay.inputs.rows import Row, read_rows
from assay.inputs.sample_folders import problem_files
from assay.inputs.suites import read_suite, suite_names
from assay.text_files import plain, source_name
from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_BYTES
from assay_languages.registry import language_named
from assay_languages.tasks import asks_for_tests, check_task
from assay_proto.enums import values_by_name
from assay_proto.v1.task_pb2 import TASK_KIND_MIGRATE, Task, TaskKind

KINDS = {name.replace("_", "-"): kind for name, kind in values_by_name(TaskKind).items()}
KIND_NAMES = {kind: name for name, kind in KINDS.items()}
# JSON's escapes make a row longer than the task that it holds.
_MAX_ROW_SIZE = 4 * MAX_TASK_BYTES


def read_tasks(path: Path, *, responses: Path | None = None) -> Iterator[tuple[str, Task]]:
    """Yields each well-formed task with its origin, or raises InputError.

    Should the file of `responses` lie in a folder of tasks, it is no part of them.
    """
    is_empty = True
    for origin, task in admitted(_read(path, responses)):
        is_empty = False
        yield origin, task
    if is_empty:
        raise InputError(f"{source_name(path)}: it holds no tasks")


def admitted(tasks: Iterable[tuple[str, Task]]) -> Iterator[tuple[str, Task]]:
    """Each made ready to be scored. No two may have one id."""
    origins: dict[str, str] = {}
    for origin, task in tasks:
        with fields.located(origin):
            admit_task(task)
            if first := origins.get(task.task_id):
                raise InputError(f"the task {task.task_id!r} was already given at {first}")
        origins[task.task_id] = origin
        yield origin, task


def admit_task(task: Task) -> None:
    """Makes it ready to be scored, or raises InputError."""
    language = language_named(task.language)
    task.language = language.NAME
    # These are joined to one another and to answers, where a byte-order mark is a syntax error.
    task.prompt, task.prelude = plain(task.prompt), plain(task.prelude)
    task.references[:] = [*map(plain, task.references)]
    if task.program.appended:
        task.program.appended = plain(task.program.appended)
    check_task(task, language)
    if task.kind == TASK_KIND_MIGRATE:
        _remove_other_tests(task)


def row_of(task: Task) -> Row:
    """The row that `read_tasks` would read as this task."""
    files = {}
    for path, content in sorted(task.files.items()):
        try:
            files[path] = content.decode()
        except UnicodeDecodeError:
            raise InputError(
                f"the task {task.task_id} cannot be written as a row, whose files are UTF-8 text: "
                f"{path} is binary or in another encoding. Move it out of the folder or convert "
                "it, or score the folder itself, which may hold any file"
            ) from None
    row = {
        "task_id": task.task_id,
        "kind": KIND_NAMES[task.kind],
        "language": task.language,
        "files": files,
        "source_path": task.source_path,
        **checks_row(task),
        "prompt": task.prompt,
        "references": list(task.references),
        "requirements": requirements_row(task.requirements),
        "difficulty": task.difficulty,
    }
    return {field: value for field, value in row.items() if value}


def _read(path: Path, responses: Path | None) -> Iterator[tuple[str, Task]]:
    if not path.exists() and str(path) in suite_names():
        return read_suite(str(path))
    if not path.exists() and str(path).isalpha():
        raise InputError(f"{path} is no file, folder or starter suite ({', '.join(suite_names())})")
    if not path.is_dir():
        return _read_file(path)
    if problems := problem_files(path):
        return chain.from_iterable(map(_read_file, problems))
    return read_folder(path, responses)


def _read_file(path: Path) -> Iterator[tuple[str, Task]]:
    for origin, row in read_rows(path, _MAX_ROW_SIZE):
        with fields.located(origin):
            task = task_of(row)
        yield origin, task


def task_of(row: Row) -> Task:
    task = (not row.get("kind") and benchmark_task(row)) or _native_task(row)
    if requirements := read_requirements(row.get("requirements")):
        task.requirements.CopyFrom(requirements)
    return task


def _native_task(row: Row) -> Task:
    if not row.get("kind"):
        if "files" not in row and any(map(row.__contains__, ANSWER_FIELDS)):
            raise InputError("this is a response, not a task; give the tasks first")
        raise InputError(
            "the field 'kind' is missing or empty, and the row is of no public benchmark that "
            f"Assay reads; a kind is one of {', '.join(KINDS)}"
        )
    task_id = fields.label(fields.required(row, "task_id"), "task_id")
    kind = _kind(row["kind"])
    language = language_named(fields.text(fields.required(row, "language"), "language"))
    task = read_checks(row)
    task.MergeFrom(
        Task(
            task_id=task_id,
            kind=kind,
            language=language.NAME,
            prompt=fields.text(row.get("prompt") or "", "prompt"),
            references=_references(row.get("references") or []),
            difficulty=fields.label(row.get("difficulty"), "difficulty"),
        )
    )
    if asks_for_tests(task):
        fields.required(row, "files")
    # Test files import the solution by its path, so no default would be safe.
    if row.get("files") and not task.WhichOneof("check"):
        fields.required(row, "source_path")
    task.files.update(_files(row.get("files") or {}))
    source_path = row.get("source_path") or language.source_path_for(_class_name(task))
    task.source_path = _as_in_files(fields.relative_path(source_path, "source_path"), task)
    if not task.source_path.endswith(language.SUFFIX):
        raise InputError(
            f"source_path {task.source_path!r} is not a {language.NAME} file ({language.SUFFIX})"
        )
    usual = language.test_path_for(task.source_path) if asks_for_tests(task) else ""
    test_path = task.test_path or fields.relative_path(row.get("test_path") or usual, "test_path")
    task.test_path = _as_in_files(test_path, task)
    return task


def _as_in_files(path: str, task: Task) -> str:
    """An accent has two spellings. Files keep their own, since the task's code may open them."""
    if path in task.files or path.isascii():
        return path
    composed = normalize("NFC", path)
    return min((name for name in task.files if normalize("NFC", name) == composed), default=path)


def _class_name(task: Task) -> str:
    return task.entry_point.rpartition(".")[0] or (
        "Main" if task.HasField("streams") else "Solution"
    )


def _remove_other_tests(task: Task) -> None:
    """They are still in the old framework. Helpers that hold no test stay."""
    language = language_named(task.language)
    for path in set(task.files) - {task.source_path, task.test_path}:
        if path.endswith(language.SUFFIX) and language.is_test_path(path):
            tree = language.GRAMMAR.parse_untrusted(task.files[path])
            if not tree or "test" in language.GRAMMAR.captures("extraction", tree.root_node):
                del task.files[path]


def _kind(name: object) -> TaskKind.ValueType:
    if kind := KINDS.get(fields.keyword(name, "kind")):
        return kind
    raise InputError(f"unknown kind {name!r}; Assay knows {', '.join(KINDS)}")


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
        is_bytes = isinstance(content, bytes)
        files[path] = content if is_bytes else fields.text(content, f"the file {path!r}").encode()
    return files


def _references(value: object) -> list[str]:
    references = value if isinstance(value, list) else [value]
    return [fields.text(reference, "a reference") for reference in references]
