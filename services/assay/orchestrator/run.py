"""The three steps of a run: load the inputs, measure what is pending, export the results."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from importlib.metadata import version
from pathlib import Path

from cachetools import LRUCache, cached

from assay.extraction import extract
from assay.inputs.fields import located
from assay.orchestrator.analyzers import Analyzer, start_analyzer
from assay.orchestrator.options import Options
from assay.orchestrator.remote import RemoteScheduler, Server
from assay.orchestrator.replicas import Replicas
from assay.orchestrator.result_cache import ResultCache
from assay.orchestrator.scheduler import Progress, Scheduler
from assay.orchestrator.summary import Summary, empty_summary
from assay.orchestrator.summary_file import export_summary
from assay.profiles import Profile
from assay.store import Store, export_results
from assay.store.store import Displaced
from assay_languages.errors import InputError
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB
from assay_proto.v1.analyzer_pb2 import Measure
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Response, Task

LOG_NAME = "analyzers.log"
# A file of responses often goes through all of the tasks, once for each model.
_TASK_BYTES_HELD = 64 * MIB

Measurer = Analyzer | Server


def load(
    store: Store,
    tasks: Iterable[tuple[str, Task]],
    responses: Iterable[tuple[str, Response]],
    options: Options,
) -> Displaced:
    """Checks every row and extracts its code. On any fault the store stays as it was."""
    add_response = response_adder(store, options)
    with store.new_inputs(_settings(options)):
        _add_tasks(store, tasks, options)
        for origin, response in responses:
            with located(origin):
                add_response(response)
        displaced = store.displaced()
        if displaced.dropped and not options.replace:
            raise InputError(
                f"these inputs lack {displaced.dropped:,} of the responses that the run already "
                "holds; choose another --out, or pass --replace to drop them"
            )
    return displaced


def load_tasks(store: Store, tasks: Iterable[tuple[str, Task]], options: Options) -> None:
    """Empties the run of responses, for those to come. Until a `load`, it is unfinished."""
    with store.new_inputs({**_settings(options), "arriving": True}):
        _add_tasks(store, tasks, options)


def response_adder(store: Store, options: Options) -> Callable[[Response], Task]:
    """What it returns stores a response with its code, and gives back the response's task."""
    task_named = cached(LRUCache(_TASK_BYTES_HELD, Task.ByteSize))(store.task)

    def add(response: Response) -> Task:
        task = task_named(response.task_id)
        extraction = extract(response, task, options.extract)
        if len((extraction.code or "").encode()) > MAX_RESPONSE_BYTES:
            raise InputError(
                f"the whole answer is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB; shorten it"
            )
        store.add_response(response, extraction.form, extraction.code)
        return task

    return add


async def measure(store: Store, folder: Path, options: Options, progress: Progress) -> None:
    """Starts every analyzer at once, so that faults show early. They then take turns."""
    turn = asyncio.Lock()

    async def measure_language(language: str, cache: ResultCache | None) -> None:
        async with analyzer_for(language, options, folder) as analyzer:
            await scheduler_for(analyzer, store, cache, options, progress).run(turn)

    with cache_for(options) as cache:
        async with task_group() as group:
            for language in store.languages():
                group.create_task(measure_language(language, cache))


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """Raises only its first fault. That is the cause; any others follow from it or can wait."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as faults:
        first: Exception = faults
        while isinstance(first, ExceptionGroup):
            first = first.exceptions[0]
        raise first from None


def export(store: Store, folder: Path, profile: Profile, ks: Sequence[int] = ()) -> Summary:
    """Scores the stored measurements, and writes the results and summary. It runs nothing."""
    summary = empty_summary(store, profile, ks)

    def scored() -> Iterator[Result]:
        for result in store.results():
            profile.score(result)
            summary.add(result)
            yield result

    export_results(scored(), folder)
    export_summary(summary, folder)
    store.finish_round()
    return summary


def analyzer_for(language: str, options: Options, folder: Path) -> Measurer:
    if options.server is not None:
        return Server(language, options.server, options)
    if addresses := options.addresses.get(language):
        return Replicas(language, addresses, options.credentials, options.tell)
    if options.cluster:
        from assay.cluster.analyzer import ClusterAnalyzer

        return ClusterAnalyzer(language, options.cluster, folder / LOG_NAME)
    jobs, sandbox, log = options.jobs, options.sandbox, folder / LOG_NAME
    if options.in_docker:
        from assay.containers.launcher import start_container

        return start_container(language, jobs=jobs, sandbox=sandbox, log=log, limits=options.limits)
    return start_analyzer(language, jobs=jobs, sandbox=sandbox, log=log)


def scheduler_for(
    analyzer: Measurer,
    store: Store,
    cache: ResultCache | None,
    options: Options,
    progress: Progress,
) -> Scheduler | RemoteScheduler:
    if isinstance(analyzer, Server):
        return RemoteScheduler(analyzer, store, options, progress)
    return Scheduler(analyzer, store, cache, options, progress)


def cache_for(options: Options) -> AbstractContextManager[ResultCache | None]:
    """A server has its own."""
    return ResultCache() if options.reuse and options.server is None else nullcontext()


def _add_tasks(store: Store, tasks: Iterable[tuple[str, Task]], options: Options) -> None:
    for origin, task in tasks:
        task.engine = options.engine
        with located(origin):
            store.add_task(task, origin)


def _settings(options: Options) -> dict[str, object]:
    return {
        "assay": version("code-assay"),
        "measures": [Measure.Name(measure) for measure in options.measures],
        "extract": options.extract,
        "repair": options.repair,
        "ks": options.ks,
        "profile": options.profile.name,
        "weights": dict(options.profile.weights),
        "limits": {field.name: value for field, value in options.limits.ListFields()},
        "thresholds": {field.name: value for field, value in options.thresholds.ListFields()},
    }
