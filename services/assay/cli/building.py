"""What `assay tasks build` reads and prints."""

import asyncio
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from assay.building.build import complete
from assay.building.draft import add_inputs, draft
from assay.building.generation import GENERATOR_LANGUAGE, generate
from assay.building.vetting import Vetted
from assay.cli.analyzers import own_analyzer
from assay.cli.choices import words_in
from assay.cli.engine_flags import Runtime
from assay.cli.terminal import tell
from assay.inputs import fields
from assay.inputs.requirements import read_requirements
from assay.inputs.tasks import row_of
from assay.text_files import read_text
from assay_languages.errors import InputError
from assay_languages.limits import MAX_RESPONSE_BYTES, with_defaults
from assay_languages.registry import LANGUAGES
from assay_languages.tasks import check_task
from assay_proto.v1.task_pb2 import Requirements, Task

_USUAL_SIZES = (128, 256, 512, 1024, 2048, 4096, 8192, 16384)
_FEWEST_SIZES = 3


def read_draft(
    statement: Path, solutions: Sequence[Path], entry_point: str, bounds: dict[str, str | None]
) -> Task:
    if len(solutions) < 2:
        raise InputError("give two or more solutions, after the statement and the generator")
    by_suffix = {language.SUFFIX: language for language in LANGUAGES.values()}
    suffix, *others = {path.suffix.lower() for path in solutions}
    if others or suffix not in by_suffix:
        raise InputError(f"the solutions must all end in the same one of {', '.join(by_suffix)}")
    requirements = read_requirements(bounds) or Requirements()
    codes = [*map(_text, solutions)]
    return draft(by_suffix[suffix], _text(statement), codes, entry_point, requirements)


def read_sizes(listed: list[str] | None) -> list[int]:
    if not listed:
        return list(_USUAL_SIZES)
    sizes = {fields.whole_number(size, "a size") for size in words_in(listed)}
    if 0 in sizes or len(sizes) < _FEWEST_SIZES:
        raise InputError(f"--sizes needs {_FEWEST_SIZES} or more different sizes above 0")
    return sorted(filter(None, sizes))


def build_and_print(
    task: Task, generator: Path, seed: int, sizes: Sequence[int], *, sandbox: bool, runtime: Runtime
) -> bool:
    """Whether the task is kept."""
    if generator.suffix.lower() != GENERATOR_LANGUAGE.SUFFIX:
        raise InputError(f"{generator}: the generator must be a {GENERATOR_LANGUAGE.SUFFIX} file")
    source = _text(generator)

    start = partial(own_analyzer, "build", sandbox=sandbox, runtime=runtime)

    async def build() -> Vetted:
        async with start(GENERATOR_LANGUAGE.NAME) as analyzer:
            with fields.located(str(generator)):
                add_inputs(task, await generate(analyzer, source, seed, sizes))
            check_task(task, LANGUAGES[task.language])
            if task.language == GENERATOR_LANGUAGE.NAME:
                return await complete(analyzer, task, with_defaults())
        async with start(task.language) as analyzer:
            return await complete(analyzer, task, with_defaults())

    vetted = asyncio.run(build())
    if not vetted.faults:
        print(json.dumps(row_of(task)))
    verdict = "rejected" if vetted.faults else "kept"
    about = "; ".join(vetted.faults) or vetted.figures
    tell(f"{verdict} {task.task_id}: {about}")
    return not vetted.faults


def _text(path: Path) -> str:
    text = read_text(path, MAX_RESPONSE_BYTES)
    if not text.strip():
        raise InputError(f"{path}: it is empty")
    return text
