"""Times a plain command on a sample of what Assay scored, and prints how the two compare."""

import asyncio
from collections.abc import Sequence

from benchmarks import workload
from benchmarks.command import JOBS, print_row
from benchmarks.plain.harness import Tool, time_tool, verdict_of
from benchmarks.scoring import Scored
from benchmarks.workload import Answer

COLUMNS = (
    *("Language", "Responses", "Assay, a second", "Plain command", "Timed on"),
    *("Plain, a second", "Ratio", "Same verdict"),
)


def compare(tool: Tool, answers: Sequence[Answer], scored: Scored, size: int) -> list[str]:
    """Prints one row of the table, and gives a line for each verdict that differs."""
    weights = workload.weighted_sample(scored.statuses, size)
    timed = asyncio.run(time_tool(tool, [answers[position] for position in weights], JOBS))
    timings = dict(zip(weights, timed, strict=True))
    seconds = sum(timings[position].seconds * weights[position] for position in weights) / JOBS
    disputes = [
        f"{tool.name} gave {timing.verdict} and Assay {scored.statuses[position]} "
        f"for {answers[position].origin}"
        for position, timing in timings.items()
        if timing.verdict != verdict_of(scored.statuses[position])
    ]
    count = len(answers)
    print_row(
        [
            *(answers[0].task.language, f"{count:,}", f"{count / scored.seconds:.1f}"),
            *(f"`{tool.name}`", str(len(timed)), f"{count / seconds:.2f}"),
            *(f"{seconds / scored.seconds:.1f}x", f"{len(timed) - len(disputes)} of {len(timed)}"),
        ]
    )
    return disputes
