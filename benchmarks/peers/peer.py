"""What the mutation benchmark asks of another mutation tool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from assay_languages.limits import with_defaults
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Limits, Task
from benchmarks.plain.harness import Bench, Verdict, time_tool
from benchmarks.workload import Answer

# One command tries all the mutants.
LIMITS = with_defaults(
    Limits(cpu_seconds=120, memory_bytes=4 << 30, output_bytes=64 << 20, processes=1024)
)


@dataclass(frozen=True)
class Tally:
    killed: int
    """Time-outs included."""
    total: int
    """Uncovered mutants included."""


class Peer(Protocol):
    name: str

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        """Fetches all that the tasks need, and gives the folders that its commands read."""

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        """Does, untimed, what is the same for all answers. Gives the files to start each from."""

    async def mutate(self, bench: Bench, answer: Answer) -> Tally | None:
        """Each `bench.run(argv, env, LIMITS)` is timed. None if the tool gave no report."""


async def time_peer(
    peer: Peer, answers: Sequence[Answer], jobs: int
) -> list[tuple[float, Tally | None]]:
    """The seconds and the tally of each answer."""
    tool = _Tallying(peer)
    timings = await time_tool(tool, answers, jobs)
    pairs = zip(timings, answers, strict=True)
    return [(timing.seconds, tool.tallies[answer.row]) for timing, answer in pairs]


class _Tallying:
    def __init__(self, peer: Peer) -> None:
        self.name = peer.name
        self.tallies: dict[str, Tally | None] = {}
        self._peer = peer

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        return await self._peer.install(site, tasks)

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        return await self._peer.warm_up(bench, task)

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        tally = self.tallies[answer.row] = await self._peer.mutate(bench, answer)
        return "no failure" if tally else "failure"
