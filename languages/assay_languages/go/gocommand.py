"""The real go command, confined and offline, building one task's tests.

Its build cache has three layers. Assay's own holds the standard library and published modules.
One for each go.mod holds what was compiled from tasks. A build that has an answer in it can only
read those two, and writes to a third that goes away with it.
"""

import asyncio
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from assay_languages.errors import InputError, SetupError, WorkerError
from assay_languages.go.compiler import Setting, diagnostics
from assay_languages.go.libraries import Catalogue
from assay_languages.go.sources import BuildError
from assay_languages.go.toolchain import C_COMPILER, Go, release
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.limits import COMPILER_LIMITS
from assay_languages.sandbox import folders
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Diagnostic
from assay_proto.v1.task_pb2 import Limits

_FIRST_WITH_CACHE_PROGRAM = "1.24"
_IN_EVERY_TEST = ("testing", "testing/internal/testdeps", "runtime/coverage")
# A C library can take minutes to compile.
_TASK_LIMITS = Limits(cpu_seconds=600, wall_seconds=1800)
_NOISE = re.compile(r"^(?:# |FAIL\b|go: (?:warning:|finding|found) ).*\n?", re.MULTILINE)


class BuildCaches:
    def __init__(self, site: Site, go: Go) -> None:
        self._site = site
        self._go = go
        self._layers: defaultdict[Path, Path] = defaultdict(site.new_folder)
        self._stocked: set[tuple[Path, str, bool]] = set()
        self._turn = asyncio.Lock()

    def layer_for(self, libraries: Catalogue) -> Path:
        return self._layers[libraries.folder]

    async def stock(self, catalogue: Catalogue, names: Iterable[str], *, cgo: bool = False) -> None:
        """Asks once in each process, since the go command trims what is not used for days."""
        wanted = {(catalogue.folder, name, cgo) for name in names if name in catalogue.names}
        if wanted <= self._stocked:
            return
        async with self._turn:
            if missing := sorted(name for _, name, _ in wanted - self._stocked):
                await self._go.command(
                    *("list", *self._go.build_flags, "-export", "-deps", "--", *missing),
                    cwd=catalogue.folder,
                    purpose="compile Go's libraries",
                    offline=True,
                    cgo=cgo,
                )
                self._stocked |= wanted


class GoCommand:
    def __init__(self, go: Go, caches: BuildCaches, setting: Setting) -> None:
        """It works in the folder of `test_path`, to which all paths in traces are relative."""
        if release(go.version) < release(_FIRST_WITH_CACHE_PROGRAM):
            raise SetupError(
                f"{go.program} is Go {go.version}, and the stock engine needs "
                f"{_FIRST_WITH_CACHE_PROGRAM} or later. Upgrade it, or unset ASSAY_TOOLCHAINS."
            )
        if setting.module.cgo and not C_COMPILER.exists():
            raise SetupError(f"The task uses cgo, which needs a C compiler at {C_COMPILER}.")
        self._go = go
        self._caches = caches
        self._setting = setting
        self._module = setting.module
        self._layer = caches.layer_for(self._module.libraries.catalogue)
        self._here = posixpath.dirname(setting.test_path)
        self._compiled: set[str] = set()

    async def stock(self, imports: Iterable[str]) -> set[str]:
        """Has the libraries that these lead to compiled. Gives those left for the sandbox."""
        module, libraries = self._module, self._module.libraries.catalogue
        reached = module.reach(imports)
        standard = {*reached, *_IN_EVERY_TEST, *["runtime/cgo"] * module.cgo}
        await self._caches.stock(self._setting.standard, standard, cgo=module.cgo)
        await self._caches.stock(libraries, reached - module.sources.keys())
        # No library's C is compiled outside the sandbox.
        return {n for n in reached if n in module.sources or (module.cgo and n in libraries.names)}

    async def compile_task(self, worker: Worker, packages: set[str], folder: Path) -> None:
        """Fills the task's layer, with no answer in sight. Raises InputError."""
        if packages <= self._compiled:
            return
        limits = Limits()
        limits.CopyFrom(COMPILER_LIMITS)
        limits.MergeFrom(_TASK_LIMITS)
        arguments = ["-export", "-deps", "-f={{0}}", "--", *sorted(packages - self._compiled)]
        self._compiled |= packages
        try:
            await self._run(worker, "list", arguments, {}, folder, [self._layer], limits)
        except BuildError as error:
            raise error.of_task() from error
        except CompilerLimitError as error:
            raise InputError(f"compiling the task {error.stop.reason}") from error

    async def build_tests(
        self, worker: Worker, answer: Mapping[str, bytes], covered: str, folder: Path
    ) -> Path:
        """`covered` is the package to measure, if any. Raises BuildError."""
        binary, layers = folder / "answer.test", [folder / "cache", self._layer]
        layers[0].mkdir()
        arguments = ["-c", "-vet=off", "-ldflags=-s -w", f"-o={binary}"]
        arguments += [f"-coverpkg={covered}"] if covered else []
        await self._run(worker, "test", arguments, answer, folder, layers, COMPILER_LIMITS)
        return binary

    async def _run(
        self,
        worker: Worker,
        verb: str,
        arguments: Sequence[str],
        answer: Mapping[str, bytes],
        folder: Path,
        layers: Sequence[Path],
        limits: Limits,
    ) -> None:
        go, module, top = self._go, self._module, self._setting.top
        roots = (module.folder, folder / "files")
        files = {**module.completed_manifests(), **answer}
        roots[1].mkdir(exist_ok=True)
        folders.write_files(roots[1], files)
        overlay = json.loads(go.overlay.read_bytes())
        overlay["Replace"] |= {str(roots[0] / path): str(roots[1] / path) for path in files}
        (folder / "overlay.json").write_text(json.dumps(overlay), encoding="utf-8")
        (module.folder / self._here).mkdir(parents=True, exist_ok=True)
        # -trimpath lets the caches be shared. Tests that find their files by runtime.Caller
        # need true paths, though, so the task's packages get those of the warm path.
        trimmed = ";".join(f"{root}=>{top}" for root in roots)
        flags = [*go.build_flags, f"-overlay={folder / 'overlay.json'}"]
        flags += [f"-gcflags={top}/...=-dwarf=false '-trimpath={trimmed}'"]
        if module.layout.stands_alone:  # Offline, it can add only what was downloaded for it.
            flags += ["-mod=mod", f"-modfile={roots[1] / module.layout.root / 'go.mod'}"]
        work = module.layout.work
        done = await worker.run_go(
            [verb, *flags, *arguments],
            cwd=module.folder / self._here,
            read=[module.folder, *layers],
            write=[folder, layers[0]],
            env={
                **go.confined_settings(layers, cgo=module.cgo),
                "GOWORK": str(module.folder / work.folder / "go.work") if work else "off",
            },
            limits=limits,
        )
        if done.ending.limit:
            raise CompilerLimitError(done.ending.limit)
        said = done.stderr.decode(errors="replace")
        if done.ending.returncode not in (0, 1) or "no space left on device" in said[-100:]:
            raise WorkerError(f"the go command did not finish: {said[-500:]}")
        if done.ending.returncode:
            raise BuildError(*self._diagnostics(said, roots))

    def _diagnostics(self, said: str, roots: Sequence[Path]) -> list[Diagnostic]:
        here = self._module.folder / self._here
        found = diagnostics(_NOISE.sub("", said), ".")
        for each in found:
            path = posixpath.normpath(here / each.path) if each.path else ""
            for root in roots:
                path = path.removeprefix(f"{root}/")
                for name in (root, posixpath.relpath(root, here)):
                    if root.name in str(name):
                        each.message = each.message.replace(f"{name}/", "")
            each.path = path
        return found
