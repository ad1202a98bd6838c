"""Reads DevQualityEval's layout, in which a repository's files are the subjects of tasks."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from assay.inputs import fields
from assay.inputs.rows import read_rows
from assay.projects.tree import Tree
from assay.store.folder import STORE_NAME
from assay.text_files import plain, read_text
from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.limits import MAX_TASK_BYTES, MAX_TASK_FILES, MIB
from assay_languages.registry import LANGUAGES
from assay_proto.v1 import task_pb2 as pb
from assay_proto.v1.task_pb2 import Task

_SETTINGS = "repository.json"
_PACKAGE_FILES = {language.WORKSPACE.PACKAGE_FILE for language in LANGUAGES.values()}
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
            for subject, task in _tasks(repository, top, responses):
                task.task_id = fields.label(subject.relative_to(top).as_posix(), "task_id")
                yield str(subject), task
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _repositories(folder: Path) -> Iterator[Path]:
    if _is_marked(folder):
        yield folder
        return
    found = entries(folder)
    inner = [entry for entry in found if entry.is_dir() and not entry.is_symlink()]
    below = [repository for entry in inner for repository in _repositories(entry)]
    # Sources with no manifest are a repository too, unless they are scripts beside real ones.
    has_sources = any(entry.suffix in SUFFIXES for entry in found) or any(map(_is_package, inner))
    yield from [folder] if has_sources and not any(map(_is_marked, below)) else below


def _is_marked(folder: Path) -> bool:
    return (folder / _SETTINGS).exists() or bool(_declared_in(folder))


def _is_package(folder: Path) -> bool:
    return any(name and (folder / name).exists() for name in _PACKAGE_FILES)


def _declared_in(folder: Path) -> list[Language]:
    """The languages that would take it for the root of a project."""
    return [
        language
        for language in LANGUAGES.values()
        if (folder / language.MANIFEST).exists()
        or language.WORKSPACE.root_among([PurePosixPath()], Tree(folder, {})) is not None
    ]


def _tasks(repository: Path, top: Path, responses: Path | None) -> Iterator[tuple[Path, Task]]:
    """Each with the file that it is about."""
    kinds, ignored = _settings(repository / _SETTINGS)
    for kind in dict.fromkeys(kinds or ["write-tests"]):
        if kind not in _READERS:
            continue
        for project in _projects(repository) if kind in _ONE_A_PROJECT else [repository]:
            files = _read_files(project, responses)
            for language in _declared_in(project) or LANGUAGES.values():
                tasks = _READERS[kind](project, files, language)
                if kind not in _ONE_A_PROJECT and (root := _root_above(project, top, language)):
                    tasks = _widened(tasks, project.relative_to(root), _read_files(root, responses))
                for path, task in tasks:
                    if not _is_ignored((project / path).relative_to(repository), ignored):
                        task.language = language.NAME
                        yield project / path, task


def _root_above(project: Path, top: Path, language: Language) -> Path | None:
    """That of a larger build that the project is part of, such as a go.work's."""
    inside = PurePosixPath(project.relative_to(top))
    root = language.WORKSPACE.root_among([inside, *inside.parents], Tree(top, {}))
    return None if root in (None, inside) else top / str(root)


def _widened(tasks: _Tasks, folder: Path, around: _Files) -> _Tasks:
    """Moves each into a folder, among the files that lie outside that."""
    prefix = f"{folder.as_posix()}/"
    outside = {path: content for path, content in around.items() if not path.startswith(prefix)}
    for subject, task in tasks:
        files = outside | {prefix + path: content for path, content in task.files.items()}
        task.files.clear()
        task.files.update(files)
        task.source_path, task.test_path = prefix + task.source_path, prefix + task.test_path
        yield subject, task


def _is_ignored(path: Path, ignored: list[str]) -> bool:
    spelled = PurePosixPath(normalize("NFC", fields.relative_path(str(path), "a path")))
    return any(spelled.is_relative_to(normalize("NFC", prefix)) for prefix in ignored)


def _projects(repository: Path) -> list[Path]:
    if _declared_in(repository):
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
        and language.WORKSPACE.names_of(path)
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
