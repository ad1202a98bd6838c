"""Finds or builds the image of an analyzer. Its tag is a digest of all that it is built from."""

import os
import sys
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from docker import DockerClient
from docker.errors import ImageNotFound
from filelock import FileLock

from assay.containers.context import DOCKERFILE, archive, build_context
from assay.containers.engine import attempting
from assay_languages.cache import digest, shelf
from assay_languages.errors import SetupError

DEFAULT_BASE = "debian:bookworm-slim"
_LAST_WORDS = 8


def network() -> str | None:
    """For builds and containers. None is the engine's default."""
    return os.environ.get("ASSAY_DOCKER_NETWORK") or None


def image_for(client: DockerClient, target: str, log: Path) -> str:
    files = build_context(target)
    # One at a time, so that the layers which images share are built once.
    with FileLock(shelf("docker") / "build.lock"):
        base = _base(client)
        tag = f"assay-{target}:{digest(base, *files, *files.values())}"
        with attempting(f"build the image assay-{target}"):
            if not client.images.list(tag):
                said = f"Building the image assay-{target}, which takes minutes the first time."
                print(f"{said} See {log}", file=sys.stderr)
                _build(client, files, base, tag, log)
    return tag


def _base(client: DockerClient) -> str:
    """Its id, since a name can come to mean another image."""
    name = os.environ.get("ASSAY_DOCKER_BASE") or DEFAULT_BASE
    with attempting(f"get the base image {name} (ASSAY_DOCKER_BASE can name another)"):
        with suppress(ImageNotFound):
            return str(client.images.get(name).id)
        return str(client.images.pull(name).id)


def _build(
    client: DockerClient, files: Mapping[str, bytes], base: str, tag: str, log: Path
) -> None:
    events = client.api.build(
        fileobj=archive(files),
        custom_context=True,
        dockerfile=DOCKERFILE,
        buildargs={"BASE": base},
        tag=tag,
        network_mode=network(),
        rm=True,
        forcerm=True,
        decode=True,
    )
    recent = deque[str](maxlen=_LAST_WORDS)
    with log.open("ab", buffering=0) as file:
        for event in events:
            text = event.get("stream") or event.get("error", "")
            file.write(text.encode(errors="replace"))
            recent.extend(filter(None, text.splitlines()))
            if "error" in event:
                raise SetupError("\n".join([f"Docker cannot build {tag}; see {log}", *recent]))
