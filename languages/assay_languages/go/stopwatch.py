"""Times a linked solution. worker/calls/stopwatch.go follows the orders."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from assay_languages.go.harness import with_tagged_floats
from assay_languages.go.runner import Suite, largest_stack
from assay_languages.go.workers import Worker
from assay_languages.pool import Pool
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.site import Site
from assay_languages.stopwatch import Order
from assay_proto.v1.task_pb2 import Limits

# It has one core. With a second processor, idle threads would spin and mark on its clock.
_TIMING = {"GOMAXPROCS": "1"}
_WEIGHING = {**_TIMING, "GODEBUG": "gcstoptheworld=2,gcshrinkstackoff=1"}


@dataclass(frozen=True)
class GoStopwatch:
    site: Site
    pool: Pool[Worker]
    suite: Suite
    compiler_threads: Sequence[str] = ()
    weighs_apart: bool = True

    @asynccontextmanager
    async def start(self, token: str, limits: Limits, *, weighing: bool) -> AsyncIterator[Process]:
        environment = _WEIGHING if weighing else _TIMING
        suite = replace(self.suite, mode="program", stdin=b"", env=environment, may_fork=False)
        keyed = ["stopwatch weighing" if weighing else "stopwatch timing"]
        async with self.pool.take() as worker:
            suite.reset(worker)
            process = await suite.start(worker, limits, token, largest_stack(limits), keyed)
            await process.next_report()
            yield process
            await process.kill()

    def request(self, token: str, order: Order, input_json: str) -> bytes:
        one_line = with_tagged_floats(input_json).replace("\n", " ")
        return f"{order} {one_line}\n".encode()
