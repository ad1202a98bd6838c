"""Takes `assay generate` through its steps, and tells the person how it goes."""

import asyncio
import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import aclosing, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from assay.cli.terminal import printable
from assay.generation import Generation, Settings, check_tasks
from assay.inputs import read_tasks
from assay.orchestrator.analyzers import start_analyzer
from assay_languages.cache import shelf
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_proto.v1.task_pb2 import Limits, Response, Task

_SHOWN = 5


@dataclass
class _Tally:
    answered: int = 0
    cut_short: int = 0
    unpriced: int = 0
    cost: float = 0
    errors: Counter[str] = field(default_factory=Counter)

    def add(self, response: Response) -> None:
        self.cost += response.usage.cost
        if response.HasField("response"):
            self.answered += 1
            self.cut_short += response.finish_reason in ("length", "oversize")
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
            parameters[name] = value
    return parameters


def generate_and_tell(
    source: Path, settings: Settings, out: Path, *, check: bool, sandbox: bool
) -> int:
    """Returns how many responses are provider errors."""
    console = Console(stderr=True)
    tasks = [task for _, task in read_tasks(source, responses=out)]
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    try:
        with closing(Generation(tasks, settings, out, _tell)) as generation:
            if check:
                unfinished = generation.unfinished_tasks()
                with console.status("Trying the toolchains and the tasks"):
                    asyncio.run(_check([t for t in tasks if t.task_id in unfinished], sandbox))
            asyncio.run(_collect(generation, tallies, console))
    except KeyboardInterrupt:
        _tell("Interrupted. What arrived is kept, and the same command resumes.")
        raise
    finally:
        if tallies:
            _show({name: tallies[name] for name in settings.names})
            _tell(f"Responses are in {out}")
    if errors := sum(tally.errors.total() for tally in tallies.values()):
        _tell(f"Provider errors, which the same command tries again: {errors:,}")
    return errors


async def _check(tasks: Sequence[Task], sandbox: bool) -> None:
    jobs = len(os.sched_getaffinity(0))
    suspects: dict[str, str] = {}
    for language in sorted({task.language for task in tasks}):
        log = shelf("logs") / f"generate-{language}.log"
        log.unlink(missing_ok=True)
        async with start_analyzer(language, jobs=jobs, sandbox=sandbox, log=log) as analyzer:
            its_tasks = [task for task in tasks if task.language == language]
            suspects |= await check_tasks(analyzer, its_tasks, with_defaults(Limits()))
    for task_id, fault in sorted(suspects.items())[:_SHOWN]:
        _tell(f"The task {task_id} is suspect, since its own reference fails here: {fault[:200]}")
    if len(suspects) > _SHOWN:
        _tell(f"Further suspect tasks: {len(suspects) - _SHOWN:,}")


async def _collect(generation: Generation, tallies: dict[str, _Tally], console: Console) -> None:
    columns = "Asking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task("", total=generation.total)
        async with aclosing(generation.responses()) as responses:
            async for response in responses:
                tallies[response.model].add(response)
                progress.advance(bar)


def _show(tallies: dict[str, _Tally]) -> None:
    figures = (Column(name, justify="right") for name in ("answers", "cut short", "errors", "cost"))
    table = Table(Column("model", overflow="fold"), *figures, box=None, pad_edge=False)
    for name, tally in tallies.items():
        counts = tally.answered, tally.cut_short, tally.errors.total()
        cost = "unknown" if tally.unpriced else f"${tally.cost:,.4f}"
        table.add_row(Text(printable(name)), *(f"{count:,}" for count in counts), cost)
    Console().print(table)
    for name, tally in tallies.items():
        for error, count in tally.errors.most_common(_SHOWN):
            _tell(f"{name}, {count:,} x {error}")


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)
