"""`go test -cover`, with Assay's Go and a warm build cache."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from assay_languages.cache import built_once, digest, shelf
from assay_languages.go.libraries import Manifest, resolve, standard_library
from assay_languages.go.toolchain import Go, find_go
from assay_languages.sandbox.folders import write_files
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.plain.harness import Bench, Verdict
from benchmarks.workload import Answer

_PACKAGE = re.compile(rb"^package \w+", re.MULTILINE)


class GoTest:
    name = "go test -cover"

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._quoted = {text for each in answers for text in re.findall(r'"([\w./-]+)"', each.code)}

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        self._go = await find_go()
        standard = await standard_library(self._go)
        self._imports: dict[str, str] = {}
        self._tidied: dict[str, Path] = {}
        for task in tasks:
            files = task.files
            manifest = Manifest.read(self._go, files.get("go.mod"), files.get("go.sum", b""))
            known = standard.names | (await resolve(self._go, manifest)).catalogue.names
            usable = (name for name in known & self._quoted if "internal" not in name.split("/"))
            imports = "".join(f'import _ "{name}"\n' for name in sorted(usable))
            self._imports[task.task_id] = imports
            self._tidied[task.task_id] = await self._tidy(files["go.mod"], imports)
        return [self._go.root, self._go.program, self._go.tools, shelf("go-modules")]

    async def _tidy(self, go_mod: bytes, imports: str) -> Path:
        """Completing go.mod and go.sum needs the network, so it is done on a stand-in."""

        async def build(folder: Path) -> None:
            (folder / "go.mod").write_bytes(go_mod)
            (folder / "stand_in.go").write_text(f"package standin\n{imports}")
            await self._go.command("mod", "tidy", cwd=folder, purpose="complete go.mod")

        return await built_once(self._go.home / f"benchmark-{digest(go_mod, imports)}", build)

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        """Builds every package that any answer imports."""
        package = _PACKAGE.findall(task.files[task.source_path])[0].decode()
        files = {path.name: path.read_bytes() for path in self._tidied[task.task_id].glob("go.*")}
        importer = f"{package}\n{self._imports[task.task_id]}".encode()
        write_files(bench.sandbox.folder, {**files, task.test_path: importer})
        await bench.prepare(*self._command(bench, task))
        return files

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        done = await bench.run(*self._command(bench, answer.task))
        if not done.ending.returncode:
            return "no failure"
        unbuilt = re.search(rb"^FAIL.*\[(build|setup) failed\]", done.stdout, re.MULTILINE)
        return "compile error" if unbuilt else "failure"

    def _command(self, bench: Bench, task: Task) -> tuple[list[str], dict[str, str]]:
        env = offline_environment(self._go, bench)
        package = f"./{PurePosixPath(task.test_path).parent}"
        return [str(self._go.program), "test", "-cover", "-vet=off", package], env


def offline_environment(go: Go, bench: Bench) -> dict[str, str]:
    return {
        "GOROOT": str(go.root),
        "GOCACHE": str(bench.cache),
        "GOMODCACHE": str(shelf("go-modules")),
        "GOPROXY": "off",
        "GOSUMDB": "off",
        "GOTOOLCHAIN": "local",
        "CGO_ENABLED": "0",
        "XDG_CONFIG_HOME": "not-absolute",  # With no such folder, Go keeps no telemetry.
    }
