"""Decides what is checked when. A change cancels all work, so no stale answer can be shown."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path

from lsprotocol.types import DiagnosticSeverity, MessageType
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from assay.lsp.actions import Action
from assay.lsp.board import Board, Buffer
from assay.lsp.client import Client
from assay.lsp.marks import Mark, failures_in, findings_in, tests_summary
from assay.lsp.telling import progress, tell
from assay.lsp.text import Text
from assay_languages.errors import AssayError, InputError
from assay_languages.registry import LANGUAGES
from assay_proto.v1.assay_pb2 import STAGE_LINT, STAGE_STATIC, CheckResponse, FileReport, Stage
from assay_proto.v1.result_pb2 import STATUS_PASSED

_PAUSE_SECONDS = 0.15
_SUFFIXES = {language.SUFFIX for language in LANGUAGES.values()}


class _Job(Enum):
    READ = auto()
    LINT = auto()
    RUN = auto()


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


class Session:
    def __init__(self, editor: LanguageServer, client: Client, *, is_private: bool) -> None:
        self._editor = editor
        self._client = client
        self._is_private = is_private
        self.board = Board(editor)
        self._jobs: dict[asyncio.Task[None], tuple[_Job, Path]] = {}
        self._told: dict[str, tuple[_Job, str]] = {}
        """Faults that the person knows of, until the same job works for the same language."""

    def checkable(self, uri: str) -> Path | None:
        path = path_of(uri)
        return path if path in self.board.buffers and path.suffix in _SUFFIXES else None

    def opened(self, path: Path, buffer: Buffer) -> None:
        if not buffer.text.reads_as(self.board.text_of(path)):
            self._outdate()
        self.board.open(path, buffer)
        self._read_soon(path)

    def changed(self, path: Path, version: int, text: Text) -> None:
        buffer = self.board.buffers[path]
        # The editor moves the findings along with the text, until new ones replace them.
        self.board.buffers[path] = Buffer(buffer.uri, version, text)
        self._outdate()
        self._read_soon(path)

    def saved(self, path: Path) -> None:
        self._start(_Job.LINT, path, partial(self._lint, path))

    def closed(self, path: Path) -> None:
        discarded = not self.board.text_of(path).reads_as(Text.on_disk(path))
        if discarded:
            self._outdate()
        self._cancel(_Job.READ, path)
        self.board.close(path)
        for other in self.board.buffers if discarded else ():
            self._read_soon(other)

    def run(self, action: Action, path: Path) -> None:
        self.stop_running()
        self.board.clear_results()
        self._start(_Job.RUN, path, partial(self._run, action, path))

    @property
    def is_running(self) -> bool:
        return any(job is _Job.RUN for job, _ in self._jobs.values())

    def stop_running(self) -> None:
        self._cancel(_Job.RUN)

    async def close(self) -> None:
        for task in self._jobs:
            task.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)

    async def report_on(self, path: Path) -> FileReport:
        """Empty after a fault, of which reading the file has told already."""
        top, found = self._top_of(path), FileReport()
        with suppress(AssayError):
            async with self._check(top, path, [STAGE_STATIC]) as replies:
                async for reply in replies:
                    found = next((each for each in reply.files if top / each.path == path), found)
        return found

    def _outdate(self) -> None:
        unread = {
            path
            for task, (job, path) in self._jobs.items()
            if job is _Job.READ and not task.cancelling()
        }
        for task in self._jobs:
            task.cancel()
        self.board.clear_results()
        for path in unread:
            self._read_soon(path)

    def _read_soon(self, path: Path) -> None:
        if path.suffix in _SUFFIXES:
            self._start(_Job.READ, path, partial(self._read, path))

    async def _read(self, path: Path) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        await self._find(path, STAGE_STATIC)

    async def _lint(self, path: Path) -> None:
        async with progress(self._editor, "Lint"):
            await self._find(path, STAGE_LINT)

    async def _find(self, path: Path, stage: Stage.ValueType) -> None:
        top = self._top_of(path)
        try:
            async with self._check(top, path, [stage]) as replies:
                async for reply in replies:
                    for report in reply.files:
                        self.board.show_findings(top / report.path, stage, findings_in(report))
        except InputError as error:
            note = Mark("", 1, DiagnosticSeverity.Information, "not-checked", str(error))
            self.board.show_findings(path, stage, [note])
        except AssayError:
            self.board.show_findings(path, stage, [])
            raise

    async def _run(self, action: Action, path: Path) -> None:
        top = self._top_of(path)
        async with (
            progress(self._editor, action.title) as report,
            self._check(top, path, [STAGE_STATIC, *action.stages]) as replies,
        ):
            static = reply = await anext(replies)
            async for reply in replies:
                self.board.show_results(top, [*failures_in(reply, static), *action.marks(reply)])
                report(tests_summary(reply.result))
        result = reply.result
        parts = [tests_summary(result), action.summary(result)]
        if reply.files_left_out:
            parts.append(f"files left out, as too large or unreadable: {reply.files_left_out}")
        kind = MessageType.Info if result.status == STATUS_PASSED else MessageType.Warning
        tell(self._editor, kind, "; ".join(filter(None, parts)))

    def _check(
        self, top: Path, path: Path, stages: Sequence[Stage.ValueType]
    ) -> aclosing[AsyncGenerator[CheckResponse]]:
        texts = {each: buffer.text for each, buffer in self.board.buffers.items()}
        return aclosing(self._client.check(top, path, texts, stages))

    def _top_of(self, path: Path) -> Path:
        """A shared service reads only the folders that it was given, so it gets the editor's."""
        if self._is_private:
            return Path(path.anchor)
        workspace = self._editor.workspace
        uris = [workspace.root_uri or "", *(each.uri for each in workspace.folders.values())]
        folders = set(map(path_of, uris))
        return next((up for up in reversed(path.parents) if up in folders), path.parent)

    def _start(self, job: _Job, path: Path, work: Callable[[], Awaitable[None]]) -> None:
        self._cancel(job, path)
        task = asyncio.create_task(self._telling_faults(job, path, work))
        self._jobs[task] = job, path
        task.add_done_callback(self._jobs.pop)

    def _cancel(self, job: _Job, path: Path | None = None) -> None:
        for task, (its_job, its_path) in self._jobs.items():
            if its_job is job and path in (None, its_path):
                task.cancel()

    async def _telling_faults(
        self, job: _Job, path: Path, work: Callable[[], Awaitable[None]]
    ) -> None:
        kind = job, path.suffix
        try:
            await work()
        except Exception as error:
            fault = str(error) if isinstance(error, AssayError) else f"this is a bug: {error!r}"
            # A person who asked for something always gets an answer.
            if job is _Job.RUN or fault not in self._told:
                tell(self._editor, MessageType.Error, fault)
            self._told.setdefault(fault, kind)
        else:
            self._told = {fault: met for fault, met in self._told.items() if met != kind}
