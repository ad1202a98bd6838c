"""Has a service measure a run. The store is filled as if the analyzers had been our own."""

import asyncio
from collections.abc import Callable, Iterator
from typing import Self, TypeVar

from assay.client.batch import Batch, score_batch
from assay.client.line import Line
from assay.orchestrator.options import Options
from assay.orchestrator.scheduler import Progress, setup_of
from assay.store import Store
from assay.store.ledger import Answer, TaskEntry
from assay.store.store import measurement_in
from assay_languages.errors import InputError, SetupError
from assay_proto.v1.analyzer_pb2 import DescribeResponse, PrepareTaskRequest, PrepareTaskResponse
from assay_proto.v1.assay_pb2 import ScoreOptions, TaskReport
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, Result
from assay_proto.v1.task_pb2 import Response, Task

_Value = TypeVar("_Value")


class Server:
    """Stands where the analyzer of one language would."""

    description: DescribeResponse

    def __init__(self, language: str, address: str, options: Options) -> None:
        self._address = address
        self._credentials = options.credentials
        self._asked = ScoreOptions(
            measures=options.measures,
            extract=options.extract,
            limits=options.limits,
            thresholds=options.thresholds,
            repair=options.repair,
            no_cache=not options.reuse,
            languages=[language],
        )

    async def __aenter__(self) -> Self:
        await self.score(inquiry := _Inquiry(), was_up=False)
        self.description = inquiry.description
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    async def prepare(self, request: PrepareTaskRequest) -> PrepareTaskResponse:
        await self.score(inquiry := _Inquiry(request.task))
        if inquiry.report.HasField("fault"):
            raise InputError(inquiry.report.fault)
        return _preparation(inquiry.report)

    async def score(self, batch: Batch[_Value], *, was_up: bool = True) -> None:
        line = Line(self._address, self._credentials)
        await line.in_thread(lambda: score_batch(line, self._asked, batch, was_up=was_up))


class RemoteScheduler:
    def __init__(self, server: Server, store: Store, options: Options, progress: Progress) -> None:
        self._server = server
        self._store = store
        self._options = options
        self._progress = progress
        setup = setup_of(server.description, options)
        self._ledger = store.ledger(server.description, setup, reuse=options.reuse)
        self._loop = asyncio.get_running_loop()
        self._tasks: dict[str, TaskEntry] = {}
        self._given_up: set[str] = set()
        """Digests of the tasks and answers that failed, which the ledger still counts as to do."""
        self._done = self._total = 0

    async def run(self, turn: asyncio.Lock) -> None:
        """Measures what has reached the store since the last call, while it holds `turn`."""
        self._tasks = {task.task_id: task for task in self._ledger.next_wave()}
        self._total += self._ledger.count_pending()
        self._report()
        if next(self._pending(), None) is not None:
            async with turn:
                await self._server.score(self)

    def unanswered(self) -> Iterator[Task | tuple[str, Response]]:
        pending = self._pending()
        while (item := self._in_loop(lambda: next(pending, None))) is not None:
            yield item

    def take_news(self, news: DescribeResponse | TaskReport) -> None:
        if isinstance(news, DescribeResponse):
            if setup_of(news, self._options) != self._ledger.setup:
                raise SetupError(
                    f"the server came back with other tools or confinement for {news.language}; "
                    "run the command again to score with those"
                )
        elif news.HasField("fault"):
            self._given_up.add(self._tasks[news.task_id].digest)
        else:
            task, cached = self._tasks[news.task_id], self._options.reuse
            self._in_loop(
                lambda: self._ledger.record_preparation(task, _preparation(news), cached=cached)
            )

    def take_result(self, key: str, result: Result) -> None:
        if key:
            self._in_loop(lambda: self._record(key, result))

    def _pending(self) -> Iterator[Task | tuple[str, Response]]:
        """Each distinct answer goes once, as the code that we extracted, keyed by its digest."""
        for task in self._tasks.values():
            answers = (a for a in self._ledger.pending(task) if a.digest not in self._given_up)
            first = next(answers, None)
            if first or not (self._ledger.is_prepared(task) or task.digest in self._given_up):
                yield self._store.task(task.task_id)
                yield _response(task, first)
                yield from (_response(task, answer) for answer in answers)

    def _record(self, answer_digest: str, result: Result) -> None:
        if result.status == STATUS_HARNESS_ERROR:
            self._given_up.add(answer_digest)
        # The server may have had it in its cache.
        cached = self._options.reuse
        self._ledger.record_result(answer_digest, measurement_in(result), cached=cached)
        self._done += 1
        self._report()

    def _report(self) -> None:
        self._progress(self._server.description.language, self._done, self._total)

    def _in_loop(self, work: Callable[[], _Value]) -> _Value:
        """Calls come in other threads, and the store belongs to the loop's."""

        async def do() -> _Value:
            return work()

        return asyncio.run_coroutine_threadsafe(do(), self._loop).result()


class _Inquiry:
    """A batch with no code, for what the server says on the way."""

    description: DescribeResponse
    report: TaskReport

    def __init__(self, task: Task | None = None) -> None:
        self._task = task

    def unanswered(self) -> Iterator[Task | tuple[None, Response]]:
        if self._task is not None:
            yield self._task
            yield None, Response(task_id=self._task.task_id)

    def take_news(self, news: DescribeResponse | TaskReport) -> None:
        if isinstance(news, TaskReport):
            self.report = news
        else:
            self.description = news

    def take_result(self, key: None, result: Result) -> None:
        pass


def _response(task: TaskEntry, answer: Answer | None) -> tuple[str, Response]:
    """One with no answer still has the task's reference tried."""
    if answer is None:
        return "", Response(task_id=task.task_id)
    if not answer.code.strip():  # A dqe rule runs even that, but a blank solution is no code.
        return answer.digest, Response(task_id=task.task_id, response=answer.code)
    return answer.digest, Response(task_id=task.task_id, solution=answer.code)


def _preparation(report: TaskReport) -> PrepareTaskResponse:
    fault = report.reference_fault if report.HasField("reference_fault") else None
    return PrepareTaskResponse(reference_fault=fault)
