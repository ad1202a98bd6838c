"""The starter suites, which each language ships as `suites/NAME.toml`."""

import json
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from random import Random
from typing import Any

from assay.building.draft import Inputs, add_inputs, case_draws, draft, workload_draws
from assay.inputs.efficiency_problems import PROBLEMS
from assay_languages.language import Language
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task, Workload

_SEED = 0


def suite_names() -> list[str]:
    shipped = (file for language in LANGUAGES.values() for file in _folder(language).iterdir())
    return sorted({file.name.removesuffix(".toml") for file in shipped})


def count_tasks(name: str) -> dict[str, int]:
    """By language, without making their inputs."""
    return {key: len(_load(language, name)["tasks"]) for key, language in LANGUAGES.items()}


def read_suite(name: str) -> Iterator[tuple[str, Task]]:
    for language in LANGUAGES.values():
        suite = _load(language, name)
        for key, entry in suite["tasks"].items():
            make = _efficiency_task if "solutions" in entry else _test_task
            task = make(language, suite, key)
            task.task_id = f"{name}/{language.NAME}/{key}"
            yield f"the starter task {task.task_id}", task


def _test_task(language: Language, suite: dict[str, Any], key: str) -> Task:
    entry = suite["tasks"][key]
    shared = {language.MANIFEST: suite["manifest"].encode()} if "manifest" in suite else {}
    return Task(
        kind=TASK_KIND_WRITE_TESTS,
        language=language.NAME,
        files={**shared, entry["source_path"]: entry["source"].encode()},
        source_path=entry["source_path"],
        test_path=language.test_path_for(entry["source_path"]),
        references=[entry["reference"]],
        difficulty=entry["difficulty"],
    )


def _efficiency_task(language: Language, suite: dict[str, Any], key: str) -> Task:
    entry, problem = suite["tasks"][key], PROBLEMS[key]
    task = draft(
        language, problem.statement, entry["solutions"], entry["entry_point"], problem.requirements
    )
    task.difficulty = problem.difficulty
    add_inputs(task, _inputs(key))
    return task


@cache
def _inputs(key: str) -> Inputs:
    """These generators are Assay's own code, so they need no sandbox."""
    problem = PROBLEMS[key]

    def arguments(seed: str, size: int) -> str:
        return json.dumps(problem.generate(Random(seed), size))

    return Inputs(
        json.dumps(problem.edge_case),
        [arguments(*draw) for draw in case_draws(_SEED, max(problem.sizes))],
        [
            Workload(size=draw.size, input=arguments(*draw))
            for draw in workload_draws(_SEED, problem.sizes)
        ],
    )


def _load(language: Language, name: str) -> dict[str, Any]:
    return tomllib.loads((_folder(language) / f"{name}.toml").read_text(encoding="utf-8"))


def _folder(language: Language) -> Traversable:
    return files(f"assay_languages.{language.NAME}") / "suites"
