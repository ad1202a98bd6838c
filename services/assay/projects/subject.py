"""A source file with its tests and their project, as a task."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from assay.projects.gathering import gather
from assay.projects.listing import Listing
from assay.projects.pairing import Pairing, UnpairedError
from assay.projects.roots import environment_of, prefix_of, root_of
from assay.projects.tree import Tree
from assay.text_files import not_utf8
from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB
from assay_languages.registry import LANGUAGES
from assay_languages.tasks import check_path
from assay_languages.workspace import TEST_FOLDERS
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task

_MOST_PARTNERS = 4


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
    withheld: Mapping[str, str]
    """Why each file that is never taken is not, by its path. A folder's ends in a slash."""


def subject_of(tree: Tree, path: str, partner: str = "") -> Subject:
    """`path` is a source or a test file. `partner` is the other, where convention cannot tell."""
    project = _Project(tree, path, partner)
    return project.subject(*project.pair(), whole=True)


def possible_subjects(tree: Tree, path: str, partner: str, *, whole: bool) -> list[Subject]:
    """Several, where convention leaves `path` several partners.

    Unless `whole`, a task has only the names of the project's other code, which is quick.
    """
    project = _Project(tree, path, partner)
    try:
        pairs = [project.pair()]
    except UnpairedError as error:
        if not error.partners:
            raise
        pairs = [project.pair_with(each) for each in error.partners[:_MOST_PARTNERS]]
    return [project.subject(*pair, whole=whole) for pair in pairs]


class _Project:
    """The one around a file that was named. Its methods' paths count from its root."""

    def __init__(self, tree: Tree, path: str, partner: str) -> None:
        self._tree = tree
        self._language = language = _language_of(path)
        named = [path, partner] if partner else [path]
        for each in named:
            check_path(each)
            if not tree.exists(PurePosixPath(each)):
                raise InputError(f"there is no file {each}")
        if partner and _language_of(partner) is not language:
            raise InputError(f"{partner} is not in the language of {path}")
        self._root, self._files = _listing_of(tree, language, named)
        self._prefix = prefix_of(self._root)
        self._path = path.removeprefix(self._prefix)
        self._partner = partner.removeprefix(self._prefix)

    def pair(self) -> tuple[str, str]:
        """The source, and then the test file."""
        if self._partner:
            return self.pair_with(self._partner)
        path, pairing = self._path, Pairing(self._language, self._files)
        if self._language.WORKSPACE.holds_tests(path):
            return pairing.source_of(path), path
        return path, pairing.test_of(path) or self._free_test_path()

    def pair_with(self, partner: str) -> tuple[str, str]:
        path, holds_tests = self._path, self._language.WORKSPACE.holds_tests
        if path == partner:
            raise InputError(f"{path} cannot be its own partner")
        if holds_tests(path) and holds_tests(partner):
            raise InputError(f"{path} and {partner} are both test files")
        return (partner, path) if holds_tests(path) else (path, partner)

    def subject(self, source: str, test: str, *, whole: bool) -> Subject:
        language, files = self._language, self._files
        for each in (source, test):
            if each in files and (files.size(each) or 0) > MAX_RESPONSE_BYTES:
                raise InputError(f"{each} is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB")
        selection = language.WORKSPACE.select(source, test, files)
        selection.needed.add(source)
        if whole:
            taken, left_out = gather(files, selection, (source, test))
            contents = {each: files[each] for each in taken}
        else:
            selected, left_out = (*selection.needed, *selection.wanted), 0
            contents = {each: b"" for each in selected if each.endswith(language.SUFFIX)}
            contents[source] = files[source]
        contents.pop(test, None)
        task = Task(
            task_id=source,
            kind=TASK_KIND_WRITE_TESTS,
            language=language.NAME,
            files=contents,
            source_path=source,
            test_path=test,
            environment=environment_of(self._tree, self._root, language.WORKSPACE),
        )
        try:
            tests = files[test].decode("utf-8-sig") if test in files else None
        except UnicodeDecodeError as error:
            raise not_utf8(test, error) from None
        return Subject(self._prefix, task, tests, left_out, files.withheld)

    def _free_test_path(self) -> str:
        """The usual place may hold the tests of a namesake."""
        path = PurePosixPath(self._path)
        while (test := self._language.test_path_for(str(path))) in self._files:
            path = path.with_stem(f"{path.stem}_")
        return test


def _language_of(path: str) -> Language:
    for language in LANGUAGES.values():
        if path.endswith(language.SUFFIX):
            return language
    known = ", ".join(language.SUFFIX for language in LANGUAGES.values())
    raise InputError(f"{PurePosixPath(path).name} is in no language that Assay knows: {known}")


def _listing_of(tree: Tree, language: Language, named: list[str]) -> tuple[PurePosixPath, Listing]:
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

    return root, Listing(tree, prefix, named, workspace.IGNORED, admits)
