"""The images as Compose and a cluster use them, and as an installed Assay makes them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from assay_languages.toolchains import Toolchain
from support.command import wait_until

CHECKOUT = Path(__file__).parents[3]
COMPOSE = Toolchain("compose", ("docker-compose==5.5.1",))


@pytest.mark.parametrize("target", ["python", "orchestrator"])
def test_a_container_becomes_healthy(engine, images, target):
    serve = ["serve"] if target == "orchestrator" else []
    container = engine.containers.run(
        images[target],
        [*serve, "--listen=unix:/run/assay/a.sock", "--metrics=127.0.0.1:7701"],
        network_mode="none",
        detach=True,
    )

    def health():
        state = engine.api.inspect_container(container.id)["State"]
        assert state["Running"], container.logs()
        return state["Health"]["Status"]

    try:
        wait_until(lambda: health() != "starting")
        assert health() == "healthy"
        assert container.exec_run(["id", "-u"]).output == b"10001\n"
    finally:
        container.remove(force=True)


async def test_compose_scores_the_examples(engine, images, tmp_path):
    # The tests' engine has no network to give, and has built the images already.
    services = {name: {"image": tag, "network_mode": "none"} for name, tag in images.items()}
    services["score"] = services.pop("orchestrator")
    services["score"]["volumes"] = [f"{CHECKOUT / 'examples'}:/examples:ro"]
    (tmp_path / "override.json").write_text(json.dumps({"services": services}))
    tmp_path.chmod(0o777)
    program = await COMPOSE.find("docker-compose")

    def compose(*arguments):
        files = "-f", CHECKOUT / "deploy/compose.yaml", "-f", tmp_path / "override.json"
        line = [program, "--project-name=assay-test", *files, *arguments]
        subprocess.run(line, env={**os.environ, "PWD": str(tmp_path)}, cwd=tmp_path, check=True)

    try:
        inputs = "/examples/tasks.jsonl", "/examples/responses.jsonl"
        compose("run", "--rm", "-T", "score", *inputs, "--out=run", "--measure=run")
    finally:
        compose("down", "--volumes")
    results = [*map(json.loads, (tmp_path / "run/results.jsonl").read_text().splitlines())]
    assert {r["language"] for r in results if r["status"] == "passed"} == {"python", "java", "go"}


def test_an_installed_wheel_has_the_images_of_its_clone(images, tmp_path):
    pip = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"
    subprocess.run([*pip, "--target", tmp_path / "site", CHECKOUT], check=True)
    script = (
        "import assay, pathlib; from assay.containers import engine, images\n"
        "print(assay.__file__, images.image_for(engine.connect(), 'python', pathlib.Path('log')))"
    )
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env, text=True)
    assert said.split() == [str(tmp_path / "site/assay/__init__.py"), images["python"]]
