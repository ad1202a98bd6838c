"""A source file with its tests and their project, as a task."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from assay.projects.gathering import gather
from assay.projects.listing import Listing
from assay.projects.pairing import Pairing
from assay.projects.roots import environment_of, prefix_of, root_of
from assay.projects.tree import Tree
from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB
from assay_languages.registry import LANGUAGES
from assay_languages.tasks import check_path
from assay_languages.workspace import TEST_FOLDERS
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task


@dataclass(frozen=True)
class Subject:
    root: str
    """Put before a path of the task, it gives the path in the tree. It may be empty."""
    task: Task
    """Its files lack the test file, so that editing that leaves the task the same."""
    tests: str | None
    """The test file's text. If there is none, `task.test_path` is where it would go."""
    left_out: int
    """How many files that the tests might read did not fit the limits, or could not be read."""


def subject_of(tree: Tree, path: str, partner: str = "") -> Subject:
    """`path` is a source or a test file. `partner` is the other, where convention cannot tell."""
    language = language_of(path)
    named = [path, partner] if partner else [path]
    for each in named:
        check_path(each)
        if not tree.exists(PurePosixPath(each)):
            raise InputError(f"there is no file {each}")
    if partner and language_of(partner) is not language:
        raise InputError(f"{partner} is not in the language of {path}")
    root, files = _project_of(tree, language, named)
    prefix = prefix_of(root)
    source, test = _pair(language, files, *(each.removeprefix(prefix) for each in named))
    for each in (source, test):
        if each in files and (files.size(each) or 0) > MAX_RESPONSE_BYTES:
            raise InputError(f"{each} is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB")
    selection = language.WORKSPACE.select(source, test, files)
    selection.needed.add(source)
    taken, left_out = gather(files, selection, (source, test))
    task = Task(
        task_id=source,
        kind=TASK_KIND_WRITE_TESTS,
        language=language.NAME,
        files={each: files[each] for each in taken if each != test},
        source_path=source,
        test_path=test,
        environment=environment_of(tree, root, language.WORKSPACE),
    )
    try:
        tests = files[test].decode("utf-8-sig") if test in files else None
    except UnicodeDecodeError:
        raise InputError(f"{test} is not UTF-8 text") from None
    return Subject(prefix, task, tests, left_out)


def language_of(path: str) -> Language:
    for language in LANGUAGES.values():
        if path.endswith(language.SUFFIX):
            return language
    known = ", ".join(language.SUFFIX for language in LANGUAGES.values())
    raise InputError(f"{PurePosixPath(path).name} is in no language that Assay knows: {known}")


def _project_of(tree: Tree, language: Language, named: list[str]) -> tuple[PurePosixPath, Listing]:
    workspace = language.WORKSPACE
    project = root_of(tree, named[0], workspace)
    root = project or workspace.lone_root(PurePosixPath(named[0]), tree)
    prefix = prefix_of(root)
    if not named[-1].startswith(prefix):
        raise InputError(f"the partner {PurePosixPath(named[-1]).name} is outside the project")

    def admits(name: str) -> bool:
        """A lone file may lie among anything, so only code is taken from beside it."""
        if project or name.endswith(language.SUFFIX) or name == language.MANIFEST:
            return True
        mark = workspace.PACKAGE_FILE
        return name.endswith("/") and (
            name[:-1] in (*TEST_FOLDERS, "testdata")
            or any(each.startswith(prefix + name) for each in named)
            or (name == "src/" and any(each.startswith(f"{prefix}test") for each in named))
            or (mark is not None and tree.exists(root / name / mark))
        )

    files = Listing(tree, prefix, workspace.IGNORED, admits)
    for each in named:
        files.admit(each.removeprefix(prefix))
    return root, files


def _pair(language: Language, files: Listing, path: str, partner: str = "") -> tuple[str, str]:
    holds_tests = language.WORKSPACE.holds_tests
    if path == partner:
        raise InputError(f"{path} cannot be its own partner")
    if partner and holds_tests(path) and holds_tests(partner):
        raise InputError(f"{path} and {partner} are both test files")
    if partner:
        return (partner, path) if holds_tests(path) else (path, partner)
    pairing = Pairing(language, files)
    if holds_tests(path):
        return pairing.source_of(path), path
    return path, pairing.test_of(path) or _free_test_path(language, files, path)


def _free_test_path(language: Language, files: Listing, source: str) -> str:
    """The usual place may hold the tests of a namesake."""
    path = PurePosixPath(source)
    while (test := language.test_path_for(str(path))) in files:
        path = path.with_stem(f"{path.stem}_")
    return test
