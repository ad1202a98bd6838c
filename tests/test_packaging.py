"""Assay works when installed away from its checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("source") / "assay"
    shutil.copytree(
        CHECKOUT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "runs")
    )
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run("git", *identity, "-c", "commit.gpgsign=false", "commit", "-qm", "test", cwd=folder)
    return folder


def wheel_of(repository):
    run(sys.executable, "-m", "build", "--outdir", repository.parent, cwd=repository)
    return next(repository.parent.glob("*.whl"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(
    "origin", [wheel_of, lambda path: f"git+{path.as_uri()}"], ids=["wheel", "git"]
)
def test_an_installed_copy_scores_the_examples(repository, origin, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", "venv/bin/python")
    run(
        *pip,
        "install",
        "-q",
        "--constraint",
        CHECKOUT / "constraints.txt",
        origin(repository),
        cwd=tmp_path,
    )
    inputs = (CHECKOUT / "examples" / name for name in ("tasks.jsonl", "responses.jsonl"))
    run("venv/bin/assay", "score", *inputs, "--out", "run", "--no-cache", cwd=tmp_path)

    results = map(json.loads, (tmp_path / "run/results.jsonl").read_text().splitlines())
    statuses = {(result["language"], result["model"]): result["status"] for result in results}
    expected = {
        "thorough": "passed",
        "hasty": "passed",
        "mistaken": "failed",
        "sloppy": "compile_error",
    }
    assert statuses == {
        (language, model): status
        for language in ("python", "java", "go")
        for model, status in expected.items()
    }
