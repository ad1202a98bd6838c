import subprocess

import pytest

from assay_languages.errors import SetupError
from assay_languages.go.overlay import WORKER
from assay_languages.go.toolchain import find_go


async def test_the_worker_is_formatted():
    go = await find_go()
    listed = subprocess.run([go.root / "bin" / "gofmt", "-l", WORKER], capture_output=True)
    assert (listed.returncode, listed.stdout, listed.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    "targets", [["testing", "internal/testlog"], sorted((WORKER / "builder").glob("*.go"))]
)
async def test_the_worker_passes_vet(targets, monkeypatch):
    monkeypatch.delenv("ASSAY_TOOLCHAINS", raising=False)  # The vet of Go 1.22 ignores overlays.
    go = await find_go()
    said = await go.command("vet", *go.build_flags, *targets, cwd=go.home, purpose="vet")
    assert said == ""


async def test_an_old_go_is_refused(tmp_path, monkeypatch):
    (tmp_path / "go").write_text("#!/bin/sh\necho go1.21.9; echo /root; echo /tools\n")
    (tmp_path / "go").chmod(0o755)
    monkeypatch.setenv("ASSAY_TOOLCHAINS", "system")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match=r"is go1\.21\.9, and Assay needs Go 1\.22 or later"):
        await find_go()
