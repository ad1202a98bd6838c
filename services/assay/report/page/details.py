"""A view of each model and each response, packed so that a browser reads it only when asked."""

import base64
import gzip
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from assay.report.page.listing import answer_listing, listing, source_listing
from assay.report.page.templating import template
from assay.report.standings import Standings
from assay.store import Scored, StoredRun
from assay_languages.tasks import answer_path, asks_for_tests
from assay_proto.v1.task_pb2 import Task

ROOM_BYTES = 32 * 2**20
"""For the packed responses. Each model has an equal share."""


class _Entry(NamedTuple):
    """A row in a model's list of responses."""

    number: int
    task_id: str
    run: int | None
    status: int
    score: float | None
    reason: str
    is_packed: bool


class Details:
    def __init__(self, standings: Standings, run: StoredRun, links: Mapping[str, str]) -> None:
        self.packed: dict[str, str] = {}
        """By the name that links to it."""
        self.left_out = 0
        self.room_mib = ROOM_BYTES // 2**20
        task_named = lru_cache(maxsize=32)(run.store.task)
        entries = defaultdict(list)
        used: Counter[str] = Counter()
        for number, scored in enumerate(run.responses(), 1):
            result = scored.result
            if has_room := used[result.model] < ROOM_BYTES / len(links):
                view = _response_view(scored, task_named(result.task_id), links[result.model])
                used[result.model] += self._pack(f"response-{number}", view)
            else:
                self.left_out += 1
            attempt = result.run if result.HasField("run") else None
            score = result.score if result.HasField("score") else None
            entries[result.model].append(
                _Entry(
                    number, result.task_id, attempt, result.status, score, result.reason, has_room
                )
            )
        for model in standings.models:
            view = template("model.html").render(
                standings=standings, standing=model, entries=entries[model.model]
            )
            self._pack(links[model.model], view)

    def _pack(self, name: str, html: str) -> int:
        self.packed[name] = base64.b64encode(gzip.compress(html.encode(), 6, mtime=0)).decode()
        return len(self.packed[name])


def _response_view(scored: Scored, task: Task, model_link: str) -> str:
    result, response, code = scored
    form = response.WhichOneof("answer")
    reference = task.references[result.diff.reference] if result.HasField("diff") else None
    edited = {edit.reference_line: "edited" for edit in result.diff.edits}
    return template("response.html").render(
        result=result,
        response=response,
        task=task,
        model_link=model_link,
        raw=getattr(response, form) if form else None,
        answer_path=answer_path(task),
        answer=None if code is None else answer_listing(code, task, result),
        source=source_listing(task, result) if asks_for_tests(task) else None,
        reference=reference and listing(reference, task.language, marks=edited),
    )
