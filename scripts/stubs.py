"""Writes the checked-in gRPC stubs. With --check, fails if they are stale instead."""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PROTO = Path(__file__).resolve().parent.parent / "proto"


def generate(out: Path) -> None:
    plugins = Path(sysconfig.get_path("scripts"))
    protoc = [
        *(sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}"),
        f"--plugin={plugins / 'protoc-gen-mypy'}",
        f"--plugin={plugins / 'protoc-gen-mypy_grpc'}",
    ]
    sources = sorted(PROTO.rglob("*.proto"))
    services = [path for path in sources if "\nservice " in path.read_text(encoding="utf-8")]
    subprocess.run(
        [*protoc, f"--python_out={out}", f"--mypy_out=quiet:{out}", *sources], check=True
    )
    subprocess.run(
        [*protoc, f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", *services], check=True
    )


def stubs_in(folder: Path) -> dict[Path, bytes]:
    paths = [*folder.rglob("*_pb2*.py"), *folder.rglob("*_pb2*.pyi")]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def check() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        differing = stubs_in(Path(scratch)).items() ^ stubs_in(PROTO).items()
    if differing:
        names = ", ".join(sorted({str(path) for path, _ in differing}))
        sys.exit(f"Stale stubs: {names}. Run `make stubs`.")


if __name__ == "__main__":
    if "--check" in sys.argv:
        check()
    else:
        generate(PROTO)
