import asyncio
import os
from unittest.mock import Mock

import pytest

from assay.analyzer.task_cache import TaskCache
from assay_languages.cache import built_once
from assay_languages.disk import DiskWatch
from assay_languages.errors import DiskFullError, InputError
from assay_proto.v1.task_pb2 import Task

ROOMY = 1 << 30


@pytest.fixture
def disk(monkeypatch):
    disk = Mock(f_frsize=1, f_bavail=ROOMY, f_files=ROOMY, f_favail=ROOMY)
    monkeypatch.setattr(os, "statvfs", lambda _: disk)
    return disk


@pytest.mark.parametrize("room", ["f_bavail", "f_favail"])
async def test_a_shortage_that_has_passed_still_outranks_a_compile_error(disk, tmp_path, room):
    async def compile_it():
        setattr(disk, room, 0)
        await asyncio.sleep(0.05)
        setattr(disk, room, ROOMY)
        raise InputError("it does not compile")

    watch = DiskWatch(tmp_path)
    with pytest.raises(DiskFullError, match=str(tmp_path)), watch.requiring_room():
        await compile_it()
    with watch.requiring_room():
        pass


async def test_nothing_built_on_a_full_disk_is_kept(disk, tmp_path):
    async def build(folder):
        (folder / "part").touch()
        disk.f_bavail = 0

    with pytest.raises(DiskFullError):
        await built_once(tmp_path / "tool", build)
    assert not {"tool", "tool.done"} & {path.name for path in tmp_path.iterdir()}


async def test_a_task_that_was_in_use_on_a_full_disk_is_prepared_again(disk):
    cache, task = TaskCache(lambda _: asyncio.sleep(0, Mock())), Task()
    with pytest.raises(DiskFullError):
        async with cache.use(cache.add(task)) as spoiled:
            disk.f_bavail = 0
    disk.f_bavail = ROOMY
    async with cache.use(cache.add(task)) as fresh:
        assert fresh is not spoiled
    spoiled.close.assert_called_once()


async def test_set_ups_at_once_build_once(tmp_path):
    builds = []

    async def build(folder):
        builds.append(folder)
        await asyncio.sleep(0.05)
        (folder / "program").touch()

    async def set_up():
        return (await built_once(tmp_path / "tool", build) / "program").exists()

    assert await asyncio.gather(set_up(), set_up()) == [True, True]
    assert len(builds) == 1
