"""go vet, staticcheck, gosec and gofmt, in a warm program that is built when first asked."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from assay_languages.cache import built_once, digest, shelf
from assay_languages.columns import recount_columns
from assay_languages.errors import SetupError, WorkerError
from assay_languages.go.compiler import Setting
from assay_languages.go.imports import Graph
from assay_languages.go.libraries import archive_store
from assay_languages.go.once import Once
from assay_languages.go.sources import BuildError, Package, Source
from assay_languages.go.toolchain import Go, release
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.limits import LINTER_LIMITS
from assay_languages.pool import Pool
from assay_languages.review import Review, SpareFindings
from assay_languages.sandbox import folders
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Finding

SOURCES = Path(__file__).parent / "linter"
BUILD_FLAGS = ("-trimpath", "-gcflags=all=-dwarf=false")

_PINS = dict(re.findall(r"(?m)^\s*(\S+) v?(\d\S*)", (SOURCES / "go.mod").read_text("utf-8")))
VERSIONS = {
    "vet": _PINS["golang.org/x/tools"],
    "staticcheck": _PINS["honnef.co/go/tools"],
    "gosec": _PINS["github.com/securego/gosec/v2"],
}

_ENVIRONMENT = {"GOMAXPROCS": "1", "GOGC": "400", "GOMEMLIMIT": "300MiB"}

_Reply = dict[str, list[Finding]]
"""See `reply` in linter/main.go."""


class Linters:
    def __init__(self, site: Site, go: Go, workers: Pool[Worker]) -> None:
        self._site = site
        self._go = go
        self._workers = workers
        self._program = Once[Path | SetupError]()
        self._pool = Pool(site.jobs, self._open)
        self._spares = SpareFindings()

    async def lint(self, setting: Setting, code: str, folder: Path) -> list[Finding]:
        """The code goes to `test_path` in `folder`, which the workers can read."""
        if (findings := self._spares.take(_key(setting, code))) is not None:
            return findings
        reply = await self._ask(setting, code, folder, written=None)
        return [reply] if isinstance(reply, Finding) else reply["lint"]

    async def review(self, setting: Setting, code: str, folder: Path, written: str) -> Review:
        """As `lint`. Layout is judged on `written`, the answer before it was fitted to its task."""
        reply = await self._ask(setting, code, folder, written)
        if isinstance(reply, Finding):
            return Review.given_up(reply)
        self._spares.keep(_key(setting, code), reply.pop("lint"))
        return Review(**reply)

    async def close(self) -> None:
        await self._pool.close()

    async def _ask(
        self, setting: Setting, code: str, folder: Path, written: str | None
    ) -> _Reply | Finding:
        """A lone finding says why the linters gave up."""
        path = setting.test_path
        folders.write_files(folder, {path: code.encode()})
        try:
            async with self._workers.take() as worker:
                [facts] = await worker.inspect([folder / path])
        except CompilerLimitError as error:
            return _gave_up(error.stop.reason)
        if not facts:  # A build constraint leaves it out.
            return {"lint": []} if written is None else _gave_up("skip it for a build constraint")
        # In a file that parses, these are wrong signatures, which do not hinder the linters.
        problems = facts.pop("problems", [])
        if "package" not in facts:
            return _gave_up(f"cannot parse it: {problems[0]['text'][:300]}")
        request = await _request(setting, Source(path, folder, facts))
        async with self._pool.take() as linter:
            reply = await linter.ask({**request, "written": written})
        if not isinstance(reply, Finding):
            # A fault of layout has only indentation before it.
            placed = (each for part in reply.keys() - {"layout"} for each in reply[part])
            recount_columns(placed, code, "utf-8")
        return reply

    async def _open(self) -> "_Linter":
        program = await self._program.get("", self._build)
        if isinstance(program, SetupError):
            raise SetupError(str(program))
        return await _Linter(self._site, program).open()

    async def _build(self) -> Path | SetupError:
        """A failure is kept too, so that each answer does not wait for a failing download."""
        try:
            return await build_linter(self._go)
        except SetupError as error:
            return error


async def build_linter(go: Go) -> Path:
    if release(go.version) < release(_PINS["go"]):
        raise SetupError(
            f"{go.program} is Go {go.version}, and Go's linters need {_PINS['go']} or later. "
            "Upgrade it, unset ASSAY_TOOLCHAINS to use the pinned Go, or leave lint, readability "
            "and maintainability out of --measure."
        )

    async def build(folder: Path) -> None:
        arguments = ("build", *BUILD_FLAGS, "-o", str(folder / "linter"), ".")
        await go.command(*arguments, cwd=SOURCES, purpose="build Go's linters")

    key = digest(go.version, str(go.root), *map(Path.read_bytes, sorted(SOURCES.iterdir())))
    return await built_once(shelf("go-linter") / key, build) / "linter"


def _key(setting: Setting, code: str) -> str:
    return digest(str(setting.folder), setting.test_path, code)


async def _request(setting: Setting, answer: Source) -> dict[str, Any]:
    """See `request` in linter/main.go."""
    module = setting.module if answer.is_test else setting.module.with_solution(answer)
    # vet looks up the Foo of ExampleFoo, so the file that declares it must be within reach.
    answer.mentions |= {name.removeprefix("Example").split("_")[0] for name in answer.declares}
    graph = Graph(module, setting.standard)
    packages: Sequence[Package]
    try:
        tested = graph.add_tests(answer)
        packages = [*graph.fixed, *graph.varying]
    except BuildError:  # Its package line or an import is wrong, so it is read alone.
        packages = tested = [Package(module.package_of(answer.path), [answer])]
    imports = {
        each["text"]
        for package in packages
        for source in package.sources
        for each in source.imports
    }
    archives: dict[str, str] = {}
    for path in sorted(imports - {"unsafe"}):
        if catalogue := module.catalogue_of(path, setting.standard):
            archives |= await catalogue.archives(path)
    return {
        "answer": answer.path,
        "language": module.libraries.language,
        "archives": archives,
        "packages": [
            {
                "path": package.path,
                "files": [{"name": each.path, "onDisk": each.on_disk} for each in package.sources],
                "tested": package in tested,
            }
            for package in packages
        ],
    }


def _gave_up(reason: str) -> Finding:
    return Finding(rule="vet/gave-up", line=1, column=1, message=f"the linters {reason}")


class _Linter:
    def __init__(self, site: Site, program: Path) -> None:
        readable = [program, archive_store()]
        self._command = Command([program], [*readable, site.builds], env=_ENVIRONMENT)
        self._sandbox = Sandbox(site, read=readable)
        self._process: Process | None = None

    async def open(self) -> Self:
        await self._sandbox.open()
        return self

    @property
    def alive(self) -> bool:
        return self._sandbox.alive

    async def close(self) -> None:
        await self._sandbox.close()

    async def ask(self, request: dict[str, Any]) -> _Reply | Finding:
        if not (self._process and self._process.alive):
            self._process = await self._sandbox.start(self._command, LINTER_LIMITS)
        process = self._process
        process.allow(LINTER_LIMITS)
        process.send(json.dumps(request).encode() + b"\n")
        if (reply := await process.next_report()) is not None:
            await process.rest()
            parts = json.loads(reply).items()
            return {part: [Finding(**each) for each in found] for part, found in parts}
        ending = await process.wait()
        if ending.limit:
            return _gave_up(ending.limit.reason)
        said = process.take_output()[1][:300].decode(errors="replace").partition("\n")[0]
        # Go exits with 2 on a panic or a full stack. Nothing else is the answer's doing.
        if ending.returncode == 2:
            return _gave_up(f"crashed: {said}")
        raise WorkerError(f"Go's linters died. {said}")
