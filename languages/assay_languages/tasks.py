"""What makes a task well formed. Clients check before sending, and analyzers check again."""

import math
from pathlib import PurePosixPath

from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.limits import MAX_RESPONSE_BYTES, MAX_TASK_BYTES, MAX_TASK_FILES, MIB
from assay_proto.v1.task_pb2 import (
    TASK_KIND_MIGRATE,
    TASK_KIND_UNSPECIFIED,
    TASK_KIND_WRITE_TESTS,
    Cases,
    Task,
)

_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 1024


def asks_for_tests(task: Task) -> bool:
    """Otherwise it asks for a solution."""
    return task.kind in (TASK_KIND_WRITE_TESTS, TASK_KIND_MIGRATE)


def answer_path(task: Task) -> str:
    return task.test_path if asks_for_tests(task) else task.source_path


def cases_of(task: Task) -> Cases:
    """Empty unless it is checked by calls or by streams."""
    return task.streams if task.HasField("streams") else task.calls


def has_checks(task: Task, language: Language) -> bool:
    """Without any, a solution can only be compiled and read."""
    return bool(
        task.WhichOneof("check") or task.test_path or any(map(language.is_test_path, task.files))
    )


def check_task(task: Task, language: Language) -> None:
    """Raises InputError, with a cause that reads well after "FILE, line N: "."""
    if task.kind == TASK_KIND_UNSPECIFIED:
        raise InputError("the task has no kind")
    if len(task.files) > MAX_TASK_FILES:
        raise InputError(f"the task has {len(task.files):,} files; the limit is {MAX_TASK_FILES:,}")
    if task.ByteSize() > MAX_TASK_BYTES:
        raise InputError(f"the task is over the limit of {MAX_TASK_BYTES // MIB} MiB")
    if any(len(reference.encode()) > MAX_RESPONSE_BYTES for reference in task.references):
        raise InputError(f"a reference is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB")
    paths = {*task.files, task.source_path, answer_path(task), *filter(None, [task.test_path])}
    for path in sorted(paths):
        check_path(path)
        if clash := next((str(up) for up in PurePosixPath(path).parents if str(up) in paths), None):
            raise InputError(f"{clash!r} is both a file and the folder of {path!r}")
    if not asks_for_tests(task):
        _check_checks(task)
    elif task.WhichOneof("check"):
        raise InputError("only a task that asks for a solution can have cases or a test program")
    elif task.source_path not in task.files:
        raise InputError(f"source_path {task.source_path!r} is not among the task's files")
    if task.test_path == task.source_path:
        raise InputError("test_path and source_path are the same file")


def _check_checks(task: Task) -> None:
    check, cases = task.WhichOneof("check"), cases_of(task)
    if check in ("calls", "streams"):
        if not cases.cases:
            raise InputError("the task has no cases")
        if not task.references and not all(case.HasField("expected") for case in cases.cases):
            raise InputError("a case has no expected value, and no reference can supply one")
        if not 0 <= cases.tolerance < math.inf:
            raise InputError(f"the tolerance is {cases.tolerance:g}; it must be 0 or more")
    elif (task.test_path or check) and not (task.program.appended or task.test_path in task.files):
        raise InputError(f"test_path {task.test_path!r} is not among the task's files")
    if task.workloads and not (check == "calls" and task.references):
        raise InputError("a task with workloads needs calls and a reference")
    if len({workload.size for workload in task.workloads} - {0}) < len(task.workloads):
        raise InputError("each workload needs a size of its own, of 1 or more")
    if (check == "calls" or task.free_name) and not task.entry_point:
        raise InputError("the task has no entry_point")


def check_path(path: str) -> None:
    parts = path.split("/")
    if path.startswith("/") or ".." in parts:
        raise InputError(f"the path {path!r} leaves the task's folder")
    if not path.isprintable() or "\\" in path or "" in parts or "." in parts:
        raise InputError(f"the path {path!r} is not a plain relative path such as 'src/a.py'")
    if (
        len(path.encode()) > _MAX_PATH_BYTES
        or max(len(p.encode()) for p in parts) > _MAX_NAME_BYTES
    ):
        raise InputError(f"the path {path[:60]!r}... is too long")
