"""What a language provides. Each is a module, listed in `registry`."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Protocol

from assay_languages.counting import Counting
from assay_languages.execution import Execution, InstrumentedSource
from assay_languages.mutants import MutantBuild, MutantSet
from assay_languages.mutation_syntax import MutationSyntax
from assay_languages.probes import ProbeSyntax
from assay_languages.review import Review
from assay_languages.syntax import Grammar
from assay_languages.workspace import Workspace
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Limits, Task

if TYPE_CHECKING:
    from assay_languages.sandbox.site import Site
    from assay_languages.stopwatch import Stopwatch


class Project(Protocol):
    """A task whose libraries are fetched and whose own sources are compiled."""

    async def run(self, code: str, limits: Limits) -> Execution:
        """Compiles and runs one answer. Many calls may wait at once, and any may be cancelled.

        Raises WorkerError when a worker fails through no fault of the answer.
        """

    async def lint(self, code: str) -> list[Finding]:
        """What the language's real linters find in an answer, which need not compile."""

    async def review(self, code: str) -> Review:
        """What they say of its quality. A `lint` of the same code just after costs no more."""

    async def build_mutants(self, mutants: MutantSet) -> MutantBuild:
        """Called at most once with success. What it makes is freed by `close`."""

    def close(self) -> None:
        """Frees what it holds on disk. No call is running."""


class SolutionProject(Protocol):
    """A task whose answer is a solution. Its methods are as those of `Project`."""

    async def run(self, code: str, limits: Limits) -> Execution:
        """Compiles a solution once, and gives a `TestRun` for each case.

        Under `calls` and `streams`, a case is named by its number from 0. One that ran to its end
        is `passed`, with `actual`; the caller compares that.
        """

    def stopwatch(self, code: str) -> AbstractAsyncContextManager["Stopwatch"]:
        """Compiles a solution for timing, or raises UntimedError. Only for a task with `calls`."""

    async def lint(self, code: str) -> list[Finding]: ...

    async def review(self, code: str) -> Review: ...

    def close(self) -> None: ...


class StockProject(Protocol):
    """A task under its project's real test command. Its methods are as those of `Project`."""

    async def run(self, code: str, limits: Limits) -> Execution:
        """Gives `native_coverage` in place of probes."""

    async def lint(self, code: str) -> list[Finding]: ...

    async def review(self, code: str) -> Review: ...

    def close(self) -> None: ...


class Driver(Protocol):
    """A language's toolchain and warm workers."""

    @property
    def versions(self) -> Mapping[str, str]:
        """The version of each tool that can change a result."""

    async def prepare(self, task: Task, source: InstrumentedSource) -> Project:
        """Raises InputError if the task is at fault, or SetupError if a library cannot be had."""

    async def prepare_solution(self, task: Task) -> SolutionProject:
        """As `prepare`. The task comes without its references and its cases' expected values."""

    async def prepare_stock(self, task: Task) -> StockProject:
        """As `prepare`, for any task whose tests are test files."""

    def why_not_warm(self, task: Task) -> str | None:
        """What the warm workers cannot do faithfully, such as "it uses cgo". It runs nothing."""


class Language(Protocol):
    NAME: str
    ALIASES: tuple[str, ...]
    """Its other names, in tasks and on fences, in lower case."""
    SUFFIX: str
    MANIFEST: str
    """The file that names a project's libraries."""
    COLUMN_ENCODING: str
    """Its compiler counts columns in this encoding's code units."""
    GRAMMAR: Grammar
    PROBES: ProbeSyntax
    MUTATION: MutationSyntax
    COUNTING: Counting
    WORKSPACE: Workspace
    OPENING_LINE: str
    """A regular expression for the start of a line that is surely code and not prose."""

    def source_path_for(self, class_name: str) -> str:
        """Where a solution goes if its task does not say."""

    def test_path_for(self, source_path: str) -> str:
        """Where convention puts the tests of a source file."""

    def is_test_path(self, path: str) -> bool: ...

    def open_driver(self, site: "Site") -> AbstractAsyncContextManager[Driver]:
        """Raises SetupError when the toolchain cannot be had."""
