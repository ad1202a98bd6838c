"""A confined JVM that runs one of the workers' programs."""

import os
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from assay_languages.java.jdk import Jdk, Program
from assay_languages.sandbox.process import Ending, Process
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Limits

CONFINED_FLAGS = (
    # No `catch` can hide the error. This raises SIGABRT, which System.exit cannot imitate.
    *("-XX:+CrashOnOutOfMemoryError", "-XX:+SuppressFatalErrorMessage"),
    "-XX:+DisableAttachMechanism",
    # Otherwise an answer would count fewer whenever a core happened to be claimed for timing.
    f"-XX:ActiveProcessorCount={len(os.sched_getaffinity(0))}",
)
_FLAGS = (*CONFINED_FLAGS, "-Dassay.probes=/proc/self/fd/5")


@dataclass
class Jvm:
    sandbox: Sandbox
    process: Process
    jobs_done: float = 0

    @classmethod
    async def start(
        cls,
        site: Site,
        jdk: Jdk,
        program: Program,
        flags: Sequence[str],
        limits: Limits,
        stdin: bytes = b"",
        *,
        may_fork: bool = True,
    ) -> Self:
        sandbox = await Sandbox(site, read=jdk.files).open()
        folders = (f"-D{name}={sandbox.temporary}" for name in ("java.io.tmpdir", "user.home"))
        basedir = f"-Dbasedir={sandbox.folder}"  # As Surefire sets it.
        channel = ("/proc/self/fd/4", "/proc/self/fd/3")
        command = Command(
            jdk.java(*_FLAGS, *folders, basedir, *flags, *program.launch, *channel),
            read=[*jdk.files, site.builds],
            env={"MALLOC_ARENA_MAX": "2"},
            stdin=stdin,
            may_fork=may_fork,
        )
        try:
            return cls(sandbox, await sandbox.start(command, limits))
        except BaseException:
            await sandbox.close()
            raise

    @property
    def alive(self) -> bool:
        return self.sandbox.alive and self.process.alive

    async def last_words(self) -> str:
        ending = await self.process.kill()
        said = b"".join(self.process.take_output())[-1000:].decode(errors="replace")
        how = ending.limit.reason if ending.limit else f"ended with code {ending.returncode}"
        return f"{how}. {said}".strip()

    async def close(self) -> None:
        await self.sandbox.close()


def ran_out_of_memory(ending: Ending) -> bool:
    return not ending.limit and ending.returncode == -signal.SIGABRT
