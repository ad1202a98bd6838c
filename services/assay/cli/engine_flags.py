"""The flags that say what runs code and within which limits, for every command that runs any."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from assay_proto.v1.task_pb2 import Limits

_MAX_MIB = 1 << 30
_MAX_PROCESSES = 1 << 22


class Engine(StrEnum):
    AUTO = "auto"
    WARM = "warm"
    STOCK = "stock"


class Runtime(StrEnum):
    LOCAL = "local"
    DOCKER = "docker"


RuntimeFlag = Annotated[Runtime, Option(help="Where analyzers run; local needs Linux.")]


# Keyword-only fields come last, so a command's own flags lead its help.
@dataclass(frozen=True, kw_only=True)
class EngineFlags:
    engine: Annotated[
        Engine, Option(help="What runs test files; stock is the real pytest, mvn or go test.")
    ] = Engine.AUTO
    cpu_seconds: Annotated[
        float | None, Option(metavar="S", help="CPU time for one run.  [default: 10]")
    ] = None
    wall_seconds: Annotated[
        float | None, Option(metavar="S", help="Time for one that waits.  [default: 3 x CPU time]")
    ] = None
    memory_mib: Annotated[
        int | None,
        Option(metavar="N", min=1, max=_MAX_MIB, help="Memory for one run.  [default: 1024]"),
    ] = None
    output_mib: Annotated[
        int | None,
        Option(metavar="N", min=1, max=_MAX_MIB, help="What it may print.  [default: 8]"),
    ] = None
    processes: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=_MAX_PROCESSES,
            help="Its threads and processes.  [default: 256]",
        ),
    ] = None
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run the code unconfined, with all your rights.")
    ] = False

    def limits(self) -> "Limits":
        from assay_languages.limits import MIB, with_defaults
        from assay_proto.v1.task_pb2 import Limits

        limits = Limits(
            cpu_seconds=self.cpu_seconds,
            wall_seconds=self.wall_seconds,
            memory_bytes=self.memory_mib and self.memory_mib * MIB,
            output_bytes=self.output_mib and self.output_mib * MIB,
            processes=self.processes,
        )
        return with_defaults(limits)
