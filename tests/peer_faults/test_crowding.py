"""Many answers at once, and answers that take or leave more than their share."""

import asyncio
import os
import secrets

import psutil
import pytest

from support.confined import processes_mentioning
from support.judge import status

HOARDS = {
    "python": "kept = [0] * 10**10",
    "java": "var all = new java.util.ArrayList<long[]>(); while (a > 0) all.add(new long[99999]);",
    "go": 'var kept []string; for { kept = append(kept, strings.Repeat("x", 1<<20)) }',
}
SLEEPERS = {
    "python": "subprocess.Popen(['sleep', '%s'])",
    "java": 'new ProcessBuilder("sleep", "%s").inheritIO().start();',
    "go": 'c := exec.Command("sleep", "%s"); c.Stdout = os.Stdout; if c.Start() != nil { a++ }',
}


def held(site):
    """How many descriptors, processes and scratch files there are."""
    own = psutil.Process()
    files = sum(len(folders) + len(files) for _, folders, files in os.walk(site.scratch))
    return own.num_fds(), len(own.children(recursive=True)), files


async def test_a_crowd_waits_its_turn_and_leaves_nothing_behind(add, language, site):
    async def crowd(numbers):
        # Compiling, or waiting for one of the two jobs, would break these limits if it counted.
        limits = {"cpu_seconds": 1, "wall_seconds": 1}
        answers = (add(language, "calls", value=f"a + b + {n} - {n}", **limits) for n in numbers)
        assert {*map(status, await asyncio.gather(*answers))} == {"passed"}
        return held(site)

    before, after = await crowd(range(6)), await crowd(range(6, 36))
    # A worker may start late. A leak would add at least one for each of the 30.
    assert all(now - then < 25 for then, now in zip(before, after, strict=True)), (before, after)


async def test_a_hoarder_starves_no_neighbour(add, language):
    both = (add(language, "calls", each, memory_bytes=64 << 20) for each in (HOARDS[language], ""))
    assert [*map(status, await asyncio.gather(*both))] == ["memory_limit", "passed"]


@pytest.mark.parametrize("way", ["calls", "stdin"])
async def test_a_child_that_holds_stdout_is_not_awaited_and_does_not_stay(add, language, way):
    seconds = f"600.{secrets.randbelow(10**12):012}"
    assert status(await add(language, way, SLEEPERS[language] % seconds)) == "passed"
    assert processes_mentioning(seconds) == []
