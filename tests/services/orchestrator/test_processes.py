"""An analyzer as a child process."""

import asyncio
from pathlib import Path

import pytest

from assay.orchestrator.processes import analyzer_process


async def test_one_that_is_given_up_while_it_loads_can_still_open_its_log(tmp_path):
    async def start():
        async with analyzer_process("python", jobs=1, sandbox=True, log=tmp_path / "log"):
            pass

    starting = asyncio.create_task(start())
    await asyncio.sleep(0)
    starting.cancel()
    await asyncio.sleep(0)
    held = [each.resolve() for each in Path("/proc/self/fd").iterdir()]
    with pytest.raises(asyncio.CancelledError):
        await starting
    assert tmp_path / "log" in held
