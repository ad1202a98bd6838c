import pytest

from assay.orchestrator.processes import socket_folder
from support.scripted_service import ScriptedService
from support.served import open_service


@pytest.fixture(scope="session")
async def served(tmp_path_factory):
    async with open_service(tmp_path_factory.mktemp("service")) as served:
        yield served


@pytest.fixture
async def scripted():
    with socket_folder() as folder:
        service = ScriptedService(f"unix:{folder}/service.sock")
        await service.start()
        yield service
        await service.stop()
