"""What images are built from. The tests that need an engine are in tests/deploy."""

import re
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


def test_no_engine_gives_one_message(tmp_path):
    env = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    done = Workspace(tmp_path).score([answer("sign(1)")], "--runtime=docker", env=env, expect=2)
    [message] = done.stderr.splitlines()
    assert "cannot reach a Docker engine: No such file or directory. Start Docker" in message
