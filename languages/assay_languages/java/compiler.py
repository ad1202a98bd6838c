"""Warm, confined javacs."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from assay_languages.errors import WorkerError
from assay_languages.java.jdk import Jdk, Program, request
from assay_languages.java.jvm import Jvm, ran_out_of_memory
from assay_languages.limits import COMPILER_LIMITS
from assay_languages.pool import Pool
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Diagnostic

_FLAGS = (
    # The optimising JIT costs more CPU than it saves in any run of ordinary length.
    "-XX:TieredStopAtLevel=1",
    *("-XX:C1MaxInlineSize=20", "-XX:C1InlineStackLimit=20", "-XX:+UseTransparentHugePages"),
    *("-XX:Tier3InvocationThreshold=60", "-XX:Tier3MinInvocationThreshold=30"),
    "-XX:Tier3CompileThreshold=600",
    *("-Xms96m", "-Xmn48m", "-Xmx1500m", "-Xss4m"),
)
# -g is Maven's default, and puts variables' names in the messages of NullPointerExceptions.
_OPTIONS = ("-g", "-proc:none", "-nowarn", "-Xlint:none", "-Xlint:-options")
_TOKEN = "javac"  # It runs no code that could forge a report.
# A javac grows by some KiB with each job, and a new one takes a second or two to get warm.
_MAX_JOBS_OF_A_JVM = 4000


@dataclass(frozen=True)
class Setting:
    """Everything but the sources that decides what javac does."""

    class_path: tuple[Path, ...]
    options: tuple[str, ...]

    def after(self, *entries: Path) -> "Setting":
        return Setting((*entries, *self.class_path), self.options)


@dataclass
class Compiled:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    classes: dict[str, bytes] = field(default_factory=dict)
    """By names such as `a/B$C`."""
    origins: dict[str, str] = field(default_factory=dict)
    """The source file of each class."""


class Compilers:
    def __init__(self, site: Site, jdk: Jdk, program: Program) -> None:
        self._pool = Pool(site.jobs, lambda: Jvm.start(site, jdk, program, _FLAGS, COMPILER_LIMITS))

    async def compile(
        self, sources: Mapping[str, bytes], setting: Setting, *, reuse: bool = False
    ) -> Compiled:
        """With `reuse`, a lone file may be compiled with symbols that javac has already read."""
        job = request(
            _TOKEN,
            "\n".join(map(str, setting.class_path)),
            "\n".join([*_OPTIONS, *setting.options]),
            "reuse" if reuse and len(sources) == 1 else "fresh",
            *(part for source in sources.items() for part in source),
        )
        async with self._pool.take() as jvm:
            jvm.process.allow(COMPILER_LIMITS)
            jvm.process.send(job)
            return await _read(jvm)

    async def close(self) -> None:
        await self._pool.close()


async def _read(jvm: Jvm) -> Compiled:
    compiled = Compiled()
    while (line := await jvm.process.next_report()) is not None:
        report = json.loads(line.removeprefix(_TOKEN.encode()))
        match report.pop("event"):
            case "diagnostic":
                compiled.diagnostics.append(Diagnostic(**report))
            case "class":
                name = report["name"].replace(".", "/")
                compiled.classes[name] = base64.b64decode(report["bytes"])
                compiled.origins[name] = report["path"]
            case "crash":
                await jvm.process.kill()
                return _refused(f"javac crashed: {report['message']}")
            case "done":
                await jvm.process.rest()
                jvm.process.take_output()
                jvm.jobs_done += 1
                if jvm.jobs_done >= _MAX_JOBS_OF_A_JVM:
                    await jvm.process.kill()
                return compiled
    ending = await jvm.process.wait()
    if ending.limit:
        return _refused(f"javac {ending.limit.reason}")
    if ran_out_of_memory(ending):
        return _refused("javac ran out of memory")
    raise WorkerError(f"javac {await jvm.last_words()}")


def _refused(message: str) -> Compiled:
    return Compiled([Diagnostic(message=message)])
