"""Links compiled answers, many to a binary where that is safe: a link costs several compiles."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from assay_languages.go.compiler import FLAGS, WORKER_PACKAGE, Unit
from assay_languages.go.libraries import Catalogue
from assay_languages.go.sources import BuildError, Source, quoted
from assay_languages.go.workers import Worker, Workers
from assay_languages.sandbox import folders
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Diagnostic

# Half of what two jobs may have queued, so that one worker compiles while the other links.
_MAX_BATCH = 64
_MAX_WAIT_SECONDS = 10
_TEST_DEPS = "testing/internal/testdeps"

# Without fuzzing or flags to serve, a shared binary can leave out half of what would be linked.
_SHARED_MAIN = """
func main() {
	suite := suites[testlog.Suite]
	if testlog.Program {
		suite.tests[0].F(nil)
		return
	}
	matchAll := func(string, string) (bool, error) { return true, nil }
	testing.Main(matchAll, suite.tests, nil, suite.examples)
}"""
_LONE_MAIN = """
func main() {
	suite := suites[0]
	if testlog.Program {
		suite.tests[0].F(nil)
		return
	}
	m := testing.MainStart(testdeps.TestDeps{}, suite.tests, nil, suite.fuzz, suite.examples)
	%s(m)
	code := int(reflect.ValueOf(m).Elem().FieldByName("exitCode").Int())
	testlog.Finished(code)
	os.Exit(code)
}"""


@dataclass
class _Binary:
    path: Path
    users: int = 0

    def release(self) -> None:
        self.users -= 1
        if not self.users:
            folders.remove(self.path.parent)


@dataclass(eq=False)
class _Request:
    unit: Unit
    linked: asyncio.Future[int]
    binary: _Binary | None = None


class Linker:
    def __init__(self, site: Site, pool: Workers, standard: Catalogue) -> None:
        self._site = site
        self._pool = pool
        self._standard = standard
        self._compiling = 0
        self._batches: dict[frozenset[str], tuple[list[_Request], asyncio.TimerHandle]] = {}
        self._look: asyncio.Handle | None = None
        self._links: set[asyncio.Task[None]] = set()
        pool.on_release = self._look_soon

    @asynccontextmanager
    async def worker_to_compile(self) -> AsyncIterator[Worker]:
        """Batches wait meanwhile, since the answer may be about to join one."""
        self._compiling += 1
        try:
            async with self._pool.take() as worker:
                yield worker
        finally:
            self._compiling -= 1
            self._look_soon()

    @asynccontextmanager
    async def linked(self, unit: Unit) -> AsyncIterator[tuple[Path, int]]:
        """Gives a binary, and the number of the unit's suite in it."""
        loop = asyncio.get_running_loop()
        request = _Request(unit, loop.create_future())
        if unit.kin is None:
            self._start([request])
        else:
            if unit.kin not in self._batches:
                timer = loop.call_later(_MAX_WAIT_SECONDS, self._flush, unit.kin)
                self._batches[unit.kin] = ([], timer)
            batch, _ = self._batches[unit.kin]
            batch.append(request)
            if len(batch) == _MAX_BATCH:
                self._flush(unit.kin)
            self._look_soon()
        try:
            suite = await request.linked
            assert request.binary
            yield request.binary.path, suite
        finally:
            if request.binary:
                request.binary.release()

    async def close(self) -> None:
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links, return_exceptions=True)

    def _look_soon(self) -> None:
        """By then, whoever has just ended one step has asked for the next."""
        if self._batches and not self._look:
            self._look = asyncio.get_running_loop().call_soon(self._employ_spare_workers)

    def _employ_spare_workers(self) -> None:
        """While all are busy a batch only gains by waiting, above all one with costly libraries."""
        self._look = None
        if not self._compiling and self._pool.spare > 0:
            largest_first = sorted(self._batches, key=lambda kin: -len(self._batches[kin][0]))
            for kin in largest_first[: self._pool.spare]:
                self._flush(kin)

    def _flush(self, kin: frozenset[str]) -> None:
        batch, timer = self._batches.pop(kin)
        timer.cancel()
        self._start(batch)

    def _start(self, batch: Sequence[_Request]) -> None:
        link = asyncio.create_task(self._serve(batch))
        self._links.add(link)
        link.add_done_callback(self._links.discard)

        def stop_if_unwanted(_: object) -> None:
            if all(request.linked.cancelled() for request in batch):
                link.cancel()

        for request in batch:
            request.linked.add_done_callback(stop_if_unwanted)

    async def _serve(self, batch: Sequence[_Request]) -> None:
        if not (batch := [request for request in batch if not request.linked.done()]):
            return
        binary = _Binary(self._site.new_folder() / "answer.test", users=1)
        try:
            async with self._pool.take() as worker:
                await self._link(worker, [request.unit for request in batch], binary.path)
                # Before the worker is released, or it would seem to have nothing to do.
                for suite, request in enumerate(batch):
                    if not request.linked.done():
                        binary.users += 1
                        request.binary = binary
                        request.linked.set_result(suite)
        except Exception as error:
            self._fail(batch, error)
        finally:
            binary.release()

    def _fail(self, batch: Sequence[_Request], error: Exception) -> None:
        """Halves a batch until the answer at fault is alone."""
        if len(batch) > 1:
            self._start(batch[: len(batch) // 2])
            self._start(batch[len(batch) // 2 :])
        elif not batch[0].linked.done():
            batch[0].linked.set_exception(error)

    async def _link(self, worker: Worker, units: Sequence[Unit], binary: Path) -> None:
        lone = units[0].kin is None
        archives = dict(await self._standard.archives("testing"))
        if lone:
            archives |= await self._standard.archives(_TEST_DEPS)
        for unit in units:
            archives |= unit.archives
        source, main, config = (binary.with_name(name) for name in ("main.go", "main.a", "cfg"))
        source.write_text(_main(units, lone), encoding="utf-8")
        lines = (f"packagefile {path}={archive}\n" for path, archive in archives.items())
        config.write_text("".join(lines), encoding="utf-8")
        complaint = await worker.call(
            "compile", "-o", main, "-p", "main", *FLAGS, "-importcfg", config, source
        )
        if complaint is None:
            complaint = await worker.call(
                *("link", "-o", binary, "-importcfg", config, "-s", "-w", "-buildmode=exe"),
                *("-X=testing.testBinary=1", f"-X=runtime.godebugDefault={units[0].godebug}", main),
            )
        if complaint is not None:
            message = complaint.replace(f"{binary.parent}/", "").strip()[:2000]
            raise BuildError(Diagnostic(path=units[0].answer.path, message=message))


def _main(units: Sequence[Unit], lone: bool) -> str:
    imports = [
        f'"{path}"' for path in ("testing", WORKER_PACKAGE, *lone * ("os", "reflect", _TEST_DEPS))
    ]
    suites = []
    for number, unit in enumerate(units):
        imports += [f"_ {quoted(path)}" for path in unit.paths.values()]
        tests = fuzz = examples = ""
        for index, (source, package) in enumerate(unit.suites.items()):
            alias = f"answer{number}_{index}"
            tests += _listed(source, "Test", alias)
            fuzz += _listed(source, "Fuzz", alias)
            examples += _listed(source, "Example", alias)
            if any(map(source.entries, ("Test", "Fuzz", "Example"))):
                imports.append(f"{alias} {quoted(package)}")
        suites.append(
            f"{{[]testing.InternalTest{{{tests}}}, []testing.InternalFuzzTarget{{{fuzz}}}, "
            f"[]testing.InternalExample{{{examples}}}}},"
        )
    if main_package := units[0].main_package:
        imports.append(f"custom {quoted(main_package)}")
    return "\n".join(
        [
            "package main",
            *(f"import {line}" for line in imports),
            "var suites = []struct{ tests []testing.InternalTest; "
            "fuzz []testing.InternalFuzzTarget; examples []testing.InternalExample }{",
            *suites,
            "}",
            _LONE_MAIN % ("custom.TestMain" if main_package else "(*testing.M).Run")
            if lone
            else _SHARED_MAIN,
        ]
    )


def _listed(source: Source, kind: str, alias: str) -> str:
    listed = ""
    for each in source.entries(kind):
        fields = [f'"{each["name"]}"', f"{alias}.{each['name']}"]
        if "function" in each:
            fields[1] = f"func(t *testing.T) {{ {alias}.{each['function']}(t) }}"
        if kind == "Example":
            fields += [quoted(each["output"]), json.dumps(each["unordered"])]
        listed += f"{{{', '.join(fields)}}},"
    return listed
