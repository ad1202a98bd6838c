"""The JDK, and the workers' programs built with it."""

import os
import re
import shutil
import struct
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import SetupError
from assay_languages.settings import uses_system_toolchains
from assay_languages.toolchains import Toolchain, run_trusted

TOOLCHAIN = Toolchain("java", ("openjdk==25.0.2", "maven==3.9.16"))
WORKER_SOURCES = Path(__file__).parent / "worker"

_OLDEST = 17
_FIRST_WITH_AOT_CACHE = 25
_JAVAC_PACKAGES = [
    f"jdk.compiler/com.sun.tools.javac.{name}"
    for name in ("api", "code", "platform", "tree", "util")
]
_BORROWED = {
    "runner": ("loading/*",),
    "programs": ("loading/*",),
    "surefire": (
        "loading/*",
        "runner/Reporter",
        "runner/TestNames",
        "runner/Probes",
        "runner/Steps",
    ),
}
# All that the runner needs, by their paths in a Maven repository.
_JUNIT_PLATFORM = re.compile(r"/org/(junit/(platform|jupiter)|opentest4j|apiguardian)/")
# The same on every machine, whatever its size and locale.
_JVM_FLAGS = (
    *("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-UseContainerSupport", "-Xlog:disable"),
    *("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"),
)


@dataclass(frozen=True)
class Program:
    jar: Path
    launch: tuple[str, ...]
    """The JVM's arguments, up to those of `main`."""


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str
    files: tuple[Path, ...]
    """What a confined JVM must be able to read: the JDK, the workers and the libraries."""

    @property
    def feature(self) -> int:
        return int(re.split(r"\D", self.version.removeprefix("1."))[0])

    def java(self, *arguments: str | Path) -> list[str | Path]:
        return [self.home / "bin" / "java", *_JVM_FLAGS, *arguments]

    def javac(self, part: str, class_path: Sequence[Path], output: Path) -> list[str | Path]:
        """The command that compiles one folder of the worker's sources."""
        return [
            *(self.home / "bin" / "javac", "-encoding", "UTF-8", "-proc:none", "-d", output),
            *(f"--add-exports={package}=ALL-UNNAMED" for package in _JAVAC_PACKAGES),
            *("-cp", _joined([output, *class_path])),
            *_sources(part),
        ]

    async def compiler(self) -> Program:
        sample = (WORKER_SOURCES / "Channel.java").read_bytes().partition(b";")[2]
        training = [
            request("token", "", "-proc:none\n-g", mode, "Channel.java", text)
            for mode in ("reuse", "fresh")
            for text in (sample, sample.replace(b"String", b"Missing"), sample[:-9])
        ]
        return await self._program("compiler", [], training)

    async def runner(self, libraries: Sequence[Path]) -> Program:
        job = request("token", "alone", "1", "", "assay.worker.Rehearsal", "")
        training = [request("token"), job]
        for mode in ("shared", "alone"):
            training += [
                request("token", "trials", mode, "", "assay.worker.Rehearsal", "0", "0"),
                request("token", "trial", "1", "1", "0", "Rehearsal.passes", "Rehearsal.fails"),
            ]
        junit = [jar for jar in libraries if _JUNIT_PLATFORM.search(str(jar))]
        others = [jar for jar in libraries if jar not in junit]
        return await self._program("runner", junit, training, others)

    async def programs(self, libraries: Sequence[Path]) -> Program:
        """The runner for solutions that need no JUnit."""
        checks = (("program", "None", "main", "exit", "", "", "0", "0"), ("calls", "", "f", "[1]"))
        jobs = (request("token", "", "", "0", *check) for check in (*checks, ("streams", "")))
        return await self._program("programs", [], [request("token"), *jobs], libraries)

    async def linter(self, pmd: Sequence[Path], training: Sequence[bytes]) -> Program:
        return await self._program("linter", pmd, training)

    async def jacoco(self, libraries: Sequence[Path]) -> Program:
        return await self._program("jacoco", libraries, [request("token", "", b"")])

    async def add_on(self, part: str, libraries: Sequence[Path]) -> Path:
        """A jar that another program loads, with the `META-INF` of its folder."""
        origin = WORKER_SOURCES / part
        resources = sorted(path for path in origin.glob("META-INF/**/*") if path.is_file())
        contents = (path.read_bytes() for path in (*_sources(part), *resources))
        folder = shelf("java") / f"{part}-{digest(self.version, _joined(libraries), *contents)}"

        async def build(_: Path) -> None:
            work = folder / "work"
            await run_trusted(self.javac(part, libraries, work), purpose=f"build the Java {part}")
            shutil.copytree(origin / "META-INF", work / "META-INF")
            Path(shutil.make_archive(str(work), "zip", work)).rename(folder / "worker.jar")
            shutil.rmtree(work)

        return await built_once(folder, build) / "worker.jar"

    def archive_flags(self, archive: Path) -> tuple[str, str]:
        """The flag that records the classes a JVM loads, and the one that starts from them."""
        if self.feature >= _FIRST_WITH_AOT_CACHE:
            return f"-XX:AOTCacheOutput={archive}", f"-XX:AOTCache={archive}"
        return f"-XX:ArchiveClassesAtExit={archive}", f"-XX:SharedArchiveFile={archive}"

    async def _program(
        self,
        part: str,
        libraries: Sequence[Path],
        training: Sequence[bytes],
        later: Sequence[Path] = (),
    ) -> Program:
        """Builds a jar, and an archive of the classes that it loads, which halves its start.

        The archive stays valid with `later` at the end of the class path, so they cost no build.
        """
        sources = (source.read_bytes() for source in _sources(part))
        key = digest(str(self.home), self.version, _joined(libraries), *sources, *training)
        folder = shelf("java") / f"{part}-{key}"
        jar, archive = folder / "worker.jar", folder / "classes.archive"
        main = f"assay.worker.{part.title()}"
        record, replay = self.archive_flags(archive)

        def launch(*class_path: Path) -> tuple[str, ...]:
            if part == "compiler":  # Only -jar heeds the exports in its manifest.
                return "-jar", str(jar)
            return "-cp", _joined([jar, *class_path]), main

        async def build(_: Path) -> None:
            purpose = f"build the Java {part}"
            work = folder / "work"
            await run_trusted(self.javac(part, libraries, work), purpose=purpose)
            _pack(work, jar, main)
            (work / "requests").write_bytes(b"".join(training))
            (work / "probes").write_bytes(bytes(1))
            flags = ("-Xmx1g", "-Dassay.probes=probes", "-Djava.io.tmpdir=.")
            line = (*flags, *launch(*libraries), "requests", "reports")
            try:
                await run_trusted(self.java(record, *line), purpose=purpose, cwd=work)
            except SetupError:
                # Only the output's end is shown, where frames and the archiver hide the cause.
                terse = self.java("-XX:MaxJavaStackTraceDepth=1", *line)
                await run_trusted(terse, purpose=purpose, cwd=work)
                raise
            shutil.rmtree(work)

        await built_once(folder, build)
        return Program(jar, (replay, *launch(*libraries, *later)))


async def find_jdk() -> Jdk:
    home = (await TOOLCHAIN.find("javac")).parent.parent
    release = home / "release"
    found = release.exists() and re.search(r'JAVA_VERSION="(.+)"', release.read_text("utf-8"))
    if not found:
        raise SetupError(f"{home} is not a JDK. Put a JDK's own bin folder first on PATH.")
    # Distributions keep a JDK's settings in /etc, behind links.
    own = [home, *_link_targets(home)] if uses_system_toolchains() else [await TOOLCHAIN.prefix()]
    jdk = Jdk(home, found[1], (*own, shelf("java")))
    if jdk.feature < _OLDEST:
        raise SetupError(
            f"The JDK in {home} is version {jdk.version}; Assay needs {_OLDEST} or later. "
            "Unset ASSAY_TOOLCHAINS to let Assay install its own."
        )
    return jdk


def request(*fields: str | bytes) -> bytes:
    """A request as the worker's `Channel` reads it."""
    encoded = (each.encode(errors="replace") if isinstance(each, str) else each for each in fields)
    sized = (struct.pack(">I", len(each)) + each for each in encoded)
    return struct.pack(">I", len(fields)) + b"".join(sized)


def _sources(part: str) -> list[Path]:
    patterns = (f"{part}/*", *_BORROWED.get(part, ()))
    own = (path for pattern in patterns for path in WORKER_SOURCES.glob(f"{pattern}.java"))
    return [WORKER_SOURCES / "Channel.java", *sorted(own)]


def _joined(class_path: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, class_path))


def _pack(classes: Path, jar: Path, main: str) -> None:
    exports = "\n  ".join(_JAVAC_PACKAGES)
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", f"Main-Class: {main}\nAdd-Exports: {exports}\n")
        for path in sorted(classes.rglob("*.class")):
            archive.write(path, path.relative_to(classes))


def _link_targets(home: Path) -> list[Path]:
    links = (path for part in ("conf", "lib") for path in (home / part).rglob("*"))
    targets = {link.resolve() for link in links if link.is_symlink() and link.exists()}
    return sorted(target for target in targets if not target.is_relative_to(home))
