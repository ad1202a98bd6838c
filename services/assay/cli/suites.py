"""What the commands under `assay tasks` print."""

import asyncio
import json
import sys
from collections import defaultdict
from pathlib import Path

from assay.campaign.sampling import draw
from assay.cli.analyzers import own_analyzer
from assay.cli.engine_flags import Runtime
from assay.cli.terminal import tell
from assay.escaping import printable
from assay.inputs import read_tasks
from assay.inputs.suites import count_tasks, suite_names
from assay.inputs.tasks import row_of
from assay.orchestrator.verification import Demands, Verified, verify
from assay_proto.v1.task_pb2 import Task


def show_suites() -> None:
    for name in suite_names():
        print(f"{name}: {', '.join(f'{count} {key}' for key, count in count_tasks(name).items())}")


def print_tasks(suite: Path) -> None:
    for _, task in read_tasks(suite):
        print(json.dumps(row_of(task)))


def print_sample(suite: Path, size: int, seed: int) -> None:
    sample = draw([task for _, task in read_tasks(suite)], size, seed)
    for task in sample.tasks:
        print(json.dumps(row_of(task)))
    tell(f"The sample is {sample.description}")


def verify_and_show(suite: Path, demands: Demands, *, sandbox: bool, runtime: Runtime) -> bool:
    """Whether every task is sound."""
    tasks = [task for _, task in read_tasks(suite)]

    async def count_sound(language: str, tasks: list[Task]) -> int:
        if sys.stderr.isatty():
            tell(f"Running the references in {language}")
        async with own_analyzer("verify", language, sandbox=sandbox, runtime=runtime) as analyzer:
            return sum([_show(verified) async for verified in verify(analyzer, tasks, demands)])

    sound = sum(asyncio.run(count_sound(*group)) for group in _by_language(tasks).items())
    print(f"{sound:,} of {len(tasks):,} tasks are sound")
    return sound == len(tasks)


def _show(verified: Verified) -> bool:
    result = verified.result
    kills = f", killing {result.mutation.killed} of {result.mutation.total} mutants"
    facts = f"passing tests: {result.tests.passed}{kills if result.mutation.total else ''}"
    facts = ", ".join(filter(None, [facts, verified.figures]))
    mark, about = ("FAULT", "; ".join(verified.faults)) if verified.faults else ("ok   ", facts)
    print(printable(f"{mark} {verified.task_id}: {about}"), flush=True)
    return not verified.faults


def _by_language(tasks: list[Task]) -> dict[str, list[Task]]:
    groups = defaultdict(list)
    for task in tasks:
        groups[task.language].append(task)
    return groups
