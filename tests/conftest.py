import signal

import pytest

from assay_languages.sandbox.site import open_site
from support.judge import Judge

# A shell has its background jobs ignore Ctrl-C, which children would inherit. A `preexec_fn`
# cannot undo that: it needs a true fork, which is unsafe beside gRPC's threads.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
async def site():
    async with open_site(jobs=2) as site:
        yield site


@pytest.fixture(scope="session")
async def judge(site):
    async with Judge(site) as judge:
        yield judge
