import dataclasses

import pytest

from assay_languages.sandbox.sandbox import Sandbox


@pytest.fixture(params=["both rings", "inner ring"])
def ringed_site(request, site):
    if request.param == "inner ring":
        return dataclasses.replace(site, bubblewrap=None)
    if not site.bubblewrap:
        pytest.skip("this machine denies namespaces")
    return site


@pytest.fixture
async def sandbox(ringed_site):
    sandbox = await Sandbox(ringed_site).open()
    yield sandbox
    await sandbox.close()
