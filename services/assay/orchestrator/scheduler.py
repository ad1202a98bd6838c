"""Gets every pending answer of one language measured."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from typing import NamedTuple, Protocol

from assay.orchestrator.analyzers import Analyzer, UnknownDigestError
from assay.orchestrator.options import Options
from assay.orchestrator.result_cache import ResultCache
from assay.orchestrator.saving import Saver
from assay.orchestrator.seats import Seats
from assay.store import Store
from assay.store.ledger import Answer, TaskEntry
from assay_analyzers.verdict import fault_in
from assay_languages.cache import digest
from assay_languages.errors import DiskFullError, InputError, SetupError, WorkerError
from assay_languages.limits import STALLED
from assay_proto.v1.analyzer_pb2 import (
    MEASURE_RUN,
    AnalyzeRequest,
    DescribeResponse,
    PrepareTaskRequest,
    PrepareTaskResponse,
)
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_TIMEOUT, Result

Progress = Callable[[str, int, int], None]
"""Is told a language, how many of its answers are done, and how many there are."""

# Any further ahead, and the analyzer would forget tasks before their answers came.
_TASKS_PREPARED_AHEAD = 32
_ATTEMPTS_ALONE = 2
# Up to this, sending a task with each answer costs less than waiting for its reference.
_SMALL_TASK_BYTES = 64 * 1024


class Watcher(Protocol):
    def recorded(self, digest: str) -> None:
        """The store now has this answer's result, or this task's preparation."""

    def unprepared(self, task_digest: str, fault: str) -> None:
        """A wave has ended without this task's preparation."""


class _Job(NamedTuple):
    task: TaskEntry
    answer: Answer | None
    """None only has the task prepared, which tries its reference."""


class Scheduler:
    def __init__(
        self,
        analyzer: Analyzer,
        store: Store,
        cache: ResultCache | None,
        options: Options,
        progress: Progress,
        *,
        seats: Seats | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        """Schedulers that use the same analyzer at once must have the same `seats`."""
        description = analyzer.description
        self._analyzer = analyzer
        self._store = store
        self._cache = cache
        self._options = options
        self._progress = progress
        self._ledger = store.ledger(
            description, setup_of(description, options), reuse=options.reuse
        )
        self._asked = AnalyzeRequest(
            measures=options.measures,
            limits=options.limits,
            repair=options.repair,
            thresholds=options.thresholds,
        )
        self._done = self._total = 0
        self._remote_digests: dict[str, str] = {}
        self._preparing: dict[str, asyncio.Lock] = {}
        # With more, the first answer would queue behind the preparation of many other tasks.
        self._preparation_slots = Seats(lambda: analyzer.description.jobs)
        self._seats = seats or Seats(lambda: analyzer.description.queue_capacity)
        self._watcher = watcher
        self._saver = Saver(store, cache)
        self._faults: dict[str, str] = {}
        """Why a task cannot be prepared, by its digest."""

    async def run(self, turn: asyncio.Lock) -> None:
        """Measures what has reached the store since the last call.

        It does so only while it holds `turn`, but finds faults in the first tasks before that.
        """
        tasks = self._ledger.next_wave()
        self._total += self._ledger.count_pending()
        self._report()
        async with self._saver.running(), asyncio.TaskGroup() as group:
            group.create_task(self._prepare_ahead(tasks))
            async with turn:
                jobs = self._jobs(tasks)
                while failed := await self._run_until_a_failure(jobs):
                    async with self._seats.all():
                        for job in failed:
                            await self._retry_alone(job)
        for task in tasks:
            if self._watcher and not self._ledger.is_prepared(task):
                cause = self._faults.get(task.digest)
                fault = f"{task.origin}: {cause}" if cause else "its analyzer kept failing"
                self._watcher.unprepared(task.digest, fault)

    async def _prepare_ahead(self, tasks: list[TaskEntry]) -> None:
        # Whatever fails here is tried again when its turn comes.
        with suppress(WorkerError):
            costly = [task for task in tasks if task.asks_for_tests]
            for task in costly[:_TASKS_PREPARED_AHEAD]:
                async with self._seats.one():
                    await self._do(_Job(task, None))

    def _jobs(self, tasks: list[TaskEntry]) -> Iterator[_Job]:
        for task in tasks:
            if not self._an_answer_checks(task):
                yield _Job(task, None)
            for answer in self._ledger.pending(task):
                yield _Job(task, answer)

    def _an_answer_checks(self, task: TaskEntry) -> bool:
        """Whether an answer that is still to run is the reference itself."""
        answer = self._telling_answer(task)
        return answer is not None and self._ledger.is_pending(answer)

    def _telling_answer(self, task: TaskEntry) -> str | None:
        return task.telling_answer if MEASURE_RUN in self._options.measures else None

    async def _run_until_a_failure(self, jobs: Iterator[_Job]) -> list[_Job]:
        """Keeps the analyzer's queue full. Returns the jobs that failed, with none in flight."""
        failed: list[_Job] = []

        async def lane() -> None:
            while not failed and (job := next(jobs, None)):
                try:
                    async with self._seats.one():
                        await self._do(job)
                except WorkerError:
                    failed.append(job)

        async with asyncio.TaskGroup() as group:
            lanes: list[asyncio.Task[None]] = []
            while not any(each.done() for each in lanes):
                # The queue grows as analyzers join. One place in it is left for preparing ahead.
                wanted = max(self._analyzer.description.queue_capacity - 1, 1)
                lanes += [group.create_task(lane()) for _ in range(wanted - len(lanes))]
                await asyncio.wait(lanes, timeout=1, return_when=asyncio.FIRST_COMPLETED)
        return failed

    async def _retry_alone(self, job: _Job) -> None:
        """A failure in company may be a neighbour's doing, so only those here count."""
        for _ in range(_ATTEMPTS_ALONE):
            await self._analyzer.recover()
            try:
                await self._do(job, alone=True)
                return
            except WorkerError as error:
                reason = str(error)
        if job.answer:
            self._record(job.task, job.answer, Result(status=STATUS_HARNESS_ERROR, reason=reason))

    async def _do(self, job: _Job, *, alone: bool = False) -> None:
        task, answer = job
        try:
            if answer:
                await self._measure(task, answer, alone=alone)
            else:
                await self._check(task, alone=alone)
        except DiskFullError:
            raise
        except (InputError, SetupError) as error:
            fault = f"{task.origin}: {error}"
            if task.asks_for_tests and isinstance(error, SetupError):
                raise SetupError(fault) from None
            if not self._faults:
                self._options.tell(f"Going on without a task that cannot be prepared: {fault}")
            self._faults.setdefault(task.digest, str(error))
            if answer:
                reason = f"the task cannot be prepared: {fault}"
                self._record(task, answer, Result(status=STATUS_HARNESS_ERROR, reason=reason))

    async def _check(self, task: TaskEntry, *, alone: bool) -> None:
        if self._ledger.is_prepared(task):
            return
        setup = self._ledger.setup
        if not task.asks_for_tests and not task.has_reference:
            self._record_preparation(task, PrepareTaskResponse())
        elif self._cache and (known := self._cache.get(setup, task.digest, PrepareTaskResponse)):
            self._record_preparation(task, known, cached=True)
        else:
            await self._prepare(task, alone=alone)

    async def _prepare(self, task: TaskEntry, *, alone: bool) -> str:
        """Returns the digest by which the analyzer knows the task."""
        if known := self._remote_digests.get(task.digest):
            return known
        async with self._preparing.setdefault(task.digest, asyncio.Lock()):
            self._raise_known_fault(task)
            if task.digest not in self._remote_digests:
                async with nullcontext() if _travels_whole(task) else self._preparation_slots.one():
                    whole = self._store.task(task.task_id)
                    request = PrepareTaskRequest(task=whole, limits=self._options.limits)
                    preparation = await self._analyzer.prepare(request)
                stalled = STALLED in preparation.reference_fault
                if stalled and not alone:
                    raise WorkerError(preparation.reference_fault)
                self._record_preparation(task, preparation)
                if self._cache and not stalled:
                    self._cache.put(self._ledger.setup, task.digest, preparation)
                self._remote_digests[task.digest] = preparation.task_digest
                del self._preparing[task.digest]
        return self._remote_digests[task.digest]

    def _raise_known_fault(self, task: TaskEntry) -> None:
        if cause := self._faults.get(task.digest):
            raise InputError(cause)

    async def _measure(self, task: TaskEntry, answer: Answer, *, alone: bool) -> None:
        setup = self._ledger.setup
        if self._cache and (known := self._cache.get(setup, answer.digest, Result)):
            self._record(task, answer, known, cached=True)
            # A stretch of cached results would otherwise keep Ctrl-C waiting.
            await asyncio.sleep(0)
            return
        self._raise_known_fault(task)
        request = AnalyzeRequest(code=answer.code)
        request.MergeFrom(self._asked)
        if _travels_whole(task) and task.digest not in self._remote_digests:
            request.task.CopyFrom(self._store.task(task.task_id))
        else:
            request.task_digest = await self._prepare(task, alone=alone)
        try:
            result = await self._analyzer.analyze(request)
        except UnknownDigestError:
            request.task.CopyFrom(self._store.task(task.task_id))
            result = await self._analyzer.analyze(request)
        # Code can stall itself, so in the end that must be a verdict.
        stalled = result.status == STATUS_TIMEOUT and STALLED in result.reason
        if result.status == STATUS_HARNESS_ERROR or (stalled and not alone):
            raise WorkerError(result.reason)
        self._record(task, answer, result)
        if self._cache and not (stalled or result.mutation.undecided):
            self._cache.put(setup, answer.digest, result)

    def _record(
        self, task: TaskEntry, answer: Answer, result: Result, *, cached: bool = False
    ) -> None:
        if answer.digest == self._telling_answer(task) and result.status != STATUS_HARNESS_ERROR:
            preparation = PrepareTaskResponse(reference_fault=fault_in(result))
            self._record_preparation(task, preparation, cached=cached)
        self._saver.expect_writes()
        self._ledger.record_result(answer.digest, result, cached=cached)
        if self._watcher:
            self._watcher.recorded(answer.digest)
        self._done += 1
        self._report()

    def _record_preparation(
        self, task: TaskEntry, preparation: PrepareTaskResponse, *, cached: bool = False
    ) -> None:
        self._saver.expect_writes()
        self._ledger.record_preparation(task, preparation, cached=cached)
        if self._watcher:
            self._watcher.recorded(task.digest)

    def _report(self) -> None:
        self._progress(self._analyzer.description.language, self._done, self._total)


def _travels_whole(task: TaskEntry) -> bool:
    """Such a task costs next to nothing to prepare, so its answers run beside its reference."""
    return not task.asks_for_tests and task.size <= _SMALL_TASK_BYTES


def setup_of(description: DescribeResponse, options: Options) -> str:
    """A digest of all that can change a measurement, apart from the task and the code."""
    tools = DescribeResponse(
        language=description.language,
        tool_versions=description.tool_versions,
        confinement=description.confinement,
        measures=options.measures,
    )
    asked = AnalyzeRequest(
        limits=options.limits, repair=options.repair, thresholds=options.thresholds
    )
    return digest(tools.SerializeToString(deterministic=True), asked.SerializeToString())
