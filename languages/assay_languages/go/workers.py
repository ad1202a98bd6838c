"""One job's worth of Go: a warm builder, and a sandbox in which the linked tests run."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Self

from assay_languages.errors import WorkerError
from assay_languages.execution import Execution, Stop
from assay_languages.go.libraries import archive_store
from assay_languages.go.sources import BuildError, Facts
from assay_languages.go.toolchain import Go
from assay_languages.limits import COMPILER_LIMITS
from assay_languages.pool import Pool
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.sandbox import Command, Completed, Sandbox
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Diagnostic
from assay_proto.v1.task_pb2 import Limits

# The tools are short-lived, so they collect garbage only if they grow large.
_TOOL_ENVIRONMENT = ("GOMAXPROCS=1", "GOGC=off", "GOMEMLIMIT=400MiB")
# Telling the warden where each request starts and ends would cost a fifth of a compile. So those
# that follow each other closely share an allowance, of which they can use up very little.
_SECONDS_ON_ONE_ALLOWANCE = 1
_SECONDS_BEFORE_REST = 0.01


class CompilerLimitError(Exception):
    """Building took more than a compiler is allowed."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop

    def execution(self, answer_path: str) -> Execution:
        stop = Stop(self.stop.status, f"the compiler {self.stop.reason}")
        fault = Diagnostic(path=answer_path, message=stop.reason)
        return Execution(compiled=False, diagnostics=[fault], stops=[stop])


class Worker:
    def __init__(self, site: Site, go: Go) -> None:
        self._site = site
        self._go = go
        readable = [go.builder, go.tools, archive_store()]
        self._command = Command([go.builder], readable, [site.builds], {"GOMAXPROCS": "1"})
        self._building = Sandbox(site, read=readable, builds=True)
        self._builder: Process | None = None
        self._allowed_at = -math.inf
        self._resting: asyncio.Task[None] | None = None
        self._for_go_command: Sandbox | None = None
        # Plain tests find these through GOROOT, on a machine that has none of its own.
        self.time_zones = (go.root / "lib" / "time" / "zoneinfo.zip").resolve()
        self.running = Sandbox(site, read=[self.time_zones])

    async def open(self) -> Self:
        try:
            opening = (self._building.open(), self.running.open())
            for outcome in await asyncio.gather(*opening, return_exceptions=True):
                if isinstance(outcome, BaseException):
                    raise outcome
        except BaseException:
            await self.close()
            raise
        return self

    @property
    def alive(self) -> bool:
        return all(sandbox.alive for sandbox in self._sandboxes)

    @property
    def _sandboxes(self) -> list[Sandbox]:
        return [*filter(None, (self._building, self.running, self._for_go_command))]

    async def close(self) -> None:
        if self._resting:
            self._resting.cancel()
        await asyncio.gather(*(sandbox.close() for sandbox in self._sandboxes))

    async def inspect(
        self, paths: Sequence[Path], *, outline: bool = False, cgo: bool = False
    ) -> list[Facts]:
        request = {"inspect": [*map(str, paths)], "outline": outline, "cgo": cgo}
        facts: list[Facts] = (await self._ask(request))["files"]
        return facts

    async def judge_edits(self, mutation: dict[str, Any]) -> list[Any]:
        """See `mutation` and `verdict` in worker/builder/mutants.go."""
        try:
            reply = await self._ask({"mutate": mutation})
        except CompilerLimitError as error:
            raise WorkerError(f"checking the mutants {error.stop.reason}") from error
        if reply["code"]:
            raise WorkerError(f"steps broke the source: {reply['output'][:500]}")
        verdicts: list[Any] = reply["verdicts"]
        return verdicts

    async def call(self, tool: str, *arguments: str | Path) -> str | None:
        """Runs the compiler or the linker. Returns its complaint, if it fails."""
        argv = [*map(str, [self._go.tools / tool, *arguments])]
        reply = await self._ask({"argv": argv, "env": _TOOL_ENVIRONMENT})
        output: str = reply["output"]
        if reply["code"] < 0 or (reply["code"] and "no space left on device" in output[-100:]):
            raise WorkerError(f"Go's {tool} did not finish: {output[-500:]}")
        return output if reply["code"] else None

    async def run_go(
        self,
        arguments: Sequence[str],
        *,
        cwd: Path,
        read: Sequence[Path],
        write: Sequence[Path],
        env: Mapping[str, str],
        limits: Limits,
    ) -> Completed:
        needed = self._go.needed_when_confined
        if not self._for_go_command:
            self._for_go_command = await Sandbox(self._site, read=needed, builds=True).open()
        sandbox = self._for_go_command
        sandbox.reset()
        env = {**env, **dict(each.split("=") for each in _TOOL_ENVIRONMENT)}
        env["GOCACHE"] = str(sandbox.folder)  # It must have one, beside its GOCACHEPROG.
        command = Command([self._go.program, *arguments], [*needed, *read], write, env, cwd)
        return await sandbox.run(command, limits)

    async def _ask(self, request: dict[str, Any]) -> Any:
        builder = await self._metered_builder()
        builder.send(json.dumps(request).encode() + b"\n")
        if (reply := await builder.next_report()) is not None:
            self._resting = asyncio.create_task(self._rest_soon(builder))
            return json.loads(reply)
        if limit := (await builder.wait()).limit:
            raise CompilerLimitError(limit)
        said = builder.take_output()[1][:500].decode(errors="replace")
        raise WorkerError(f"the Go builder died. {said}")

    async def _metered_builder(self) -> Process:
        if self._resting:
            self._resting.cancel()
        if not (self._builder and self._builder.alive):
            self._builder = await self._building.start(self._command, COMPILER_LIMITS)
            self._allowed_at = -math.inf
        if (now := time.monotonic()) - self._allowed_at > _SECONDS_ON_ONE_ALLOWANCE:
            self._allowed_at = now
            self._builder.allow(COMPILER_LIMITS)
        return self._builder

    async def _rest_soon(self, builder: Process) -> None:
        await asyncio.sleep(_SECONDS_BEFORE_REST)
        self._allowed_at = -math.inf
        with suppress(WorkerError):  # The pool will find it dead.
            await builder.rest()


class Workers(Pool[Worker]):
    """A pool that knows how many of its workers have nothing to do."""

    def __init__(self, site: Site, go: Go) -> None:
        super().__init__(site.jobs, lambda: Worker(site, go).open())
        self.spare = site.jobs
        """Negative while callers wait."""
        self.on_release: Callable[[], None] = lambda: None

    @asynccontextmanager
    async def take(self) -> AsyncIterator[Worker]:
        """Unlike any other exception, a BuildError leaves the worker in the pool."""
        self.spare -= 1
        try:
            async with super().take() as worker:
                try:
                    yield worker
                    return
                except BuildError as error:
                    fault = error
            raise fault
        finally:
            self.spare += 1
            self.on_release()
