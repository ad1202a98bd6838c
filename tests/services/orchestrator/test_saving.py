import asyncio
import sqlite3
from contextlib import closing

import pytest

from assay.orchestrator.result_cache import ResultCache
from assay.orchestrator.saving import Saver
from assay.store import open_store
from assay_proto.v1.analyzer_pb2 import DescribeResponse
from assay_proto.v1.result_pb2 import Result


class Run:
    def __init__(self, folder, store, cache):
        self.saver = Saver(store, cache)
        self._folder, self._cache = folder, cache
        self._ledger = store.ledger(DescribeResponse(language="go"), "setup", reuse=True)

    def record(self):
        self.saver.expect_writes()
        self._ledger.record_result("answer", Result(reason="it"))
        self._cache.put("setup", "answer", Result(reason="it"))

    def others_see(self):
        """In the store, and in the cache."""
        with closing(sqlite3.connect(self._folder / "run.sqlite")) as other, ResultCache() as cache:
            stored = other.execute("SELECT 1 FROM measurements").fetchone()
            return stored is not None, cache.get("setup", "answer", Result) is not None


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_CACHE_DIR", str(tmp_path / "cache"))
    with open_store(tmp_path) as store, ResultCache() as cache:
        yield Run(tmp_path, store, cache)


async def test_a_lone_result_is_saved_while_the_run_goes_on(run):
    async with run.saver.running(), asyncio.timeout(60):
        run.record()
        while run.others_see() != (True, True):
            await asyncio.sleep(0.02)


async def test_an_interrupted_run_saves_what_it_holds(run):
    async def work():
        async with run.saver.running():
            run.record()
            assert run.others_see() == (False, False)
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(work())
    assert run.others_see() == (True, True)
