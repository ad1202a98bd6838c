"""Fills the cache with a language's workers and common libraries, by using them.

An image's build runs this with no other language and no other part of this package at hand.
"""

import asyncio
import sys
import tomllib
from collections.abc import Iterator
from importlib import import_module
from importlib.resources import files
from typing import Any, cast

from assay_analyzers.prepared import analyze, prepare
from assay_languages.language import Language
from assay_languages.sandbox.site import open_site
from assay_proto.v1 import task_pb2 as pb
from assay_proto.v1.analyzer_pb2 import AnalyzeRequest
from assay_proto.v1.result_pb2 import STATUS_PASSED


async def warm_up(language: Language) -> None:
    # These answers are Assay's own, and a builder need not offer Landlock.
    async with open_site(2, confined=False) as site, language.open_driver(site) as driver:
        for task in _tasks(language):
            prepared = await prepare(language, driver, task)
            result = await analyze(prepared, AnalyzeRequest(code=task.references[0]))
            if result.status != STATUS_PASSED:
                sys.exit(f"This task should pass:\n{task}\nIts result is:\n{result}")


def _tasks(language: Language) -> Iterator[pb.Task]:
    subject = _load(language, "checkup.toml")
    path, source = subject["source_path"], subject["source"]
    yield pb.Task(
        kind=pb.TASK_KIND_WRITE_CODE,
        language=language.NAME,
        source_path=path,
        entry_point="one",
        calls=pb.Cases(cases=[pb.Case(input="[]", expected="1")]),
        references=[source],
    )
    for project in _load(language, "warmup.toml")["projects"]:
        given = {language.MANIFEST: project["manifest"]} if "manifest" in project else {}
        for engine in (pb.ENGINE_WARM, pb.ENGINE_STOCK):
            yield pb.Task(
                kind=pb.TASK_KIND_WRITE_TESTS,
                language=language.NAME,
                files={name: text.encode() for name, text in {path: source, **given}.items()},
                source_path=path,
                test_path=language.test_path_for(path),
                references=[project.get("tests", subject["answer"].replace("BODY", ""))],
                engine=engine,
            )


def _load(language: Language, name: str) -> dict[str, Any]:
    file = files(f"assay_languages.{language.NAME}") / name
    return tomllib.loads(file.read_text(encoding="utf-8"))


if __name__ == "__main__":
    asyncio.run(warm_up(cast(Language, import_module(f"assay_languages.{sys.argv[1]}.language"))))
