"""One confined `mvn -o test`, followed through the listener in the JVM that Surefire starts."""

import base64
import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay_languages.errors import WorkerError
from assay_languages.execution import Execution, Stop
from assay_languages.java.jdk import request
from assay_languages.java.jvm import CONFINED_FLAGS
from assay_languages.java.runners import ANSWER_FLAGS, heap_mib, out_of_heap, with_room_for_the_jvm
from assay_languages.java.stock.kit import Kit
from assay_languages.java.stock.log import complaint_in, diagnostics_in
from assay_languages.limits import COMPILER_LIMITS, MIB
from assay_languages.sandbox.process import Ending, Process
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import Site
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import STATUS_RUNTIME_ERROR, Diagnostic
from assay_proto.v1.task_pb2 import Limits

_BUILD_CPU_SECONDS = 300
_MAVEN_THREADS = 64
# For loading JUnit and for JaCoCo's instrumenting, which a warm JVM is spared.
_COLD_START_SECONDS = 3
_LOG_BYTES = MIB
# Descriptors 6 and 7 are for what the tests print.
_SHELL = 'export ASSAY_MAVEN=$$; exec "$@" 6>&1 7>&2 >"$TMPDIR/maven.log" 2>&1'
_FORK_ENDED = re.compile(rb"fork ended (\d{1,3})")
_REFUSAL = re.compile("TestEngine with ID .*")
_SIGNALLED = 128
_OPTIONS = (
    *("--offline", "--batch-mode", "--quiet", "-Dstyle.color=never"),
    # Or Maven would refuse what came from a mirror that it no longer knows.
    "-Daether.enhancedLocalRepository.trackingFilename=untracked",
    *("-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"),
    *("-DforkCount=1", "-DreuseForks=true", "-Dmaven.test.failure.ignore=true"),
    "-Djacoco.skip=true",  # Two agents cannot share a JVM.
    "-Dmaven.compiler.proc=full",  # The default until JDK 23.
    "-Dcheck.buildplan.tasks=test",  # Or the artifact plugin would load those for deploying.
)


@dataclass(frozen=True)
class Order:
    files: Mapping[str, bytes]
    """The whole project, with the answer in it."""
    selection: Sequence[str]
    """Maven's options that choose the module, and the script that stands for `java`."""
    agents: Sequence[Path]
    run_classes: Sequence[str]
    test_classes: Sequence[str]
    source_classes: Sequence[str]
    """Like `test_classes`, the top-level ones, by names such as `a.B`."""
    is_solution: bool
    limits: Limits


class MavenRun(Transcript):
    def __init__(self, site: Site, kit: Kit, order: Order) -> None:
        super().__init__(probe_count=0)
        self._site = site
        self._kit = kit
        self._order = order
        self._has_forked = self._has_begun = self._is_testing = self._has_tests = False
        self.classes: dict[str, bytes] = {}
        """The source's, as they were before any test ran."""
        self.coverage = b""

    async def run(self) -> Execution:
        sandbox = await Sandbox(self._site, read=self._kit.files).open()
        try:
            sandbox.reset(self._order.files)
            self._process = await sandbox.start(self._command(sandbox), self._build_limits())
            self._announce()
            if await self._follow(sandbox, self._process):
                return self.execution()
            return await self._without_tests(sandbox, await self._process.wait())
        finally:
            await sandbox.close()

    def record(self, event: dict[str, Any]) -> None:
        match event["event"]:
            case "class" if not self._has_begun:
                self.classes[event["name"].replace(".", "/")] = base64.b64decode(event["bytes"])
            case "class":
                pass
            case "coverage":
                # A file of JaCoCo's may be the data of several JVMs, one after another.
                self.coverage += base64.b64decode(event["bytes"])
            case "begun":
                self._begin()
            case _:
                # A provider may say `done` after each class.
                self._is_testing = self._has_tests = True
                super().record(event)

    def _announce(self) -> None:
        order = self._order
        kind = "solution" if order.is_solution else "tests"
        classes = ("\n".join(each) for each in (order.test_classes, order.source_classes))
        self._process.send(request(self.token, kind, *classes))

    def _begin(self) -> None:
        """From here on, the limits are the answer's."""
        if not self._has_begun:
            enforced = with_room_for_the_jvm(self._order.limits)
            enforced.memory_bytes += COMPILER_LIMITS.memory_bytes
            enforced.processes += _MAVEN_THREADS
            enforced.cpu_seconds += _COLD_START_SECONDS
            enforced.wall_seconds += _COLD_START_SECONDS
            self._process.allow(self._order.limits, enforced=enforced)
        self._has_begun = self._is_testing = True
        self._process.send(request(self.token))

    async def _follow(self, sandbox: Sandbox, process: Process) -> bool:
        """False if no test began. A pom can ask for a JVM for each class."""
        while (line := await process.next_report()) is not None:
            if ended := _FORK_ENDED.fullmatch(line):
                if self._is_testing:
                    await self._end_early(sandbox, process, int(ended[1]))
                    return True
                self._has_forked = True
                self._announce()
            elif self.hear(line):
                self._is_testing = False
                if len(self._order.run_classes) == 1:
                    await process.kill()
        ending = await process.wait()
        if self._is_testing:
            self.cut_short(process, ending)
        elif self._has_begun:
            if ending.limit:
                self.stop(ending.limit)
            self.collect(process)
        return self._has_begun

    async def _end_early(self, sandbox: Sandbox, process: Process, code: int) -> None:
        """A shell gives one code for a signal and for `System.exit`. Neither is a pass."""
        # If JUnit refuses a class, Surefire's JVM exits with 0, and only Maven says why.
        may_be_refused = not (code or self._has_tests)
        ending = await (process.wait() if may_be_refused else process.kill())
        if may_be_refused and (refusal := _REFUSAL.search(complaint_in(await _log_in(sandbox)))):
            self.stop(Stop(STATUS_RUNTIME_ERROR, refusal[0]))
        elif code == _SIGNALLED + signal.SIGABRT and not ending.limit:
            self.stop(stop := out_of_heap(self._order.limits))
            self.collect(process, stop.reason)
        else:
            crashed = code - _SIGNALLED in (signal.SIGSEGV, signal.SIGKILL)
            returncode = _SIGNALLED - code if crashed else code
            self.cut_short(process, Ending(returncode, ending.limit, ending.cpu_seconds))

    async def _without_tests(self, sandbox: Sandbox, ending: Ending) -> Execution:
        if ending.limit:
            refusal = Diagnostic(message=f"Maven {ending.limit.reason}")
            return Execution(compiled=False, diagnostics=[refusal])
        log = await _log_in(sandbox)
        if diagnostics := diagnostics_in(log, sandbox.folder, self._order.files):
            return Execution(compiled=False, diagnostics=diagnostics)
        if ending.returncode or self._has_forked:
            raise WorkerError(f"mvn test ran no JUnit 4 or 5 test: {complaint_in(log)}")
        return Execution()

    def _build_limits(self) -> Limits:
        """The kernel's backstops are set from these, for the tests too."""
        limits = with_room_for_the_jvm(self._order.limits)
        limits.MergeFrom(
            Limits(cpu_seconds=_BUILD_CPU_SECONDS, wall_seconds=2 * _BUILD_CPU_SECONDS)
        )
        limits.memory_bytes += COMPILER_LIMITS.memory_bytes
        limits.processes += COMPILER_LIMITS.processes
        return limits

    def _command(self, sandbox: Sandbox) -> Command:
        kit, order = self._kit, self._order
        places = [f"-D{name}={sandbox.temporary}" for name in ("java.io.tmpdir", "user.home")]
        agents = [f"-javaagent:{jar}" for jar in order.agents]
        if not order.is_solution:
            included = ":".join(f"{name}:{name}$*" for name in order.source_classes)
            agents.insert(0, f"-javaagent:{kit.coverage_agent}=output=none,includes={included}")
        flags = sandbox.temporary / "flags"
        flags.write_text(
            "\n".join(
                map(_quoted, kit.jdk.java(*CONFINED_FLAGS, *ANSWER_FLAGS, *places, *agents)[1:])
            ),
            "utf-8",
        )
        own_flags = order.files.get(".mvn/jvm.config", b"").decode(errors="replace").split()
        heap = heap_mib(order.limits)
        tests = ",".join(name.replace(".", "/") for name in order.run_classes)
        return Command(
            [
                *(
                    "/bin/sh",
                    "-c",
                    _SHELL,
                    "mvn",
                    *kit.mvn(sandbox.folder, *own_flags, *places),
                    *_OPTIONS,
                ),
                f"-Dmaven.repo.local={kit.maven.repository}",
                *(*order.selection, f"-Dtest={tests or 'None/None'}", "test"),
            ],
            read=kit.files,
            env={
                "JAVA_HOME": str(kit.jdk.home),
                "ASSAY_JDK": str(kit.jdk.home),
                "MALLOC_ARENA_MAX": "2",
                "ASSAY_AGENT": str(kit.listener),
                "ASSAY_FLAGS": str(flags),
                "ASSAY_LIMITS": f"-Xmx{heap}m -Xms{min(heap, 64)}m",
            },
        )


def _quoted(flag: str | Path) -> str:
    """As `java @FILE` reads it."""
    return '"{}"'.format(str(flag).replace("\\", "\\\\").replace('"', '\\"'))


async def _log_in(sandbox: Sandbox) -> str:
    """Read in the sandbox, where a link leads nowhere."""
    head = Command(
        ["/usr/bin/env", "head", "-c", str(_LOG_BYTES), "maven.log"], cwd=sandbox.temporary
    )
    return (await sandbox.run(head, COMPILER_LIMITS)).stdout.decode(errors="replace")
