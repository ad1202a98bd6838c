import os
from contextlib import closing

import pytest

from assay.containers.engine import connect
from assay.containers.images import image_for
from assay_languages.registry import LANGUAGES


@pytest.fixture(scope="session")
def engine():
    assert os.environ.get("DOCKER_HOST"), "run these with `make test-docker`"
    with closing(connect()) as client:
        yield client


@pytest.fixture(scope="session")
def images(engine, tmp_path_factory):
    log = tmp_path_factory.mktemp("images") / "build.log"
    return {target: image_for(engine, target, log) for target in (*LANGUAGES, "orchestrator")}


@pytest.fixture
def offline(images, monkeypatch):
    monkeypatch.setenv("ASSAY_DOCKER_NETWORK", "none")
