"""Each call of the API, as work for one thread. The clients make methods of them."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from assay.api import arguments
from assay.api.arguments import AnyPath, Engine, Fields, Files, Responses, Tasks
from assay.client.batch import score_batch
from assay.client.line import Line
from assay.inputs.fields import wrong_type
from assay.profiles import default, profile_named
from assay_languages.errors import InputError
from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.analyzer_pb2 import DescribeResponse, Measure
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import Limits, Response, Task


def score(
    line: Line,
    /,
    tasks: Tasks,
    responses: Responses,
    *,
    measures: Iterable[str] | None = None,
    extract: str = "smart",
    profile: AnyPath = "assay",
    engine: Engine | None = None,
    limits: Limits | Fields | None = None,
    cache: bool = True,
) -> list[Result]:
    """One result for each response, in their order."""
    if not isinstance(profile, str | os.PathLike):
        raise wrong_type("profile", "a name or a path", profile)
    scorer = profile_named(os.fspath(profile))
    # The service knows only the built-in profiles, so a file's weights are applied here.
    is_file = bool(scorer.weights) and scorer is not default.PROFILE
    options = pb.ScoreOptions(
        measures=arguments.enum_values("measure", Measure, measures),
        extract=extract,
        profile="" if is_file else scorer.name,
        limits=arguments.message_of(Limits, limits),
        no_cache=not cache,
    )
    try:
        by_id = arguments.tasks_by_id(tasks, responses, engine)
        batch = _Listed(by_id, list(arguments.responses_to(by_id, responses)))
    except OSError as error:
        raise InputError(str(error)) from error
    score_batch(line, options, batch)
    results = [batch.results[index] for index in range(len(batch.responses))]
    if is_file:
        for result in results:
            result.ClearField("score")
            result.ClearField("points")
            scorer.score(result)
    return results


def check(
    line: Line,
    /,
    path: AnyPath,
    *,
    folder: AnyPath | None = None,
    files: Files | None = None,
    partner: AnyPath | None = None,
    stages: Iterable[str] | None = None,
    engine: Engine = "auto",
    limits: Limits | Fields | None = None,
) -> list[pb.CheckResponse]:
    """Checks a source file and its tests. Gives static, lint, run and mutation, in order."""
    about = _subject(path, folder, files, partner, engine, limits)
    request = pb.CheckRequest(**about, stages=arguments.enum_values("stage", pb.Stage, stages))
    with line.stub() as stub:
        return sorted(stub.Check(request), key=lambda reply: reply.stage)


def rank(
    line: Line,
    /,
    path: AnyPath,
    candidates: Iterable[pb.Candidate | Fields],
    *,
    folder: AnyPath | None = None,
    files: Files | None = None,
    partner: AnyPath | None = None,
    mutation: bool = True,
    engine: Engine = "auto",
    limits: Limits | Fields | None = None,
) -> pb.RankResponse:
    """Tries each candidate test or change on its own, and puts the best first."""
    about = _subject(path, folder, files, partner, engine, limits)
    listed = [arguments.message_of(pb.Candidate, each) for each in candidates]
    with line.stub() as stub:
        return stub.Rank(pb.RankRequest(**about, candidates=listed, skip_mutation=not mutation))


def _subject(
    path: AnyPath,
    folder: AnyPath | None,
    files: Files | None,
    partner: AnyPath | None,
    engine: Engine,
    limits: Limits | Fields | None,
) -> dict[str, Any]:
    """The fields that a check and a ranking share."""
    project = arguments.project_of(folder, files)
    return {
        "project": project,
        "path": arguments.path_in(project, path),
        "partner": arguments.path_in(project, partner) if partner else "",
        "engine": arguments.engine_named(engine),
        "limits": arguments.message_of(Limits, limits),
    }


class _Listed:
    def __init__(self, tasks: dict[str, Task], responses: list[Response]) -> None:
        self._tasks = tasks
        self.responses = responses
        self.results: dict[int, Result] = {}

    def unanswered(self) -> Iterator[Task | tuple[int, Response]]:
        unsent = dict(self._tasks)
        for index, response in enumerate(self.responses):
            if index not in self.results:
                if response.task_id in unsent:
                    yield unsent.pop(response.task_id)
                yield index, response

    def take_news(self, news: DescribeResponse | pb.TaskReport) -> None:
        pass

    def take_result(self, key: int, result: Result) -> None:
        self.results[key] = result
