"""Asks and scores. Every stage uses one responses file, so no response is paid for twice."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, closing
from pathlib import Path
from typing import NamedTuple

from assay.generation import CapReachedError, Generation, Settings, check_tasks
from assay.generation.responses_file import ResponsesFile
from assay.inputs import read_responses, read_tasks
from assay.orchestrator import run
from assay.orchestrator.options import Options
from assay.orchestrator.scheduler import Progress
from assay.orchestrator.stream import measure_stream
from assay.orchestrator.summary import Summary
from assay.store import Store
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import Response, Task

RESPONSES_NAME = "responses.jsonl"
ASKING = "asking"
"""Progress is told of it as of a language."""


class Stage(NamedTuple):
    folder: Path
    tasks: Sequence[Task]
    settings: Settings


class Outcome(NamedTuple):
    summary: Summary
    provider_errors: Counter[tuple[str, str]]
    """By model and error."""
    cap: CapReachedError | None
    """If it ended the asking. The responses until then are scored."""


class Campaign:
    def __init__(
        self, source: Path, folder: Path, options: Options, tell: Callable[[str], None]
    ) -> None:
        self._path = folder / RESPONSES_NAME
        self._options = options
        self._tell = tell
        self._origins: dict[str, str] = {}
        self.tasks: list[Task] = []
        for origin, task in read_tasks(source, responses=self._path):
            self._origins[task.task_id] = origin
            self.tasks.append(task)

    def check_that_nothing_is_lost(self, store: Store) -> None:
        """A stage replaces the store's responses, which costs nothing if the file has them."""
        if self._options.replace:
            return
        with closing(ResponsesFile(self._path)) as file:
            lost = sum((r.task_id, r.model, r.run) not in file.entries for r in store.results())
        if lost:
            raise InputError(
                f"{self._path} lacks {lost:,} of the responses that the run already holds; "
                "choose another --out, or pass --replace to drop them"
            )

    def unfinished_tasks(self, stage: Stage) -> list[Task]:
        """It checks the key, prompts, prices and earlier responses on the way."""
        with closing(Generation(stage.tasks, stage.settings, self._path)) as generation:
            unfinished = generation.unfinished_tasks()
        return [task for task in stage.tasks if task.task_id in unfinished]

    async def try_tasks(
        self, tasks: Sequence[Task], analyzers: Mapping[str, run.Measurer]
    ) -> list[str]:
        """Raises InputError for a broken task. Returns those whose own reference fails here."""
        suspects: list[str] = []
        for language, analyzer in analyzers.items():
            its_tasks = [task for task in tasks if task.language == language]
            suspects += await check_tasks(analyzer, its_tasks, self._options.limits)
        return sorted(suspects)

    async def run_stage(
        self, stage: Stage, store: Store, analyzers: Mapping[str, run.Measurer], progress: Progress
    ) -> Outcome:
        options = self._options
        tasks = [(self._origins[task.task_id], task) for task in stage.tasks]
        errors: Counter[tuple[str, str]] = Counter()
        keys: set[tuple[str, str, int]] = set()
        cap = None

        async def noted(responses: AsyncIterator[Response], total: int) -> AsyncIterator[Response]:
            nonlocal cap
            progress(ASKING, 0, total)
            try:
                async for response in responses:
                    keys.add(_key(response))
                    if not response.HasField("response"):
                        errors[response.model, response.error] += 1
                    progress(ASKING, len(keys), total)
                    yield response
            except CapReachedError as reached:
                if not keys:
                    raise
                cap = reached

        def in_file_order() -> Iterator[tuple[str, Response]]:
            return (row for row in read_responses(self._path) if _key(row[1]) in keys)

        with closing(Generation(stage.tasks, stage.settings, self._path, self._tell)) as generation:
            run.load_tasks(store, tasks, options)
            async with aclosing(generation.responses()) as responses:
                arriving = noted(responses, generation.total)
                await measure_stream(store, analyzers, arriving, options, progress)
            # A resumed stage gets them in another order than `assay score` would. Results stay.
            run.load(store, tasks, in_file_order(), options)
        return Outcome(run.export(store, stage.folder, options.profile, options.ks), errors, cap)


def _key(response: Response) -> tuple[str, str, int]:
    return response.task_id, response.model, response.run
