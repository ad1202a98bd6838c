import asyncio
from unittest.mock import Mock

import pytest

from assay.analyzer import task_cache
from assay.analyzer.task_cache import TaskCache
from assay.rpc.calls import ForgottenError
from assay_languages.errors import SetupError
from assay_proto.v1.task_pb2 import Task


async def prepare(task):
    await asyncio.sleep(0)
    return Mock()


async def use(cache, name):
    async with cache.use(cache.add(Task(task_id=name))) as prepared:
        return prepared


async def test_callers_share_one_preparation_and_survive_each_others_cancellation():
    cache = TaskCache(prepare)
    first, second, third = (asyncio.create_task(use(cache, "a")) for _ in range(3))
    await asyncio.sleep(0)
    first.cancel()
    assert await second is await third


async def test_a_failure_is_not_remembered():
    async def offline(task):
        raise SetupError("offline")

    cache = TaskCache(Mock(side_effect=[offline(None), prepare(None)]))
    with pytest.raises(SetupError):
        await use(cache, "a")
    assert await use(cache, "a")


async def test_the_oldest_unused_task_is_dropped(monkeypatch):
    monkeypatch.setattr(task_cache, "_MAX_TASKS", 2)
    cache = TaskCache(prepare)
    async with cache.use(cache.add(Task(task_id="held"))) as held:
        old_key = cache.add(Task(task_id="old"))
        old, new = await use(cache, "old"), await use(cache, "new")
    assert [each.close.called for each in (held, old, new)] == [False, True, False]
    with pytest.raises(ForgottenError):
        async with cache.use(old_key):
            pass
