"""Finds Go, and builds the worker with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import SetupError
from assay_languages.go import overlay
from assay_languages.toolchains import Toolchain, run_trusted

TOOLCHAIN = Toolchain("go", ("go-nocgo==1.26.3",))
_OLDEST = (1, 22)
C_COMPILER = Path("/usr/bin/cc")
_WITH_CGO = {"CGO_ENABLED": "1", "CC": str(C_COMPILER), "CXX": "/usr/bin/c++"}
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
    def overlay(self) -> Path:
        return self.home / "overlay.json"

    @property
    def build_flags(self) -> list[str]:
        return [f"-overlay={self.overlay}", "-trimpath", "-gcflags=all=-dwarf=false"]

    @property
    def needed_when_confined(self) -> list[Path]:
        caches = (shelf("go-build"), shelf("go-modules"))
        return [self.program, self.root, self.tools, self.home, *caches, Path("/usr/include")]

    def confined_settings(self, layers: Sequence[Path], *, cgo: bool) -> dict[str, str]:
        """For the go command in a sandbox. It adds only to the first of its cache's `layers`."""
        cache_program = (self.builder, *layers, shelf("go-build"))
        return _SETTINGS | {
            **(_WITH_CGO if cgo else {}),
            "GOROOT": str(self.root),
            "GOMODCACHE": str(shelf("go-modules")),
            "GOCACHEPROG": " ".join(f'"{word}"' for word in cache_program),
            "GOPROXY": "off",
            "GOSUMDB": "off",
            "HOME": "",  # Without one it has no settings to read, and no telemetry to keep.
        }

    async def command(
        self,
        *arguments: str | Path,
        cwd: Path,
        purpose: str,
        offline: bool = False,
        cgo: bool = False,
    ) -> str:
        """Runs the go command unconfined, so never on a task's sources or an answer."""
        env = _SETTINGS | {
            "GOCACHE": str(shelf("go-build")),
            "GOMODCACHE": str(shelf("go-modules")),
            **({"GOPROXY": "off"} if offline else {}),
            **(_WITH_CGO if cgo else {}),
        }
        return await run_trusted([self.program, *arguments], purpose=purpose, cwd=cwd, env=env)


def release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


async def find_go() -> Go:
    program = await TOOLCHAIN.find("go")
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
        overlay.write(go.root, go.overlay)
        sources = sorted((overlay.WORKER / "builder").glob("*.go"))
        arguments = ["build", *go.build_flags, "-o", str(go.builder), *map(str, sources)]
        await go.command(*arguments, cwd=folder, purpose="build the Go worker", offline=True)

    await built_once(home, build_worker)
    return go
