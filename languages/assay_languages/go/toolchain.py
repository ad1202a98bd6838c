"""Finds Go, and builds the worker with it."""

import re
from dataclasses import dataclass
from pathlib import Path

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import SetupError
from assay_languages.go import overlay
from assay_languages.toolchains import Toolchain, run_trusted

_PINNED = Toolchain("go", ("go-nocgo==1.26.3",))
_OLDEST = (1, 22)
# The user's settings for proxies and checksums apply. Those that change the code do not.
_SETTINGS = {
    **dict.fromkeys(("GOROOT", "GOOS", "GOARCH", "GOAMD64", "GOEXPERIMENT", "GOFIPS140"), ""),
    "GOTOOLCHAIN": "local",
    "CGO_ENABLED": "0",
    "GO111MODULE": "on",
    "GOWORK": "off",
    "GOFLAGS": "-modcacherw -buildvcs=false",
}


@dataclass(frozen=True)
class Go:
    program: Path
    version: str
    """Such as "1.26.3"."""
    root: Path
    tools: Path
    home: Path
    """Its folder in the cache, which is new whenever the worker changes."""

    @property
    def builder(self) -> Path:
        return self.home / "builder"

    @property
    def build_flags(self) -> list[str]:
        return [f"-overlay={self.home / 'overlay.json'}", "-trimpath", "-gcflags=all=-dwarf=false"]

    async def command(
        self, *arguments: str | Path, cwd: Path, purpose: str, offline: bool = False
    ) -> str:
        """Runs the go command unconfined, so never on a task's sources or an answer."""
        env = _SETTINGS | {
            "GOCACHE": str(shelf("go-build")),
            "GOMODCACHE": str(shelf("go-modules")),
            **({"GOPROXY": "off"} if offline else {}),
        }
        return await run_trusted([self.program, *arguments], purpose=purpose, cwd=cwd, env=env)


async def find_go() -> Go:
    program = await _PINNED.find("go")
    said = await run_trusted(
        [program, "env", "GOVERSION", "GOROOT", "GOTOOLDIR"],
        purpose="ask Go for its version",
        cwd=shelf("go"),
        env=_SETTINGS,
    )
    name, root, tools = said.splitlines()
    version = re.search(r"go((\d+)\.(\d+)\S*)", name)
    if not version or (int(version[2]), int(version[3])) < _OLDEST:
        raise SetupError(
            f"{program} is {name or 'too old'}, and Assay needs Go 1.22 or later. "
            "Upgrade it, or unset ASSAY_TOOLCHAINS to use the pinned Go."
        )
    home = shelf("go") / digest(name, root, *overlay.sources())
    go = Go(program, version[1], Path(root), Path(tools).resolve(), home)

    async def build_worker(folder: Path) -> None:
        overlay.write(go.root, folder / "overlay.json")
        sources = sorted((overlay.WORKER / "builder").glob("*.go"))
        arguments = ["build", *go.build_flags, "-o", str(go.builder), *map(str, sources)]
        await go.command(*arguments, cwd=folder, purpose="build the Go worker", offline=True)

    await built_once(home, build_worker)
    return go
