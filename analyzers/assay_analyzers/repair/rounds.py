"""Mends and runs an answer in turn, since one slip can hide another."""

from collections.abc import Awaitable, Callable

from assay_analyzers.repair.mender import mend
from assay_analyzers.repair.surroundings import Surroundings
from assay_languages.language import Language
from assay_proto.v1.result_pb2 import STATUS_PASSED, Repair, Result
from assay_proto.v1.task_pb2 import Task

_ROUNDS = 4
_LONGEST_FIX = 200


async def repair(
    language: Language,
    task: Task,
    code: str,
    strict: Result,
    run: Callable[[str], Awaitable[Result]],
) -> Repair | None:
    """None if the answer passed, was not run, or has no slip that can be mended."""
    around, result = Surroundings(language, task), strict
    fixes: dict[str, None] = {}
    for _ in range(_ROUNDS):
        if result.status == STATUS_PASSED or not result.HasField("status"):
            break
        code, made = mend(around, code, result)
        if fixes.keys() >= set(made):
            break
        fixes |= dict.fromkeys(made)
        result = await run(code)
    if not fixes:
        return None
    return Repair(
        fixes=[fix[:_LONGEST_FIX] for fix in fixes],
        status=result.status,
        level=result.level if result.HasField("level") else None,
        compiled=result.compiled,
    )
