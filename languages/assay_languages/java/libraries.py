"""Fetches a task's libraries with Maven, once for each set of dependencies."""

import os
import re
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import AsyncFileLock

from assay_languages.cache import built_once, digest, shelf
from assay_languages.java.jdk import TOOLCHAIN, WORKER_SOURCES, Jdk
from assay_languages.java.pom import Dependency, Pom
from assay_languages.toolchains import run_trusted

JUNIT_VERSION = "5.14.2"
DEFAULT_POM = Pom((Dependency("org.junit.jupiter", "junit-jupiter", JUNIT_VERSION, scope="test"),))

_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
# A library's own pom may name more repositories. A mirror in the user's settings still wins.
_CENTRAL_ONLY = """<settings><mirrors><mirror>
<id>only-central</id><mirrorOf>*,!central</mirrorOf><url>file:///dev/null</url>
<blocked>true</blocked></mirror></mirrors></settings>"""
_LISTED = re.compile(r"^ +([^:\s]+:[^:\s]+):\S*?:([^:\s]+):(\w+):(/.*\.jar)", re.MULTILINE)


@dataclass(frozen=True)
class Libraries:
    main: tuple[Path, ...]
    """What the task's sources compile against."""
    test: tuple[Path, ...]
    """What its tests compile against."""
    runtime: tuple[Path, ...]
    """Those, with the launcher and engines that Surefire would add."""


@dataclass(frozen=True)
class _Artifact:
    name: str
    version: str
    scope: str
    jar: Path


class Maven:
    def __init__(self, jdk: Jdk) -> None:
        self._jdk = jdk
        self.repository = shelf("java") / "repository"

    async def libraries(self, pom: Pom) -> Libraries:
        declared = await self._resolve(pom.dependencies, pom.managed)
        versions = {each.name: each.version for each in declared}
        added = _junit_parts(versions)
        overridden = {(each.group, each.artifact) for each in added}
        kept = [each for each in pom.dependencies if (each.group, each.artifact) not in overridden]
        managed = _with_junit_in_step(pom.managed, versions)
        runtime = await self._resolve([*kept, *added], managed) if added else declared
        return Libraries(
            main=tuple(each.jar for each in declared if each.scope in ("compile", "provided")),
            test=tuple(each.jar for each in declared),
            runtime=tuple(each.jar for each in runtime),
        )

    async def jars(self, tool: Dependency) -> list[Path]:
        """Its own, and those that it needs."""
        return [each.jar for each in await self._resolve([tool], [])]

    async def fetch_pom(self, parent: Dependency) -> bytes:
        name = f"{parent.group}:{parent.artifact}:{parent.version}"

        async def build(folder: Path) -> None:
            goal = (f"{_PLUGIN}:copy", f"-Dartifact={name}:pom", f"-DoutputDirectory={folder}")
            await self.run(folder, pom_text([], []), goal, f"fetch the parent pom {name}")

        folder = await built_once(shelf("java") / f"parent-{digest(name)}", build)
        return next(folder.glob("*.pom")).read_bytes()

    async def _resolve(
        self, dependencies: Sequence[Dependency], managed: Sequence[Dependency]
    ) -> list[_Artifact]:
        if not dependencies:
            return []
        pom = pom_text(dependencies, managed)

        async def build(folder: Path) -> None:
            goal = (f"{_PLUGIN}:list", "-DoutputFile=list", "-DoutputAbsoluteArtifactFilename")
            encoding = "-DoutputEncoding=UTF-8"
            await self.run(folder, pom, (*goal, encoding), "fetch the libraries of pom.xml")

        # The list holds full paths, so a cache that has moved needs a new one.
        key = digest(pom, str(self.repository))
        folder = await built_once(shelf("java") / f"libraries-{key}", build)
        return [
            _Artifact(name, version, scope, Path(jar))
            for name, version, scope, jar in _LISTED.findall((folder / "list").read_text("utf-8"))
            if scope != "system"
        ]

    async def run(
        self,
        folder: Path,
        pom: str,
        goal: Sequence[str],
        purpose: str,
        jvm_flags: Sequence[str] = (),
    ) -> None:
        """Runs Maven unconfined and online, so `pom` and `goal` must be Assay's own."""
        (folder / "pom.xml").write_text(pom, encoding="utf-8")
        (folder / "settings.xml").write_text(_CENTRAL_ONLY, encoding="utf-8")
        (folder / ".mvn").mkdir()  # Maven would look for one in the folders above.
        line = [str(await TOOLCHAIN.find("mvn")), "-B", "-q", "-gs", "settings.xml", *goal]
        trust = await self._trust(folder)
        flags = ["-XX:TieredStopAtLevel=1", *jvm_flags, *trust, os.getenv("MAVEN_OPTS", "")]
        async with AsyncFileLock(self.repository.with_suffix(".lock")):
            await run_trusted(
                # -U, or Maven would remember a failed download for a day.
                [*line, "-U", f"-Dmaven.repo.local={self.repository}"],
                purpose=purpose,
                cwd=folder,
                env={"JAVA_HOME": str(self._jdk.home), "MAVEN_OPTS": " ".join(flags)},
            )

    async def _trust(self, folder: Path) -> list[str]:
        """Has Maven trust what this machine trusts, such as a company's proxy."""
        if not (certificates := ssl.get_default_verify_paths().cafile):
            return []

        async def build(store: Path) -> None:
            line = self._jdk.java(WORKER_SOURCES / "TrustStore.java", certificates, "trusted")
            await run_trusted(line, purpose=f"read the certificates in {certificates}", cwd=store)

        key = digest(self._jdk.version, Path(certificates).read_bytes())
        (folder / "trusted").symlink_to(
            await built_once(shelf("java") / f"trust-{key}", build) / "trusted"
        )
        return ["-Djavax.net.ssl.trustStore=trusted"]


def _junit_versions(versions: dict[str, str]) -> tuple[str, str]:
    """The platform's and Jupiter's. Until JUnit 6, 1.x.y went with 5.x.y."""
    platform = versions.get("org.junit.platform:junit-platform-commons")
    jupiter = re.sub(r"^1\.", "5.", platform or JUNIT_VERSION)
    return re.sub(r"^5\.", "1.", jupiter), jupiter


def _with_junit_in_step(
    managed: Sequence[Dependency], versions: dict[str, str]
) -> Sequence[Dependency]:
    """A BOM must not hold what the added parts need at another version than theirs."""
    platform, jupiter = _junit_versions(versions)
    needed = {
        "org.junit.platform:junit-platform-commons": platform,
        "org.junit.platform:junit-platform-engine": platform,
        "org.junit.jupiter:junit-jupiter-api": jupiter,
    }
    pins = {each.key: each for each in _missing(needed, versions)} if managed else {}
    return [*pins.values(), *(each for each in managed if each.key not in pins)]


def _junit_parts(versions: dict[str, str]) -> list[Dependency]:
    """What running needs beyond the task's own libraries, at the task's version of JUnit."""
    platform, jupiter = _junit_versions(versions)
    wanted = {
        "org.junit.platform:junit-platform-launcher": platform,
        "org.junit.jupiter:junit-jupiter-engine": jupiter,
    }
    if "junit:junit" in versions and "org.junit.platform:junit-platform-engine" not in versions:
        wanted["org.junit.vintage:junit-vintage-engine"] = jupiter
        # The oldest that the vintage engine takes is 4.12.
        if re.match(r"3\.|4\.(\d|10|11)\b", versions["junit:junit"]):
            return [*_missing(wanted, versions), Dependency("junit", "junit", "4.12")]
    return _missing(wanted, versions)


def _missing(wanted: dict[str, str], present: dict[str, str]) -> list[Dependency]:
    parts = ((name.partition(":"), wanted[name]) for name in wanted if name not in present)
    return [Dependency(group, artifact, version) for (group, _, artifact), version in parts]


def pom_text(
    dependencies: Sequence[Dependency], managed: Sequence[Dependency], more: str = ""
) -> str:
    def section(entries: Sequence[Dependency]) -> str:
        return f"<dependencies>{''.join(entry.xml() for entry in entries)}</dependencies>"

    return (
        "<project><modelVersion>4.0.0</modelVersion>"
        "<groupId>assay</groupId><artifactId>task</artifactId><version>1</version>"
        f"<dependencyManagement>{section(managed)}</dependencyManagement>"
        f"{section(dependencies)}{more}</project>"
    )
