"""What an image is built from: the Dockerfile, and the Assay that is running now."""

import io
import re
import tarfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path

import assay
import assay_analyzers
import assay_languages
import assay_proto

DOCKERFILE = "deploy/Dockerfile"
_PROJECT_FILES = (DOCKERFILE, "pyproject.toml", "constraints.txt")
# Any fixed time will do, but a jar can hold nothing from before 1980.
_MODIFIED = 1_600_000_000
_PACKAGES = {
    "services": assay,
    "analyzers": assay_analyzers,
    "languages": assay_languages,
    "proto": assay_proto,
}


def build_context(target: str) -> dict[str, bytes]:
    """By path in the repository, whether Assay runs from a clone or was installed."""
    files = {name: _project_file(name) for name in _PROJECT_FILES}
    files[DOCKERFILE] = stages_for(target, files[DOCKERFILE].decode()).encode()
    return dict(sorted([*files.items(), *_sources()]))


def stages_for(target: str, dockerfile: str) -> str:
    """Without the stages that it does not need, which the builder behind the API would build."""
    preamble, *stages = re.split(r"(?m)^(?=FROM )", dockerfile)
    needed = {target}
    kept: list[str] = []
    for stage in reversed(stages):
        _, parent, _, name = stage.split()[:4]
        if name in needed:
            needed |= {parent, *re.findall(r"--from=(\S+)", stage)}
            kept.insert(0, stage)
    return "".join([preamble, *kept])


def archive(files: Mapping[str, bytes]) -> io.BytesIO:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(content), _MODIFIED
            tar.addfile(entry, io.BytesIO(content))
    packed.seek(0)
    return packed


def _project_file(name: str) -> bytes:
    services = Path(assay.__path__[0]).parent
    if services.name == "services":
        return (services.parent / name).read_bytes()
    # pyproject.toml has these put among a wheel's metadata.
    return (distribution("code-assay").read_text(f"extra_metadata/{name}") or "").encode()


def _sources() -> Iterator[tuple[str, bytes]]:
    for folder, package in _PACKAGES.items():
        root = Path(package.__path__[0])
        for path in root.rglob("*"):
            inner = path.relative_to(root.parent)
            if path.is_file() and "__pycache__" not in inner.parts:
                yield f"{folder}/{inner.as_posix()}", path.read_bytes()
