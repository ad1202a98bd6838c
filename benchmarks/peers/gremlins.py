"""gremlins, with Assay's Go, a warm build cache, no vet, and only the task's source to mutate."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from assay_languages.cache import built_once, digest, shelf
from assay_languages.go.libraries import Manifest, resolve, standard_library
from assay_languages.go.toolchain import Go, find_go
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task
from benchmarks.peers.peer import LIMITS, Tally
from benchmarks.plain.go import GoTest
from benchmarks.plain.harness import Bench
from benchmarks.workload import Answer

_PROGRAM, _VERSION = "github.com/go-gremlins/gremlins/cmd/gremlins", "v0.6.0"
# Off by default. They bring it nearer to Assay's operators, and spread the cost of its first run.
_OPERATORS = ("--invert-logical", "--invert-assignments", "--invert-bitwise", "--invert-loopctrl")
_KILLED = ("KILLED", "TIMED OUT")
_SURVIVED = ("LIVED", "NOT COVERED")


class Gremlins:
    name = "gremlins"

    def __init__(self) -> None:
        self._warm = defaultdict[Bench, set[str]](set)

    async def install(self, site: Site, tasks: Sequence[Task]) -> Sequence[Path]:
        go = self._go = await find_go()

        async def build(folder: Path) -> None:
            (folder / "go.mod").write_text("module peer\n")
            for arguments in (("get", f"{_PROGRAM}@{_VERSION}"), ("build", _PROGRAM)):
                await go.command(*arguments, cwd=folder, purpose="build gremlins")

        home = await built_once(shelf("gremlins") / digest(_VERSION, go.version), build)
        self._program = home / "gremlins"
        self._plain = GoTest([await _importing_every_library(go, task) for task in tasks])
        return [*await self._plain.install(site, tasks), home]

    async def warm_up(self, bench: Bench, task: Task) -> Mapping[str, bytes]:
        return await self._plain.warm_up(bench, task)

    async def mutate(self, bench: Bench, answer: Answer) -> Tally | None:
        task = answer.task
        source = PurePosixPath(task.source_path)
        await self._warm_up_imports(bench, answer)
        others = (
            f"--exclude-files=^{re.escape(str(path.relative_to(source.parent)))}$"
            for path in map(PurePosixPath, task.files)
            if path.suffix == ".go" and path != source and path.is_relative_to(source.parent)
        )
        report = bench.sandbox.folder / "gremlins.json"
        # One worker, since the benchmark runs as many of these at once as Assay has jobs.
        options = ("--workers=1", f"--output={report}", *_OPERATORS, *others)
        argv = [str(self._program), "unleash", *options, f"./{source.parent}"]
        await bench.run(argv, self._environment(bench), LIMITS)
        if not (written := bench.files(report.name).get(report.name)):
            return None
        files = json.loads(written)["files"] or ()
        statuses = Counter(each["status"] for file in files for each in file["mutations"])
        killed = sum(statuses[status] for status in _KILLED)
        return Tally(killed, killed + sum(statuses[status] for status in _SURVIVED))

    async def _warm_up_imports(self, bench: Bench, answer: Answer) -> None:
        """The cache is as warm as it can be without holding the answer itself."""
        quoted = {*re.findall(r'^\s*(?:import )?[\w.]*\s*"([\w./-]+)"$', answer.code, re.MULTILINE)}
        if new := sorted(quoted - self._warm[bench]):
            self._warm[bench] |= quoted
            argv = ["/usr/bin/env", "go", "list", "-e", "-export", "--", *new]
            await bench.prepare(argv, self._environment(bench))

    def _environment(self, bench: Bench) -> dict[str, str]:
        return {
            "PATH": f"{self._go.program.parent}:/usr/bin:/bin",
            "GOROOT": str(self._go.root),
            "GOCACHE": str(bench.cache),
            "GOMODCACHE": str(shelf("go-modules")),
            "GOFLAGS": "-vet=off",
            "GOPROXY": "off",
            "GOSUMDB": "off",
            "GOTOOLCHAIN": "local",
            "CGO_ENABLED": "0",
            "XDG_CONFIG_HOME": "not-absolute",  # With no such folder, Go keeps no telemetry.
        }


async def _importing_every_library(go: Go, task: Task) -> Answer:
    """A stand-in for the answers, so that go.sum is complete for any of them."""
    manifest = Manifest.read(go, task.files.get("go.mod"), task.files.get("go.sum", b""))
    names = (await resolve(go, manifest)).catalogue.names - (await standard_library(go)).names
    usable = (name for name in names if not name.startswith("vendor/"))
    return Answer("stand-in", task, json.dumps(["testing", *usable]), "")


PEER = Gremlins()
