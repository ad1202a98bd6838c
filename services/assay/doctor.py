"""Checks an installation by using it: real analyzers, and answers that pass each limit."""

import asyncio
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from assay.orchestrator.analyzers import Analyzer
from assay_languages.language import Language
from assay_languages.limits import MIB
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Limits, Task

# By the name of the answer's body in a language's checkup.toml. Low limits keep the checks short.
_TRIALS = {
    "": ("an honest test passes", Limits(), pb.STATUS_PASSED),
    "cpu_seconds": ("CPU time", Limits(cpu_seconds=1, wall_seconds=30), pb.STATUS_TIMEOUT),
    "wall_seconds": ("wall time", Limits(wall_seconds=1), pb.STATUS_TIMEOUT),
    "memory_bytes": ("memory", Limits(memory_bytes=256 * MIB), pb.STATUS_MEMORY_LIMIT),
    "output_bytes": ("output", Limits(output_bytes=MIB), pb.STATUS_OUTPUT_LIMIT),
    "processes": ("threads", Limits(processes=64), pb.STATUS_MEMORY_LIMIT),
}


@dataclass(frozen=True)
class Check:
    name: str
    holds: bool
    evidence: str = ""


async def try_limits(language: Language, analyzer: Analyzer) -> list[Check]:
    folder = files(f"assay_languages.{language.NAME}")
    checkup = tomllib.loads((folder / "checkup.toml").read_text(encoding="utf-8"))
    task = Task(
        kind=TASK_KIND_WRITE_TESTS,
        language=language.NAME,
        files={checkup["source_path"]: checkup["source"].encode()},
        source_path=checkup["source_path"],
        test_path=language.test_path_for(checkup["source_path"]),
    )

    async def attempt(body: str) -> Check:
        name, limits, expected = _TRIALS[body]
        code = checkup["answer"].replace("BODY", body and checkup["bodies"][body])
        request = AnalyzeRequest(task=task, code=code, limits=limits, measures=[MEASURE_RUN])
        result = await analyzer.analyze(request)
        return Check(name, result.status == expected, result.reason)

    return await asyncio.gather(*map(attempt, _TRIALS))
