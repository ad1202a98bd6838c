import pytest

from support.served import open_service


@pytest.fixture(scope="session")
async def served(tmp_path_factory):
    async with open_service(tmp_path_factory.mktemp("service")) as served:
        yield served
