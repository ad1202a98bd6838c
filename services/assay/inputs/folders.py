"""Reads DevQualityEval's layout, in which each source file of a repository is a task."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from assay.inputs import fields
from assay.store.folder import STORE_NAME
from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.limits import MAX_TASK_BYTES, MAX_TASK_FILES, MIB
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task

_SETTINGS = "repository.json"
_MARKERS = {_SETTINGS, *(language.MANIFEST for language in LANGUAGES.values())}
_SUFFIXES = {language.SUFFIX for language in LANGUAGES.values()}
_BUILD_OUTPUT = {"target", "venv"}


def read_folder(top: Path, responses: Path | None) -> Iterator[tuple[str, Task]]:
    """A task's id is the path of its source file below `top`."""
    if (top / STORE_NAME).exists():
        raise InputError(f"{top} holds a run; tasks need a folder of their own")
    try:
        for repository in _repositories(top):
            for task in _tasks(repository, responses):
                source = repository / task.source_path
                task.task_id = source.relative_to(top).as_posix()
                yield str(source), task
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _repositories(folder: Path) -> Iterator[Path]:
    entries = _entries(folder)
    if any(entry.name in _MARKERS for entry in entries):
        yield folder
        return
    below = [
        repository
        for entry in entries
        if entry.is_dir() and not entry.is_symlink()
        for repository in _repositories(entry)
    ]
    # Sources with no manifest are a repository too, unless they are scripts beside real ones.
    marked = any((repository / name).exists() for repository in below for name in _MARKERS)
    loose = not marked and any(entry.suffix in _SUFFIXES for entry in entries)
    yield from [folder] if loose else below


def _tasks(repository: Path, responses: Path | None) -> Iterator[Task]:
    kinds, ignored = _settings(repository / _SETTINGS)
    if kinds and "write-tests" not in kinds:
        return
    files = _read_files(repository, responses)
    declared = [language for language in LANGUAGES.values() if language.MANIFEST in files]
    for language in declared or LANGUAGES.values():
        test_paths = {path: language.test_path_for(path) for path in _sources(files, language)}
        answers = set(test_paths.values())
        given = {path: content for path, content in files.items() if path not in answers}
        for path, test_path in test_paths.items():
            if any(PurePosixPath(path).is_relative_to(prefix) for prefix in ignored):
                continue
            yield Task(
                kind=TASK_KIND_WRITE_TESTS,
                language=language.NAME,
                files=given,
                source_path=path,
                test_path=test_path,
                references=[_read_text(repository / test_path)] if test_path in files else [],
            )


def _sources(files: dict[str, bytes], language: Language) -> list[str]:
    return [
        path
        for path, content in files.items()
        if path.endswith(language.SUFFIX) and not language.is_test_path(path) and content.strip()
    ]


def _settings(path: Path) -> tuple[list[str], list[str]]:
    """The kinds of task that a repository is for, and the paths that are not tasks."""
    if not path.exists():
        return [], []
    try:
        settings = json.loads(_read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None
    with fields.located(str(path)):
        if not isinstance(settings, dict):
            raise fields.wrong_type("the file", "an object", settings)
        kinds, ignored = (settings.get(field) or [] for field in ("tasks", "ignore"))
        for field, value in ("tasks", kinds), ("ignore", ignored):
            if not isinstance(value, list):
                raise fields.wrong_type(field, "a list", value)
        return kinds, [fields.relative_path(prefix, "an ignored path") for prefix in ignored]


def _read_files(repository: Path, responses: Path | None) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    size = 0
    for path in _walk(repository, repository):
        if responses and responses.exists() and path.samefile(responses):
            continue
        size += path.stat().st_size
        if size > MAX_TASK_BYTES or len(files) == MAX_TASK_FILES:
            raise InputError(
                f"{repository}: the repository is over the limit of "
                f"{MAX_TASK_BYTES // MIB} MiB or {MAX_TASK_FILES:,} files"
            )
        name = path.relative_to(repository).as_posix()
        if not name.isprintable():
            raise InputError(f"{repository}: the name {name!r} is not printable UTF-8")
        files[name] = path.read_bytes()
    files.pop(_SETTINGS, None)
    return files


def _walk(folder: Path, repository: Path) -> Iterator[Path]:
    for entry in _entries(folder):
        if folder == repository and entry.name in _BUILD_OUTPUT:
            continue
        if entry.is_symlink() and not (
            entry.is_file() and entry.resolve().is_relative_to(repository.resolve())
        ):
            raise InputError(f"{entry}: a link must lead to a file inside its repository")
        if entry.is_dir():
            yield from _walk(entry, repository)
        elif entry.is_file():
            yield entry


def _entries(folder: Path) -> list[Path]:
    """Without hidden files, and without Assay's own runs."""
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".")
        and entry.name != "__pycache__"
        and not (entry / STORE_NAME).exists()
    )


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: the text is not UTF-8; save the file as UTF-8") from None
