"""The JVMs that run answers: warm ones that harmless answers share, and spares for the rest."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assay_languages.errors import WorkerError
from assay_languages.execution import Execution, Stop
from assay_languages.java.jdk import Jdk, Program, request
from assay_languages.java.jvm import Jvm, ran_out_of_memory
from assay_languages.limits import COMPILER_LIMITS, MIB
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.site import Site
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import STATUS_MEMORY_LIMIT
from assay_proto.v1.task_pb2 import Limits

# The limits are the answer's own, so the JVM's needs come on top.
_JVM_BYTES = 256 * MIB
_JVM_THREADS = 16
_SMALLEST_HEAP_MIB = 16
_YOUNG_HEAP_MIB = 32
# JUnit's caches keep a little of every answer.
_MAX_JOBS_OF_A_JVM = 2000

_FLAGS = (
    "-ea",
    # Otherwise an exception's message would depend on how warm the code is.
    "-XX:-OmitStackTraceInFastThrow",
    *("-XX:CICompilerCount=2", "-XX:-ShrinkHeapInSteps"),
    # The optimising JIT is kept for an answer's hot loops, and not spent on JUnit.
    *("-XX:Tier4InvocationThreshold=200000", "-XX:Tier4MinInvocationThreshold=20000"),
    *("-XX:Tier4CompileThreshold=400000", "-XX:Tier4BackEdgeThreshold=200000"),
)
# An overflow can strike while a shared class is being initialised, and break it for good. So it
# ends a shared JVM, whoever might have caught it, and the answer is run again alone.
_SHARED_FLAGS = (
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:AbortVMOnException=java.lang.StackOverflowError",
)


@dataclass(frozen=True)
class Runtime:
    program: Program
    agents: tuple[Path, ...]


@dataclass(frozen=True)
class Job:
    runtime: Runtime
    classes: Mapping[str, bytes]
    test_classes: Sequence[str]
    class_folders: Sequence[Path]
    files: Mapping[str, bytes]
    answer: Mapping[str, bytes]
    """With `files`, its working folder. Only an answer that runs alone can look at that."""
    probe_count: int
    may_share: bool
    limits: Limits


@dataclass(frozen=True)
class _Kind:
    runtime: Runtime
    heap_mib: int
    threads: int
    shared: bool


class Runners:
    """The caller keeps the number of runs within `site.jobs`."""

    def __init__(self, site: Site, jdk: Jdk) -> None:
        self._site = site
        self._jdk = jdk
        self._idle: list[tuple[_Kind, Jvm]] = []
        self._spare: tuple[_Kind, asyncio.Task[Jvm]] | None = None

    async def run(self, job: Job) -> Execution:
        execution = await self._run(job, shared=True) if job.may_share else None
        execution = execution or await self._run(job, shared=False)
        assert execution
        return execution

    async def take(self, job: Job, *, shared: bool) -> Jvm:
        """The caller closes it or, if it is shared and at rest, may give it back."""
        kind = _kind(job, shared=shared)
        if shared:
            return await self._take_idle(kind) or await self._start(kind)
        jvm = await self._take_spare(kind) or await self._start(kind)
        try:
            if not self._spare:
                self._spare = kind, asyncio.create_task(self._start(kind))
            jvm.sandbox.reset({**job.files, **job.answer})
        except BaseException:
            await jvm.close()
            raise
        return jvm

    async def give_back(self, job: Job, jvm: Jvm) -> None:
        jvm.jobs_done += 1
        if jvm.jobs_done >= _MAX_JOBS_OF_A_JVM:
            await jvm.close()
            return
        self._idle.append((_kind(job, shared=True), jvm))
        if len(self._idle) > 2 * self._site.jobs:
            await self._idle.pop(0)[1].close()

    async def close(self) -> None:
        await self._take_spare(None)
        idle, self._idle = self._idle, []
        await asyncio.gather(*(jvm.close() for _, jvm in idle))

    async def _run(self, job: Job, *, shared: bool) -> Execution | None:
        jvm = await self.take(job, shared=shared)
        try:
            execution = await _run(jvm, job, _kind(job, shared=shared))
        except BaseException:
            await jvm.close()
            raise
        reusable = shared and execution and not execution.stops
        await (self.give_back(job, jvm) if reusable else jvm.close())
        return execution

    async def _take_idle(self, kind: _Kind) -> Jvm | None:
        while entry := next((each for each in reversed(self._idle) if each[0] == kind), None):
            self._idle.remove(entry)
            if entry[1].alive:
                return entry[1]
            await entry[1].close()
        return None

    async def _take_spare(self, kind: _Kind | None) -> Jvm | None:
        """A spare of another kind is closed."""
        if not self._spare:
            return None
        (spare_kind, starting), self._spare = self._spare, None
        with contextlib.suppress(WorkerError):
            jvm = await starting
            if spare_kind == kind and jvm.alive:
                return jvm
            await jvm.close()
        return None

    async def _start(self, kind: _Kind) -> Jvm:
        young = min(_YOUNG_HEAP_MIB, kind.heap_mib // 8)
        flags = [*_FLAGS, f"-Xmx{kind.heap_mib}m", f"-Xms{2 * young}m", f"-Xmn{young}m"]
        agents = (f"-javaagent:{jar}" for jar in kind.runtime.agents)
        flags += _SHARED_FLAGS if kind.shared else agents
        jvm = await Jvm.start(self._site, self._jdk, kind.runtime.program, flags, _at_start(kind))
        try:
            jvm.process.send(request("start"))
            if await jvm.process.next_report() is None or await jvm.process.rest():
                raise WorkerError(f"a JVM, while starting, {await jvm.last_words()}")
            jvm.process.take_output()
        except BaseException:
            await jvm.close()
            raise
        return jvm


def allow(process: Process, limits: Limits) -> None:
    process.allow(limits, enforced=_with_room_for_the_jvm(limits))


def _kind(job: Job, *, shared: bool) -> _Kind:
    heap_mib = max(_SMALLEST_HEAP_MIB, job.limits.memory_bytes // MIB)
    return _Kind(job.runtime, heap_mib, job.limits.processes, shared)


def _at_start(kind: _Kind) -> Limits:
    """Starting costs an answer no time. The kernel's backstops are set from these, for good."""
    limits = Limits()
    limits.CopyFrom(COMPILER_LIMITS)
    limits.memory_bytes = kind.heap_mib * MIB
    limits.processes = kind.threads
    return _with_room_for_the_jvm(limits)


async def _run(jvm: Jvm, job: Job, kind: _Kind) -> Execution | None:
    """None if a shared JVM ended for some reason other than a limit."""
    process, transcript = jvm.process, Transcript(job.probe_count)
    allow(process, job.limits)
    process.send(_request(job, transcript.token, kind))
    if await transcript.read(process):
        ending = await (process.rest() if kind.shared else process.kill())
        if ending and ending.limit:
            transcript.stop(ending.limit)
        transcript.collect(process)
        return transcript.execution()
    ending = await process.wait()
    if kind.shared and not ending.limit:
        return None
    if ran_out_of_memory(ending):
        stop = Stop(STATUS_MEMORY_LIMIT, f"needed more than {kind.heap_mib} MiB of Java heap")
        transcript.stop(stop)
        transcript.collect(process, stop.reason)
    else:
        transcript.cut_short(process, ending)
    return transcript.execution()


def _request(job: Job, token: str, kind: _Kind) -> bytes:
    classes = ((name.replace("/", "."), data) for name, data in job.classes.items())
    return request(
        token,
        "shared" if kind.shared else "alone",
        str(job.probe_count),
        "\n".join(map(str, job.class_folders)),
        "\n".join(job.test_classes).replace("/", "."),
        *(part for entry in classes for part in entry),
    )


def _with_room_for_the_jvm(limits: Limits) -> Limits:
    roomy = Limits()
    roomy.CopyFrom(limits)
    roomy.memory_bytes += _JVM_BYTES
    roomy.processes += _JVM_THREADS
    return roomy
