"""`go test -cover`, with Assay's Go and a warm build cache."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from assay_languages.cache import shelf
from assay_languages.go.libraries import Manifest, resolve, standard_library
from assay_languages.go.toolchain import find_go
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.plain.harness import Bench, Verdict
from benchmarks.workload import Answer

_PACKAGE = re.compile(rb"^package \w+", re.MULTILINE)
_MODULE = re.compile(rb"^module .*", re.MULTILINE)


class GoTest:
    name = "go test -cover"

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._quoted = {text for each in answers for text in re.findall(r'"([\w./-]+)"', each.code)}

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        self._go = await find_go()
        standard = await standard_library(self._go)
        self._imports = {}
        self._resolved = {}
        for task in tasks:
            files = task.files
            manifest = Manifest.read(self._go, files.get("go.mod"), files.get("go.sum", b""))
            libraries = (await resolve(self._go, manifest)).catalogue
            self._resolved[task.task_id] = libraries.folder
            known = standard.names | libraries.names
            usable = (name for name in known & self._quoted if "internal" not in name.split("/"))
            self._imports[task.task_id] = sorted(usable)
        return [self._go.root, self._go.program, self._go.tools, shelf("go-modules")]

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        """Builds every package that any answer imports, and completes go.mod and go.sum."""
        package = _PACKAGE.findall(task.files[task.source_path])[0].decode()
        imports = "".join(f'import _ "{name}"\n' for name in self._imports[task.task_id])
        (bench.sandbox.folder / task.test_path).parent.mkdir(parents=True, exist_ok=True)
        (bench.sandbox.folder / task.test_path).write_text(f"{package}\n{imports}")
        resolved, module = self._resolved[task.task_id], _MODULE.search(task.files["go.mod"])
        assert module
        go_mod = _MODULE.sub(module[0], (resolved / "go.mod").read_bytes(), count=1)
        (bench.sandbox.folder / "go.mod").write_bytes(go_mod)
        (bench.sandbox.folder / "go.sum").write_bytes((resolved / "go.sum").read_bytes())
        await bench.prepare(*self._command(bench, task))
        return bench.files("go.*")

    async def run(self, bench: Bench, answer: Answer) -> Verdict:
        done = await bench.run(*self._command(bench, answer.task))
        if not done.ending.returncode:
            return "no failure"
        unbuilt = re.search(rb"^FAIL.*\[(build|setup) failed\]", done.stdout, re.MULTILINE)
        return "compile error" if unbuilt else "failure"

    def _command(self, bench: Bench, task: Task) -> tuple[list[str], dict[str, str]]:
        env = {
            "GOROOT": str(self._go.root),
            "GOCACHE": str(bench.cache),
            "GOMODCACHE": str(shelf("go-modules")),
            "GOPROXY": "off",
            "GOSUMDB": "off",
            "GOTOOLCHAIN": "local",
            "CGO_ENABLED": "0",
            "XDG_CONFIG_HOME": "not-absolute",  # With no such folder, Go keeps no telemetry.
        }
        package = f"./{PurePosixPath(task.test_path).parent}"
        return [str(self._go.program), "test", "-cover", "-vet=off", package], env
