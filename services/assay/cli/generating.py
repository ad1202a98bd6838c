"""Takes `assay generate` through its steps, and tells the person how it goes."""

import asyncio
import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import aclosing, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.console import Console

from assay.cli.analyzers import own_analyzer
from assay.cli.engine_flags import Runtime
from assay.cli.scoring import progress_bars
from assay.cli.table import add_model, new_table, print_table
from assay.cli.terminal import tell
from assay.generation import Generation, Settings, check_tasks
from assay.inputs import read_tasks
from assay.inputs.responses import is_cut_off
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_proto.v1.task_pb2 import Limits, Response, Task

_SHOWN = 5
_ASKING = "asking"

_MEANT_AS_JSON = re.compile(r"true|false|none|null|-?\d*[.,]\d+", re.IGNORECASE)


@dataclass
class _Tally:
    answered: int = 0
    cut_off: int = 0
    unpriced: int = 0
    cost: float = 0
    errors: Counter[str] = field(default_factory=Counter)

    def add(self, response: Response) -> None:
        self.cost += response.usage.cost
        if response.HasField("response"):
            self.answered += 1
            self.cut_off += is_cut_off(response)
            self.unpriced += not response.usage.HasField("cost")
        else:
            self.errors[response.error] += 1


def parameters_of(pairs: list[str]) -> dict[str, Any]:
    """A value is JSON if it can be, and else text."""
    parameters = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise InputError(f"--parameter is {pair!r}; it must be like top_p=0.9")
        try:
            parameters[name] = json.loads(value)
        except (ValueError, RecursionError) as error:
            if value[0] in '{["':
                raise InputError(f"the parameter {name} is not valid JSON: {error}") from None
            if _MEANT_AS_JSON.fullmatch(value):
                raise InputError(
                    f"the parameter {name} would be sent as the text {value!r}; write it as in "
                    f"JSON, like true or 0.9, or put double quotes around it"
                ) from None
            parameters[name] = value
    return parameters


def generate_and_tell(
    source: Path, settings: Settings, out: Path, *, check: bool, sandbox: bool, runtime: Runtime
) -> int:
    """Returns how many responses are provider errors."""
    console = Console(stderr=True)
    tasks = [task for _, task in read_tasks(source, responses=out)]
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    try:
        with closing(Generation(tasks, settings, out, tell)) as generation:
            if check:
                unfinished = generation.unfinished_tasks()
                waiting = [task for task in tasks if task.task_id in unfinished]
                with console.status("Trying the toolchains and the tasks"):
                    asyncio.run(_check(waiting, sandbox, runtime))
            asyncio.run(_collect(generation, tallies, console))
    except KeyboardInterrupt:
        tell("Interrupted. What arrived is kept, and the same command resumes.")
        raise
    finally:
        if tallies:
            _show({name: tallies[name] for name in settings.names})
            tell(f"Responses are in {out}")
    if errors := sum(tally.errors.total() for tally in tallies.values()):
        tell(f"Provider errors, which the same command tries again: {errors:,}")
    return errors


async def _check(tasks: Sequence[Task], sandbox: bool, runtime: Runtime) -> None:
    suspects: dict[str, str] = {}
    for language in sorted({task.language for task in tasks}):
        async with own_analyzer("generate", language, sandbox=sandbox, runtime=runtime) as analyzer:
            its_tasks = [task for task in tasks if task.language == language]
            suspects |= await check_tasks(analyzer, its_tasks, with_defaults(Limits()))
    for task_id, fault in sorted(suspects.items())[:_SHOWN]:
        tell(f"The task {task_id} is suspect, since its own reference fails here: {fault[:200]}")
    if len(suspects) > _SHOWN:
        tell(f"Further suspect tasks: {len(suspects) - _SHOWN:,}")


async def _collect(generation: Generation, tallies: dict[str, _Tally], console: Console) -> None:
    with progress_bars(console, [_ASKING]) as progress:
        progress(_ASKING, done := 0, generation.total)
        async with aclosing(generation.responses()) as responses:
            async for response in responses:
                tallies[response.model].add(response)
                progress(_ASKING, done := done + 1, generation.total)


def _show(tallies: dict[str, _Tally]) -> None:
    table = new_table("Answers", ["Cut off", "Errors", "Cost"], None)
    for name, tally in tallies.items():
        counts = tally.answered, tally.cut_off, tally.errors.total()
        cost = "unknown" if tally.unpriced else f"${tally.cost:,.4f}"
        add_model(table, name, [[*(f"{count:,}" for count in counts), cost]])
    print_table(table)
    for name, tally in tallies.items():
        for error, count in tally.errors.most_common(_SHOWN):
            tell(f"{name}, {count:,} x {error}")
