import pytest

from assay_languages.sandbox.site import open_site
from support.judge import Judge


@pytest.fixture(scope="session")
async def site():
    async with open_site(jobs=2) as site:
        yield site


@pytest.fixture(scope="session")
async def judge(site):
    async with Judge(site) as judge:
        yield judge
