"""Maven, and what Assay adds to it. All of it is made once, outside the sandbox."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from assay_languages.cache import built_once, digest, shelf
from assay_languages.java.jdk import TOOLCHAIN, Jdk
from assay_languages.java.libraries import DEFAULT_POM, Maven, pom_text
from assay_languages.java.pom import Dependency
from assay_languages.java.stock.coverage import JACOCO, JACOCO_AGENT, Jacoco
from assay_languages.sandbox import folders
from assay_languages.sandbox.site import Site

JUNIT_4 = Dependency("junit", "junit", "4.13.2")
_FLAGS = (
    # Maven ends long before the optimising JIT would pay.
    *("-XX:TieredStopAtLevel=1", "-Xms128m", "-Xmn96m", "-Xmx1500m", "-Xss4m"),
    *("--enable-native-access=ALL-UNNAMED", "-Dguice_bytecode_gen_option=DISABLED"),
)
_REHEARSAL = {
    "src/main/java/A.java": b'class A { String f(int n) { return n < 0 ? null : n + ""; } }',
    "src/test/java/ATest.java": b"""class ATest { @org.junit.jupiter.api.Test void t() {
        org.junit.jupiter.api.Assertions.assertAll(() -> new A().f(1)); } }""",
}


@dataclass(frozen=True)
class Kit:
    jdk: Jdk
    maven: Maven
    home: Path
    """Maven's."""
    fetcher: Path
    listener: Path
    coverage_agent: Path
    jacoco: Jacoco
    folder: Path
    """Holds the script that Surefire takes for `java`, and the archive of Maven's classes."""

    @property
    def java_script(self) -> Path:
        return self.folder / "bin" / "java"

    @property
    def files(self) -> list[Path]:
        """What a confined Maven must be able to read. Distributions link to its parts."""
        parts = (*self.home.glob("*"), *self.home.glob("*/*"))
        links = {path.resolve() for path in parts if path.is_symlink() and path.exists()}
        return [*self.jdk.files, self.home, *sorted(links)]

    def mvn(self, root: Path, *flags: str) -> list[str | Path]:
        """What the `mvn` script runs, without the processes that it starts to find this out."""
        return self.jdk.java(
            *_FLAGS,
            self.jdk.archive_flags(self.folder / "classes.archive")[1],
            *flags,
            *("-classpath", next(self.home.glob("boot/plexus-classworlds*.jar"))),
            f"-Dclassworlds.conf={self.home}/bin/m2.conf",
            f"-Dmaven.home={self.home}",
            f"-Dlibrary.jansi.path={self.home}/lib/jansi-native",
            f"-Dmaven.multiModuleProjectDirectory={root}",
            "org.codehaus.plexus.classworlds.launcher.Launcher",
        )


def plain_pom(level: int, build: str = "", compiler_settings: str = "") -> str:
    """Says what the warm path assumes of a task without a pom, to any version of Maven."""
    return pom_text(
        DEFAULT_POM.dependencies,
        [],
        f"""<build>{build}<plugins>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.15.0</version>
        <configuration><source>{level}</source><target>{level}</target>{compiler_settings}
        </configuration></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
        </plugins></build>""",
    )


async def make_kit(site: Site, jdk: Jdk, maven: Maven) -> Kit:
    home = (await TOOLCHAIN.find("mvn")).parent.parent
    junit = [*(await maven.libraries(DEFAULT_POM)).runtime, *await maven.jars(JUNIT_4)]
    script = Path(__file__).with_name("java.sh").read_bytes()
    key = digest(str(home), str(jdk.home), jdk.version, script, *_FLAGS, *_REHEARSAL.values())
    kit = Kit(
        jdk=jdk,
        maven=maven,
        home=home,
        fetcher=await jdk.add_on("fetcher", sorted(home.glob("lib/*.jar"))),
        listener=await jdk.add_on("surefire", junit),
        coverage_agent=(await maven.jars(JACOCO_AGENT))[0],
        jacoco=Jacoco(site, jdk, await jdk.jacoco(await maven.jars(JACOCO))),
        folder=shelf("java") / f"maven-{key}",
    )

    async def build(folder: Path) -> None:
        work = folder / "work"
        folders.write_files(folder, {"bin/java": script})
        kit.java_script.chmod(0o755)
        shutil.copy(jdk.home / "release", folder)  # Surefire reads the JDK's version from it.
        folders.write_files(work, _REHEARSAL)
        record, _ = jdk.archive_flags(Path("../classes.archive"))  # MAVEN_OPTS is split at spaces.
        flags = [str(each) for each in jdk.java(*_FLAGS, record)[1:]]
        await maven.run(work, plain_pom(jdk.feature), ["test"], "rehearse Maven", flags)
        shutil.rmtree(work)

    await built_once(kit.folder, build)
    return kit
