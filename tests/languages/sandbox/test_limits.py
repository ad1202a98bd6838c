import asyncio
import dataclasses
import math
import time

import pytest

from assay_languages.errors import InputError
from assay_languages.limits import MIB, with_defaults
from assay_languages.sandbox.process import Process
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.task_pb2 import Limits
from support.confined import python, run_python

FOUR_CHILDREN = """
for _ in range(4):
    if not os.fork():
        {}
        time.sleep(60)
time.sleep(60)
"""


@pytest.mark.parametrize(
    ("program", "limits", "status", "reason"),
    [
        ("while True: pass", {"cpu_seconds": 0.3}, pb.STATUS_TIMEOUT, "0.3 s of CPU"),
        (
            FOUR_CHILDREN.format("while time.process_time() < 0.3: pass"),
            {"cpu_seconds": 0.6, "wall_seconds": 30},
            pb.STATUS_TIMEOUT,
            "0.6 s of CPU",
        ),
        ("time.sleep(60)", {"wall_seconds": 0.3}, pb.STATUS_TIMEOUT, "0.3 s of wall"),
        ("b'x' * 80_000_000", {"memory_bytes": 64 * MIB}, pb.STATUS_MEMORY_LIMIT, "64 MiB"),
        (
            FOUR_CHILDREN.format("kept = b'x' * 30_000_000"),
            {"memory_bytes": 64 * MIB},
            pb.STATUS_MEMORY_LIMIT,
            "64 MiB",
        ),
        (FOUR_CHILDREN.format("pass"), {"processes": 4}, pb.STATUS_MEMORY_LIMIT, "4 threads"),
        ("print('x' * 1024)", {"output_bytes": 1024}, pb.STATUS_OUTPUT_LIMIT, "printed"),
        ("while True: os.write(3, bytes(1 << 16))", {}, pb.STATUS_OUTPUT_LIMIT, "reports"),
        (
            "for n in range(200): open(str(n), 'wb').write(bytes(1 << 20))\ntime.sleep(60)",
            {"memory_bytes": 64 * MIB},
            pb.STATUS_OUTPUT_LIMIT,
            "to files",
        ),
    ],
)
async def test_each_limit_is_named(sandbox, program, limits, status, reason):
    limit = (await run_python(sandbox, program, **limits)).ending.limit
    assert limit.status == status
    assert reason in limit.reason


async def test_pages_shared_by_forks_count_once(sandbox):
    program = """
        kept = b'x' * 40_000_000
        for _ in range(4):
            os.fork() or (time.sleep(0.3), os._exit(0))
        time.sleep(0.3)
    """
    assert (await run_python(sandbox, program, memory_bytes=100 * MIB)).ending.limit is None


async def test_forks_that_end_while_they_are_counted_hold_nothing(sandbox):
    program = """
        kept = b'x' * 60_000_000
        for _ in range(40):
            for _ in range(4):
                os.fork() or (time.sleep(0.01), os._exit(0))
            for _ in range(4): os.wait()
    """
    assert (await run_python(sandbox, program, memory_bytes=110 * MIB)).ending.limit is None


async def test_waiting_for_a_core_is_not_wall_time(sandbox):
    # Its four children share one core, so each waits three times as long as it runs.
    program = """
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        for _ in range(4):
            if not os.fork():
                while time.process_time() < 0.05: pass
                os._exit(0)
        for _ in range(4): os.wait()
    """
    assert (await run_python(sandbox, program, wall_seconds=0.6)).ending.limit is None


async def test_waiting_for_a_stalled_analyzer_is_not_wall_time(sandbox):
    limits = with_defaults(Limits(wall_seconds=1))
    process = await sandbox.start(python("sys.stdout.buffer.write(bytes(1 << 20))"), limits)
    time.sleep(2)  # Nothing empties its pipe while the loop stands still.
    assert (await process.wait()).limit is None


async def test_large_streams_pass_whole(sandbox):
    program = "data = sys.stdin.buffer.read(); sys.stderr.buffer.write(data); os.write(1, b'ok')"
    done = await run_python(sandbox, program, stdin=b"\xff" * MIB)
    assert (done.stdout, done.stderr, done.ending.limit) == (b"ok", b"\xff" * MIB, None)


@pytest.mark.parametrize(("size", "is_over"), [(10, False), (10, True), (MIB, False), (MIB, True)])
async def test_a_process_taken_for_brief_is_heard_whole_and_limited(sandbox, size, is_over):
    command = python(f"os.write(3, b'begun\\n'); sys.stdout.buffer.write(bytes({size}))")
    limits = with_defaults(Limits(output_bytes=size - is_over))
    process = await sandbox.start(dataclasses.replace(command, is_brief=True), limits)
    assert bool((await process.wait()).limit) == is_over
    assert (await process.next_report(), process.take_output()[0]) == (b"begun", bytes(size))


async def test_a_flood_of_output_meets_no_error_that_it_could_act_on(sandbox, monkeypatch):
    tell, later = Process._tell, asyncio.get_running_loop().call_later
    monkeypatch.setattr(Process, "_tell", lambda *order: later(0.2, tell, *order))  # A busy warden.
    program = """
        try:
            while True: os.write(1, bytes(4096))
        except OSError:
            os._exit(7)
    """
    assert (await run_python(sandbox, program, output_bytes=10_000)).ending.returncode == -9


async def test_unread_input_is_no_fault(sandbox):
    assert (await run_python(sandbox, "sys.exit(3)", stdin=bytes(MIB))).ending.returncode == 3


async def test_a_long_lived_process_gets_a_fresh_allowance_for_each_job(sandbox):
    program = """
        for seconds in open(4):
            until = time.process_time() + float(seconds)
            while time.process_time() < until: pass
            os.write(3, b'done\\n')
    """
    limits = with_defaults(Limits(cpu_seconds=0.5))
    process = await sandbox.start(python(program), limits)
    for _ in range(3):
        process.allow(limits)
        process.send(b"0.25\n")
        assert await process.next_report() == b"done"
        assert await process.rest() is None
    process.allow(limits)
    process.send(b"5\n")
    assert await process.next_report() is None
    assert (await process.wait()).limit.status == pb.STATUS_TIMEOUT


@pytest.mark.parametrize("seconds", [0, -1, math.nan, math.inf])
def test_no_limit_can_be_switched_off(seconds):
    with pytest.raises(InputError, match="cpu_seconds"):
        with_defaults(Limits(cpu_seconds=seconds))
