"""The responses that a benchmark measures, and the sample of them that slow commands get."""

import json
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from assay.extraction import extract
from assay.inputs import read_responses, read_tasks
from assay.inputs.tasks import row_of
from assay_languages.tasks import answer_path
from assay_proto.v1.task_pb2 import Task


@dataclass(frozen=True)
class Answer:
    origin: str
    task: Task
    code: str
    row: str
    """The response as it came, so that Assay's time includes extracting the code."""

    @property
    def file(self) -> dict[str, bytes]:
        return {answer_path(self.task): self.code.encode()}


def load(folder: Path, rule: str) -> list[Answer]:
    """The responses that hold code, less those that repeat another's for the same task."""
    tasks = {task.task_id: task for _, task in read_tasks(folder / "tasks.jsonl")}
    answers: dict[tuple[str, str], Answer] = {}
    for origin, response in read_responses(folder / "responses.jsonl"):
        task = tasks[response.task_id]
        code = extract(response, task, rule).code
        if code and (field := response.WhichOneof("answer")):
            row = {"task_id": task.task_id, "model": response.model, "run": len(answers) + 1}
            text = json.dumps({**row, field: getattr(response, field)})
            answers.setdefault((task.task_id, code), Answer(origin, task, code, text))
    return list(answers.values())


def write(folder: Path, answers: Sequence[Answer]) -> tuple[Path, Path]:
    """Writes a file of tasks and a file of responses, for Assay to read."""
    tasks, responses = folder / "tasks.jsonl", folder / "responses.jsonl"
    used = {answer.task.task_id: answer.task for answer in answers}
    tasks.write_text("".join(f"{json.dumps(row_of(task))}\n" for task in used.values()))
    responses.write_text("".join(f"{answer.row}\n" for answer in answers))
    return tasks, responses


def spread(count: int, size: int) -> list[int]:
    """At most `size` positions below `count`, each in the middle of an equal stretch."""
    size = min(size, count)
    return [(2 * part + 1) * count // (2 * size) for part in range(size)]


def weighted_sample(kinds: Sequence[Hashable], size: int) -> dict[int, float]:
    """About `size` positions, each with the number of responses that it stands for.

    Every kind is sampled, and weighs just what it does in the whole. In a simple sample, one
    time-out more or less would move the total by more than all the rest.
    """
    positions = defaultdict(list)
    for position, kind in enumerate(kinds):
        positions[kind].append(position)
    weights: dict[int, float] = {}
    for members in positions.values():
        chosen = spread(len(members), max(1, round(size * len(members) / len(kinds))))
        weights |= {members[index]: len(members) / len(chosen) for index in chosen}
    return dict(sorted(weights.items()))
