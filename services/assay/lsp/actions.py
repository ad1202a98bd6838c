"""What a person can ask for. Nothing else runs the project's code."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lsprotocol.types import Command

from assay.lsp.marks import Mark, coverage_summary, gaps_in, mutation_summary, survivors_in
from assay_proto.v1.assay_pb2 import STAGE_MUTATION, STAGE_RUN, CheckResponse, Stage
from assay_proto.v1.result_pb2 import Result

STOP = "assay.stop"


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    stages: tuple[Stage.ValueType, ...]
    marks: Callable[[CheckResponse], Iterable[Mark]] = lambda _: ()
    """Besides those for what failed."""
    summary: Callable[[Result], str] = lambda _: ""
    """Besides that of the tests."""

    def command(self, uri: str) -> Command:
        return Command(self.title, self.name, arguments=[uri])


ACTIONS = (
    Action("assay.runTests", "Run tests", (STAGE_RUN,)),
    Action("assay.showCoverage", "Show coverage", (STAGE_RUN,), gaps_in, coverage_summary),
    Action(
        "assay.findMutants",
        "Find surviving mutants",
        (STAGE_RUN, STAGE_MUTATION),
        survivors_in,
        mutation_summary,
    ),
)
