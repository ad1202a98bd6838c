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
from assay_languages.limits import COMPILER_LIMITS, MIB, with_defaults
from assay_languages.metrics import count_restart
from assay_languages.sandbox.process import Ending, Process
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

ANSWER_FLAGS = (
    # Otherwise an exception's message would depend on how warm the code is.
    "-XX:-OmitStackTraceInFastThrow",
    # Or Mockito would refuse the classes of a JDK that is newer than itself.
    "-Dnet.bytebuddy.experimental=true",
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
    solution_classes: Sequence[str] = ()
    """Those of `classes` that are an answer under test, and not its tests."""
    orders: Sequence[str] = ()
    """For a solution without JUnit tests: how the worker's `Programs` is to check it."""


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
        self._spares: dict[bool, tuple[_Kind, asyncio.Task[Jvm]]] = {}
        """JVMs started ahead of time, by whether they are to be shared."""
        self._has_warmed_up = False

    def warm_up(self, runtime: Runtime) -> None:
        """The JVM that the very first answer is likely to want starts while javac does."""
        if not self._has_warmed_up:
            self._has_warmed_up, limits = True, with_defaults()
            self._start_spare(_Kind(runtime, heap_mib(limits), limits.processes, shared=True))

    async def run(self, job: Job) -> Execution:
        execution = await self.run_shared(job) if job.may_share else None
        execution = execution or await self._run(job, shared=False)
        assert execution
        return execution

    async def run_shared(self, job: Job) -> Execution | None:
        """None if the answer turns out to need a JVM of its own."""
        return await self._run(job, shared=True)

    async def start_alone(
        self, job: Job, stdin: bytes = b"", *, flags: Sequence[str] = (), may_fork: bool = True
    ) -> Jvm:
        """The caller closes it. `flags` override the usual ones."""
        jvm = await self._start(_kind(job, shared=False), stdin, flags, may_fork=may_fork)
        try:
            jvm.sandbox.reset(job.files)
        except BaseException:
            await jvm.close()
            raise
        return jvm

    async def take(self, job: Job, *, shared: bool) -> Jvm:
        """The caller closes it or, if it is shared and at rest, may give it back."""
        kind = _kind(job, shared=shared)
        if shared:
            ready = await self._take_idle(kind) or await self._take_spare(kind)
            return ready or await self._start(kind)
        jvm = await self._take_spare(kind) or await self._start(kind)
        try:
            self._start_spare(kind)
            jvm.sandbox.reset({**job.files, **job.answer})
            if not job.orders and "target" not in job.files:
                (jvm.sandbox.folder / "target").mkdir(exist_ok=True)  # As Maven leaves it.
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
        spares = [starting for _, starting in self._spares.values()]
        for starting in spares:
            starting.cancel()
        started = await asyncio.gather(*spares, return_exceptions=True)
        jvms = [jvm for _, jvm in self._idle] + [each for each in started if isinstance(each, Jvm)]
        self._spares, self._idle = {}, []
        await asyncio.gather(*(jvm.close() for jvm in jvms))

    async def _run(self, job: Job, *, shared: bool) -> Execution | None:
        jvm = await self.take(job, shared=shared)
        try:
            execution = await _run(jvm, job, _kind(job, shared=shared))
        except BaseException:
            await jvm.close()
            raise
        reusable = shared and execution and not execution.stops
        if shared and not reusable:
            count_restart()
        await (self.give_back(job, jvm) if reusable else jvm.close())
        return execution

    async def _take_idle(self, kind: _Kind) -> Jvm | None:
        while entry := next((each for each in reversed(self._idle) if each[0] == kind), None):
            self._idle.remove(entry)
            if entry[1].alive:
                return entry[1]
            count_restart()
            await entry[1].close()
        return None

    def _start_spare(self, kind: _Kind) -> None:
        if kind.shared not in self._spares:
            self._spares[kind.shared] = kind, asyncio.create_task(self._start(kind))

    async def _take_spare(self, kind: _Kind) -> Jvm | None:
        """A spare of another kind is closed."""
        if kind.shared not in self._spares:
            return None
        spare_kind, starting = self._spares.pop(kind.shared)
        with contextlib.suppress(WorkerError):
            jvm = await starting
            if spare_kind == kind and jvm.alive:
                return jvm
            await jvm.close()
        return None

    async def _start(
        self,
        kind: _Kind,
        stdin: bytes = b"",
        more_flags: Sequence[str] = (),
        *,
        may_fork: bool = True,
    ) -> Jvm:
        young = min(_YOUNG_HEAP_MIB, kind.heap_mib // 8)
        flags = [
            "-ea",
            *ANSWER_FLAGS,
            f"-Xmx{kind.heap_mib}m",
            f"-Xms{2 * young}m",
            f"-Xmn{young}m",
        ]
        agents = (f"-javaagent:{jar}" for jar in kind.runtime.agents)
        flags += _SHARED_FLAGS if kind.shared else agents
        flags += more_flags
        program, limits = kind.runtime.program, _at_start(kind)
        jvm = await Jvm.start(
            self._site, self._jdk, program, flags, limits, stdin, may_fork=may_fork
        )
        try:
            jvm.process.send(request("start"))
            if await jvm.process.next_report() is None or await jvm.process.rest():
                raise WorkerError(f"a JVM, while starting, {await jvm.last_words()}")
            jvm.process.take_output()
        except BaseException:
            await jvm.close()
            raise
        return jvm


def allow(process: Process, limits: Limits, left: Limits | None = None) -> None:
    """`left` is enforced in place of `limits`, where earlier processes have used some up."""
    process.allow(limits, enforced=with_room_for_the_jvm(left or limits))


def heap_mib(limits: Limits) -> int:
    return max(_SMALLEST_HEAP_MIB, limits.memory_bytes // MIB)


def out_of_heap(limits: Limits) -> Stop:
    return Stop(STATUS_MEMORY_LIMIT, f"needed more than {heap_mib(limits)} MiB of Java heap")


def _kind(job: Job, *, shared: bool) -> _Kind:
    return _Kind(job.runtime, heap_mib(job.limits), job.limits.processes, shared)


def _at_start(kind: _Kind) -> Limits:
    """Starting costs an answer no time. The kernel's backstops are set from these, for good."""
    limits = Limits()
    limits.CopyFrom(COMPILER_LIMITS)
    limits.memory_bytes = kind.heap_mib * MIB
    limits.processes = kind.threads
    return with_room_for_the_jvm(limits)


async def _run(jvm: Jvm, job: Job, kind: _Kind) -> Execution | None:
    """None if a shared JVM ended for some reason other than a limit."""
    process, transcript = jvm.process, Transcript(job.probe_count)
    allow(process, job.limits)
    process.send(request_for(job, transcript.token, shared=kind.shared))
    if await transcript.read(process):
        ending = await (process.rest() if kind.shared else process.kill())
        if ending and ending.limit:
            transcript.stop(ending.limit)
        transcript.collect(process)
        return transcript.execution()
    ending = await process.wait()
    if kind.shared and not ending.limit:
        return None
    cut_short(transcript, process, ending, job)
    return transcript.execution()


def cut_short(transcript: Transcript, process: Process, ending: Ending, job: Job) -> None:
    if ran_out_of_memory(ending):
        stop = out_of_heap(job.limits)
        transcript.stop(stop)
        transcript.collect(process, stop.reason)
    else:
        transcript.cut_short(process, ending)


def request_for(job: Job, token: str, *, shared: bool = False) -> bytes:
    classes: list[str | bytes] = []
    for name, data in job.classes.items():
        classes += [name.replace("/", "."), data]
    folders = "\n".join(map(str, job.class_folders))
    tests, own = ("\n".join(n).replace("/", ".") for n in (job.test_classes, job.solution_classes))
    if job.orders:
        return request(token, folders, own, str(len(job.classes)), *classes, *job.orders)
    mode = "shared" if shared else "alone"
    return request(token, mode, str(job.probe_count), folders, tests, own, *classes)


def with_room_for_the_jvm(limits: Limits) -> Limits:
    roomy = Limits()
    roomy.CopyFrom(limits)
    roomy.memory_bytes += _JVM_BYTES
    roomy.processes += _JVM_THREADS
    return roomy
