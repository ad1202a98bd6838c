"""Reads DevQualityEval's layout, in which a repository's files are the subjects of tasks."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from assay.inputs import fields
from assay.inputs.rows import read_rows
from assay.store.folder import STORE_NAME
from assay.text_files import plain, read_text
from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.limits import MAX_TASK_BYTES, MAX_TASK_FILES, MIB
from assay_languages.registry import LANGUAGES
from assay_proto.v1 import task_pb2 as pb
from assay_proto.v1.task_pb2 import Task

_SETTINGS = "repository.json"
_MARKERS = {_SETTINGS, *(language.MANIFEST for language in LANGUAGES.values())}
SUFFIXES = {language.SUFFIX for language in LANGUAGES.values()}
ORIGINALS_FOLDER = "implementation/"
"""Where a task of the kind `transpile` has the code to translate."""
_BUILD_OUTPUT = {"target", "venv"}
# For these, each folder of the repository is a project with one task.
_ONE_A_PROJECT = ("code-repair", "transpile")

_Files = dict[str, bytes]
_Tasks = Iterator[tuple[str, Task]]


def read_folder(top: Path, responses: Path | None) -> Iterator[tuple[str, Task]]:
    """A task's id is the path below `top` of the file to test, mend, translate or port."""
    if (top / STORE_NAME).exists():
        raise InputError(f"{top} holds a run; tasks need a folder of their own")
    try:
        for repository in _repositories(top):
            for subject, task in _tasks(repository, responses):
                task.task_id = fields.label(subject.relative_to(top).as_posix(), "task_id")
                yield str(subject), task
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _repositories(folder: Path) -> Iterator[Path]:
    found = entries(folder)
    if any(entry.name in _MARKERS for entry in found):
        yield folder
        return
    below = [
        repository
        for entry in found
        if entry.is_dir() and not entry.is_symlink()
        for repository in _repositories(entry)
    ]
    # Sources with no manifest are a repository too, unless they are scripts beside real ones.
    marked = any((repository / name).exists() for repository in below for name in _MARKERS)
    loose = not marked and any(entry.suffix in SUFFIXES for entry in found)
    yield from [folder] if loose else below


def _tasks(repository: Path, responses: Path | None) -> Iterator[tuple[Path, Task]]:
    """Each with the file that it is about."""
    kinds, ignored = _settings(repository / _SETTINGS)
    for kind in dict.fromkeys(kinds or ["write-tests"]):
        if kind not in _READERS:
            continue
        for project in _projects(repository) if kind in _ONE_A_PROJECT else [repository]:
            files = _read_files(project, responses)
            declared = [language for language in LANGUAGES.values() if language.MANIFEST in files]
            for language in declared or LANGUAGES.values():
                for path, task in _READERS[kind](project, files, language):
                    if not _is_ignored((project / path).relative_to(repository), ignored):
                        task.language = language.NAME
                        yield project / path, task


def _is_ignored(path: Path, ignored: list[str]) -> bool:
    spelled = PurePosixPath(normalize("NFC", fields.relative_path(str(path), "a path")))
    return any(spelled.is_relative_to(normalize("NFC", prefix)) for prefix in ignored)


def _projects(repository: Path) -> list[Path]:
    if any((repository / language.MANIFEST).exists() for language in LANGUAGES.values()):
        return [repository]
    return [entry for entry in entries(repository) if entry.is_dir() and not entry.is_symlink()]


def _write_tests(project: Path, files: _Files, language: Language) -> _Tasks:
    test_paths = {path: language.test_path_for(path) for path in _sources(files, language)}
    answers = set(test_paths.values())
    given = {path: content for path, content in files.items() if path not in answers}
    for path, test_path in test_paths.items():
        task = Task(
            kind=pb.TASK_KIND_WRITE_TESTS,
            files=given,
            source_path=path,
            test_path=test_path,
            references=[read_text(project / test_path)] if test_path in files else [],
        )
        yield path, task


def _migrate(project: Path, files: _Files, language: Language) -> _Tasks:
    for path in _sources(files, language):
        if (test_path := language.test_path_for(path)) in files:
            task = Task(kind=pb.TASK_KIND_MIGRATE, source_path=path, test_path=test_path)
            task.files.update(files)
            yield test_path, task


def _repair(project: Path, files: _Files, language: Language) -> _Tasks:
    if path := _only_source(project, files, language):
        yield path, Task(kind=pb.TASK_KIND_REPAIR, files=files, source_path=path)


def _transpile(project: Path, files: _Files, language: Language) -> _Tasks:
    """One task for each original, as it is in another language."""
    originals = [path for path in files if path.startswith(ORIGINALS_FOLDER)]
    rest = {path: content for path, content in files.items() if path not in originals}
    if stub := _only_source(project, rest, language):
        if not originals:
            raise InputError(f"{project}: there is nothing to transpile in {ORIGINALS_FOLDER}")
        for path in originals:
            given = {**rest, path: files[path]}
            yield path, Task(kind=pb.TASK_KIND_TRANSPILE, files=given, source_path=stub)


_READERS: dict[str, Callable[[Path, _Files, Language], _Tasks]] = {
    "write-tests": _write_tests,
    "migrate": _migrate,
    "code-repair": _repair,
    "transpile": _transpile,
}


def _only_source(project: Path, files: _Files, language: Language) -> str | None:
    sources = _sources(files, language)
    tested = [path for path in sources if language.test_path_for(path) in files] or sources
    if len(tested) > 1:
        raise InputError(
            f"{project}: either {tested[0]} or {tested[1]} could be the file to write; "
            "a project must have one source file with tests"
        )
    return tested[0] if tested else None


def _sources(files: dict[str, bytes], language: Language) -> list[str]:
    return [
        path
        for path, content in files.items()
        if path.endswith(language.SUFFIX)
        and not language.is_test_path(path)
        and plain(content.decode(errors="replace")).strip()
    ]


def _settings(path: Path) -> tuple[list[str], list[str]]:
    """The kinds of task that a repository is for, and the paths that are not tasks."""
    if not path.exists():
        return [], []
    settings = {field: value for _, row in read_rows(path, MIB) for field, value in row.items()}
    with fields.located(str(path)):
        kinds, ignored = (settings.get(field) or [] for field in ("tasks", "ignore"))
        for field, value in ("tasks", kinds), ("ignore", ignored):
            if not isinstance(value, list):
                raise fields.wrong_type(field, "a list", value)
        kinds = [fields.keyword(kind, "a kind of task") for kind in kinds]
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
    for entry in entries(folder):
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


def entries(folder: Path) -> list[Path]:
    """Without hidden files, and without Assay's own runs."""
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".")
        and entry.name != "__pycache__"
        and not (entry / STORE_NAME).exists()
    )
