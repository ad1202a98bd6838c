import asyncio
import os

import pytest

from assay_languages.limits import MIB, with_defaults
from assay_languages.sandbox.cores import Cores, starting_on
from support.confined import python, run_python

needs_two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core")


@needs_two_cores
async def test_a_new_job_keeps_off_a_claimed_core(site, sandbox):
    async with site.cores.claim() as core:
        done = await run_python(sandbox, f"print({core} in os.sched_getaffinity(0))")
    assert done.stdout == b"False\n"


@needs_two_cores
async def test_a_running_job_leaves_a_core_once_it_is_claimed(site, sandbox):
    program = """
        os.write(3, b"started\\n")
        core = int(os.read(4, 10))
        while core in os.sched_getaffinity(0):
            time.sleep(0.005)
    """
    process = await sandbox.start(python(program), with_defaults())
    await process.next_report()
    async with site.cores.claim() as core:
        process.send(b"%d" % core)
        assert (await process.wait()).returncode == 0


async def test_two_analyzers_never_hold_the_same_core():
    held = []

    async def hold(cores):
        async with cores.claim() as core:
            assert core not in held
            held.append(core)
            await asyncio.sleep(0.01)
            held.remove(core)

    await asyncio.gather(*(hold(cores) for cores in (Cores(2), Cores(2)) for _ in range(2)))


async def test_a_gauge_sees_memory_that_was_given_back_and_then_forgets_it(sandbox):
    program = """
        for size in (0, 20 << 20, 0):
            b"x" * size
            os.write(3, b"%d\\n" % os.sched_getaffinity(0).pop())
            os.read(4, 1)
    """
    core, falls = max(os.sched_getaffinity(0)), []
    with starting_on(core):
        process = await sandbox.start(python(program), with_defaults())
    await process.attach_gauge(())
    for _ in range(3):
        said = await process.next_report()
        gauged = await process.gauge()
        falls.append(round((gauged["peak_bytes"] - gauged["resident_bytes"]) / (10 * MIB)))
        process.send(b".")
    assert (falls[1:], int(said)) == ([2, 0], core)
