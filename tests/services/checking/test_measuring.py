import asyncio
import os
import signal

import psutil
import pytest

from assay.checking.fleet import Fleet
from assay.checking.measuring import measure
from assay_languages.errors import SetupError
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS
from support.judge import status
from support.tasks import make_task

FILES = {"a.py": "A = 1\n", "b.py": "B = 1\n", "c.py": "C = 1\n"}


@pytest.fixture(scope="module")
async def fleet(tmp_path_factory):
    async with Fleet(jobs=1, sandbox=True, log=tmp_path_factory.mktemp("fleet") / "log") as fleet:
        yield fleet


async def holds(fleet, files, claim):
    code = f"import os, a, b\n\ndef test_it():\n    assert {claim}\n"
    request = AnalyzeRequest(code=code, measures=[MEASURE_RUN])
    return status(await measure(fleet, make_task("python", files), request)) == "passed"


async def test_only_changed_files_go_to_the_analyzer(fleet, monkeypatch):
    assert await holds(fleet, FILES, "a.A == 1")
    analyzer, sent = await fleet.analyzer("python"), []
    prepare = analyzer.prepare
    monkeypatch.setattr(analyzer, "prepare", lambda r: sent.append([*r.task.files]) or prepare(r))
    assert await holds(fleet, FILES, "b.B == 1")
    edited = {"a.py": "A = 2\n", "b.py": FILES["b.py"]}
    assert await holds(fleet, edited, "(a.A, b.B, os.path.exists('c.py')) == (2, 1, False)")
    assert sent == [["a.py"]]


async def test_a_task_that_the_analyzer_forgot_is_sent_whole(fleet):
    analyzer = await fleet.analyzer("python")
    analyzer.last_prepared[TASK_KIND_WRITE_TESTS] = make_task("python", FILES), "forgotten"
    assert await holds(fleet, {**FILES, "a.py": "A = 3\n"}, "a.A + b.B == 4")


async def test_a_dead_analyzer_is_replaced_once_for_all_callers(tmp_path):
    before = set(psutil.Process().children())

    def own_shells():
        return set(psutil.Process().children()) - before

    async with Fleet(jobs=1, sandbox=True, log=tmp_path / "log") as fleet:
        await fleet.analyzer("python")
        [shell] = own_shells()
        os.kill(shell.children()[0].pid, signal.SIGKILL)
        assert all(await asyncio.gather(*(holds(fleet, FILES, "a.A") for _ in range(3))))
    assert (tmp_path / "log").read_text().count('"serving"') == 2
    assert not own_shells()


async def test_a_start_that_failed_is_tried_again(tmp_path):
    async with Fleet(jobs=0, sandbox=True, log=tmp_path / "log") as fleet:
        with pytest.raises(SetupError, match="--jobs must be at least 1") as first:
            await fleet.analyzer("python")
        with pytest.raises(SetupError) as second:
            await fleet.analyzer("python")
    assert second.value is not first.value


async def test_batch_code_is_idle_and_in_its_analyzers_session(tmp_path):
    claim = "os.sched_getscheduler(0) == os.SCHED_IDLE and os.getsid(0) != os.getpgid(0)"
    async with Fleet(jobs=1, sandbox=True, log=tmp_path / "log", for_batches=True) as fleet:
        assert await holds(fleet, FILES, claim)
