"""What images are built from. The tests that need an engine are in tests/deploy."""

import re
import subprocess
import sys
from fnmatch import filter as matching

import pytest

from assay.containers.context import DOCKERFILE, build_context, stages_for
from assay_languages.registry import LANGUAGES
from support.command import Workspace, answer


def test_only_the_stages_that_a_target_needs_are_kept():
    stages = [
        "ARG BASE\n",
        "FROM ${BASE} AS first\nRUN a\n",
        "FROM first AS copied\n",
        "FROM first AS unused\n",
        "FROM first AS target\nCOPY --from=copied a b\n",
        "FROM unused AS later\n",
    ]
    assert stages_for("target", "".join(stages)) == "".join(stages[n] for n in (0, 1, 2, 4))


@pytest.mark.parametrize("target", [*LANGUAGES, "orchestrator"])
def test_all_that_a_target_copies_is_in_its_context(target):
    files = build_context(target)
    dockerfile = files[DOCKERFILE].decode().replace("\\\n", "")
    assert f" AS {target}\n" in dockerfile
    for sources in re.findall(r"(?m)^COPY (?!--from)(.+) \S+$", dockerfile):
        for source in sources.split():
            assert matching(files, source) or matching(files, f"{source}/*"), source


@pytest.mark.parametrize("target", ["java", "go"])
def test_a_toolchain_is_installed_by_just_the_files_copied_until_then(target, tmp_path):
    files = build_context(target)
    before, module = re.split(r"import asyncio, (\S+)", files[DOCKERFILE].decode())[:2]
    for path in re.findall(r"languages/\S+\.py", before.partition(" AS installer\n")[2]):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(files[path])
    (tmp_path / "languages/assay_languages/__init__.py").touch()
    (tmp_path / "languages/assay_proto.py").touch()  # It hides the installed package.
    command = [sys.executable, "-c", f"import {module}"]
    done = subprocess.run(command, cwd=tmp_path / "languages", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_no_engine_gives_one_message(tmp_path):
    env = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    done = Workspace(tmp_path).score([answer("sign(1)")], "--runtime=docker", env=env, expect=2)
    [message] = done.stderr.splitlines()
    assert "cannot reach a Docker engine: No such file or directory. Start Docker" in message
