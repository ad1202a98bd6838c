import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import assay
from assay.client import batch
from assay.inputs.tasks import task_of
from assay_proto.v1.task_pb2 import Response
from support.command import wait_until
from support.scripted_service import solutions, task_row

PAGE = Path(__file__).parents[3] / "docs/api.md"
SHARING = """
import asyncio, multiprocessing, os, sys
from concurrent.futures import ThreadPoolExecutor
import assay

assert "grpc" not in sys.modules
client = assay.Client()

def rule(n):
    (static,) = client.check("a.py", files={"a.py": f"def f{n}(:"}, stages=["static"])
    return static.files[0].findings[0].rule

async def in_a_loop():
    return rule(0)

rules = [asyncio.run(in_a_loop())]
with ThreadPoolExecutor(3) as threads:
    rules += threads.map(rule, range(3))
with multiprocessing.get_context("fork").Pool(2) as forks:
    rules += forks.map(rule, range(3))
if not os.fork():
    client.close()
    os._exit(0)
os.wait()
assert [*rules, rule(0)] == ["syntax-error"] * 8
print(client.address, flush=True)
os._exit(0)
"""


def python(program):
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False, timeout=600
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def score(service, *codes):
    client = assay.AsyncClient(service.address)
    return asyncio.create_task(client.score([task_row()], solutions(*codes), cache=False))


def test_the_examples_in_the_docs_hold():
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert len(examples) == 3
    python("\n".join(examples))


def test_threads_loops_and_forks_share_a_private_service_that_ends_with_its_owner():
    socket = Path(python(SHARING).strip().removeprefix("unix:"))
    wait_until(lambda: not socket.parent.exists())


async def test_paths_dicts_and_messages_give_the_same_results(scripted, tmp_path):
    tasks, responses = [task_row()], solutions("a", "b")
    for name, rows in ("tasks", tasks), ("responses", responses):
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
    forms = [
        (tasks, responses),
        (tmp_path / "tasks", str(tmp_path / "responses")),
        (map(task_of, tasks), (Response(**row) for row in responses)),
    ]
    async with assay.AsyncClient(scripted.address) as client:
        first, *others = [await client.score(*form, cache=False) for form in forms]
    assert [(result.run, result.reason) for result in first] == [(0, "a"), (1, "b")]
    assert others == [first, first]


async def test_a_profile_may_be_a_file_of_weights(served, tmp_path):
    (weights := tmp_path / "weights.toml").write_text("[weights]\ncases = 0")
    cases = [{"args": [1], "expected": 1}, {"args": [-1], "expected": -1}]
    task = {"task_id": "t", "kind": "write-code", "language": "python", "entry_point": "f"}
    given = [task | {"cases": cases}], solutions("def f(n):\n    return abs(n)\n")
    async with assay.AsyncClient(served.address) as client:
        assert client.address == served.address
        for profile, points in ("assay", 10), (weights, 0), (str(weights), 0):
            (result,) = await client.score(*given, measures=["run"], profile=profile)
            assert result.HasField("score")
            assert result.score == sum(line.earned for line in result.points) == points


async def test_cancelling_stops_the_work(scripted):
    scoring = score(scripted, "wait")
    await scripted.until(lambda: scripted.running)
    scoring.cancel()
    with pytest.raises(asyncio.CancelledError):
        await scoring
    await scripted.until(lambda: not scripted.running)


async def test_a_service_that_stays_away_is_given_up(scripted, monkeypatch):
    monkeypatch.setattr(batch, "_PAUSES_SECONDS", (0, 0))
    scoring = score(scripted, "wait")
    await scripted.until(lambda: scripted.running)
    await scripted.stop()
    with pytest.raises(assay.ServiceError, match="gave no answer"):
        await scoring


@pytest.mark.parametrize(
    ("tasks", "responses", "options", "cause"),
    [
        (task_row(), [], {}, "put a single one in a list"),
        ([task_row(), task_row()], [], {}, r"tasks\[1\]: the task 't' was already given"),
        ([task_row()], ["code"], {}, r"responses\[0\]: it must be a dict or Response, not str"),
        ([task_row()], solutions("a", task_id="u"), {}, r"responses\[0\]: unknown task 'u'"),
        ("no-such-file", [], {}, "no-such-file"),
        (None, [], {}, "tasks must be a path or a list"),
        ([], [], {"profile": None}, "profile must be a name or a path"),
        ([], [], {"measures": ["speed"]}, "unknown measure 'speed'"),
        ([], [], {"limits": {"cpu": 1}}, "this is no Limits"),
        ([], [], {"profile": "best"}, "unknown profile 'best'"),
    ],
)
async def test_bad_input_names_its_cause(scripted, tasks, responses, options, cause):
    with pytest.raises(assay.InputError, match=cause):
        await assay.AsyncClient(scripted.address).score(tasks, responses, cache=False, **options)


def test_a_closed_client_refuses_calls(tmp_path):
    with assay.Client(f"unix:{tmp_path}/none") as client, pytest.raises(assay.ServiceError):
        client.check("a.py")
    with pytest.raises(assay.InputError, match="closed"):
        client.check("a.py")
