"""Runs an analyzer in a container, which ends when we do, however that happens."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docker import DockerClient
from docker.types import LogConfig

from assay.containers.engine import ENGINE_FAULTS, attempting, connect, in_background
from assay.containers.images import image_for, network
from assay.containers.streams import STDOUT, Streams, tunnel
from assay.orchestrator.analyzers import Analyzer
from assay.rpc import TOKEN_VARIABLE
from assay.rpc.credentials import Credentials
from assay_languages.errors import SetupError
from assay_languages.limits import COMPILER_LIMITS
from assay_proto.v1.task_pb2 import Limits

LABEL = "assay.analyzer"
_SOCKET = "/run/assay/analyzer.sock"
_SERVICE_BYTES = 2 << 30
_SERVICE_PROCESSES = 4096
_STRANDED_SECONDS = 600


def start_container(
    language: str, *, jobs: int, sandbox: bool, log: Path, limits: Limits
) -> Analyzer:
    """As `start_analyzer`. The container is sized for answers that have these `limits`."""
    token = secrets.token_urlsafe()
    launcher = _Launcher(language, jobs, sandbox, log, limits, token)
    return Analyzer(language, launcher.launch, Credentials(token=token))


@dataclass
class _Launcher:
    language: str
    jobs: int
    sandbox: bool
    log: Path
    limits: Limits
    token: str
    image: str = ""
    """Kept, so that a replacement is alike even if the sources have changed since."""

    @asynccontextmanager
    async def launch(self) -> AsyncIterator[str]:
        """Gives the address of a new container once it serves, or raises SetupError."""
        with closing(await in_background(connect)) as client:
            self.image = self.image or await in_background(
                lambda: image_for(client, self.language, self.log)
            )
            held = ExitStack()
            starting = in_background(lambda: self._start(client, held))
            try:
                container, streams = await asyncio.shield(starting)
                frames = streams.frames()
                await in_background(lambda: self._await_ready(frames))
                in_background(lambda: self._keep_log(frames))
                async with tunnel(client.api, container, _SOCKET) as address:
                    yield address
            finally:
                # A start that was cancelled goes on, and its container must be removed too.
                await asyncio.gather(starting, return_exceptions=True)
                await in_background(held.close)

    def _start(self, client: DockerClient, held: ExitStack) -> tuple[str, Streams]:
        with attempting(f"start the {self.language} analyzer"):
            _remove_stranded(client)
            jobs = min(self.jobs, client.info()["NCPU"])
            container = client.containers.create(
                self.image,
                [
                    *("--listen", f"unix:{_SOCKET}", "--jobs", str(jobs), "--until-stdin-closes"),
                    *(() if self.sandbox else ("--no-sandbox",)),
                ],
                labels={LABEL: self.language},
                environment={TOKEN_VARIABLE: self.token},
                # The engine closes its input when we let go or die. It then ends, and is removed.
                stdin_open=True,
                auto_remove=True,
                cap_drop=["ALL"],
                security_opt=["no-new-privileges"],
                network_mode=network(),
                healthcheck={"test": ["NONE"]},
                log_config=LogConfig(type="none"),
                **_ceilings(jobs, self.limits),
            )
            name = str(container.id)
            held.callback(_remove, client, name)
            wanted = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            streams = held.enter_context(closing(Streams(client.api.attach_socket(name, wanted))))
            container.start()
        return name, streams

    def _await_ready(self, frames: Iterator[tuple[int, bytes]]) -> None:
        said = b""
        with self.log.open("ab", buffering=0) as log:
            for number, data in frames:
                if number != STDOUT:
                    log.write(data)
                elif (said := said + data).endswith(b"\n"):
                    break
        if (line := said.decode(errors="replace").strip()) != "ready":
            cause = line or f"its container ended without a word; see {self.log}"
            raise SetupError(f"the {self.language} analyzer cannot start: {cause}")

    def _keep_log(self, frames: Iterator[tuple[int, bytes]]) -> None:
        # Should the disk be full, the analyzer must not block on its next line.
        for _, data in frames:
            with suppress(OSError), self.log.open("ab") as log:
                log.write(data)


def _ceilings(jobs: int, limits: Limits) -> dict[str, Any]:
    """They protect the machine, and lie beyond all that the wardens allow, who decide verdicts."""
    memory = _SERVICE_BYTES + jobs * (COMPILER_LIMITS.memory_bytes + 2 * limits.memory_bytes)
    return {
        "nano_cpus": jobs * 10**9,
        "mem_limit": memory,
        "memswap_limit": memory,
        "pids_limit": min(_SERVICE_PROCESSES + jobs * 8 * limits.processes, 1 << 22),
    }


def _remove(client: DockerClient, container: str) -> None:
    # The engine may be removing it already, or be gone itself.
    with suppress(*ENGINE_FAULTS):
        client.api.remove_container(container, force=True)


def _remove_stranded(client: DockerClient) -> None:
    """A client that is killed between creating a container and starting it leaves one."""
    for found in client.api.containers(all=True, filters={"label": LABEL, "status": "created"}):
        if found["Created"] < time.time() - _STRANDED_SECONDS:
            _remove(client, found["Id"])
