"""The starter suites, which each language ships as `suites/NAME.toml`."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from assay_languages.language import Language
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task


def suite_names() -> list[str]:
    shipped = (file for language in LANGUAGES.values() for file in _folder(language).iterdir())
    return sorted({file.name.removesuffix(".toml") for file in shipped})


def read_suite(name: str) -> Iterator[tuple[str, Task]]:
    for language in LANGUAGES.values():
        suite = tomllib.loads((_folder(language) / f"{name}.toml").read_text(encoding="utf-8"))
        shared = {language.MANIFEST: suite["manifest"].encode()} if "manifest" in suite else {}
        for key, entry in suite["tasks"].items():
            task = Task(
                task_id=f"{name}/{language.NAME}/{key}",
                kind=TASK_KIND_WRITE_TESTS,
                language=language.NAME,
                files={**shared, entry["source_path"]: entry["source"].encode()},
                source_path=entry["source_path"],
                test_path=language.test_path_for(entry["source_path"]),
                references=[entry["reference"]],
                difficulty=entry["difficulty"],
            )
            yield f"the starter task {task.task_id}", task


def _folder(language: Language) -> Traversable:
    return files(f"assay_languages.{language.NAME}") / "suites"
