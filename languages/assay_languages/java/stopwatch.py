"""Times a compiled solution. worker/programs/Stopwatch.java follows the orders."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from assay_languages.java.jdk import request
from assay_languages.java.runners import Job, allow, request_for
from assay_languages.java.tools import Tools
from assay_languages.limits import MIB
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.site import Site
from assay_languages.stopwatch import Order
from assay_proto.v1.task_pb2 import Limits

_YOUNG_HEAP_MIB = 48
_FLAGS = (
    # Code waits for the JIT, so that how warm it is does not depend on the scheduler.
    *("-Xbatch", "-XX:-UseDynamicNumberOfCompilerThreads"),
    # Otherwise reflection would generate classes in the middle of some call.
    *("-Djdk.reflect.useNativeAccessorOnly=true", "-Dsun.reflect.inflationThreshold=2147483647"),
)
_TIMING = (
    "-XX:+AlwaysPreTouch",
    # A method with a loop reaches the last tier in a few calls. The rest are the JVM's defaults.
    *("-XX:Tier3MinInvocationThreshold=2", "-XX:Tier4MinInvocationThreshold=4"),
    *("-XX:Tier4InvocationThreshold=5000", "-XX:Tier4CompileThreshold=15000"),
    "-XX:Tier4BackEdgeThreshold=40000",
)
_WEIGHING = (
    # The optimising JIT would remove some allocations, from the moment that it happened to run.
    "-XX:TieredStopAtLevel=1",
    # Scale.java reads what survives each collection, and how full eden is to within 2 KiB.
    *("-XX:SurvivorRatio=1", "-XX:+NeverTenure", "-XX:TLABSize=2k", "-XX:-ResizeTLAB"),
    "-XX:MarkSweepAlwaysCompactCount=1",
)


@dataclass(frozen=True)
class JavaStopwatch:
    tools: Tools
    job: Job
    entry_point: str
    compiler_threads: Sequence[str] = ("C1 Compiler", "C2 Compiler")
    weighs_apart: bool = True

    @property
    def site(self) -> Site:
        return self.tools.site

    @asynccontextmanager
    async def start(self, token: str, limits: Limits, *, weighing: bool) -> AsyncIterator[Process]:
        owner, _, name = self.entry_point.rpartition(".")
        orders = ("stopwatch", owner, name, "weighing" if weighing else "timing")
        job = replace(self.job, limits=limits, orders=orders)
        young = max(min(_YOUNG_HEAP_MIB, limits.memory_bytes // MIB // 4), 2)
        heap = (f"-Xmn{young}m", f"-Xms{2 * young}m")
        flags = (*_FLAGS, *heap, *(_WEIGHING if weighing else _TIMING))
        async with self.tools.cores:
            jvm = await self.tools.runners.start_alone(job, flags=flags, may_fork=False)
            try:
                allow(jvm.process, limits)
                jvm.process.send(request_for(job, token))
                yield jvm.process
            finally:
                await jvm.close()

    def request(self, token: str, order: Order, input_json: str) -> bytes:
        return request(token, order, input_json)
