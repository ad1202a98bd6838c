import asyncio
import importlib.util
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import assay
from assay_languages.errors import WorkerError
from assay_languages.limits import MAX_RESPONSE_BYTES

PAGE = Path(__file__).parents[3] / "docs/rewards.md"
ADD = {
    "task_id": "7",
    "kind": "write-code",
    "language": "python",
    "entry_point": "add",
    "cases": [{"args": [1, 2], "expected": 3}, {"args": [2, 0], "expected": 2}],
}
RIGHT = "```python\ndef add(a, b):\n    return a + b\n```"
HALF_RIGHT = RIGHT.replace("+", "-")
SHARING = f"""
import multiprocessing, os
from concurrent.futures import ThreadPoolExecutor
import assay, psutil

def reward(_=None):
    return assay.verl_reward("", {RIGHT!r}, {json.dumps(ADD)!r}, measures=["run"])

def in_a_fork(_):
    return reward(), len(psutil.Process().children())

forks = multiprocessing.get_context("fork")
with forks.Pool(1) as before:
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(reward, range(4))) == [1] * 4
    assert before.map(in_a_fork, [0]) == [(1, 1)]
(service,) = psutil.Process().children()
with forks.Pool(2) as after:
    assert after.map(in_a_fork, range(4)) == [(1, 0)] * 4
assert reward() == 1
assert psutil.Process().children() == [service]
service.terminate()
service.wait()
assert reward() == 1
"""


@pytest.fixture
def options(served):
    return {"address": served.address, "measures": ["run"]}


def trl(reward, completions, **columns):
    """As TRL calls it. In a thread, since the service runs on this loop."""
    given = {"prompts": [""] * len(completions), "completion_ids": [], "trainer_state": None}
    return asyncio.to_thread(reward, completions=completions, **given, **columns)


def verl(text, truth, function=assay.verl_reward, **options):
    given = {"data_source": "mine", "solution_str": text, "ground_truth": truth, "extra_info": {}}
    return asyncio.to_thread(function, **given, **options)


def test_threads_and_forks_share_a_warm_service_that_is_replaced_if_it_ends():
    subprocess.run([sys.executable, "-c", SHARING], check=True, timeout=600)


async def test_bad_answers_earn_little_and_raise_nothing(options):
    rewards = {
        RIGHT: 1,
        HALF_RIGHT: 0.1,
        "```python\nimport os\ndef add(a, b):\n    os._exit(0)\n```": 0,
        "I cannot help with that \ud83d": 0,
        "": 0,
        RIGHT + "a" * MAX_RESPONSE_BYTES: 0,
    }
    given = await trl(assay.TrlReward(**options), [*rewards], task=[json.dumps(ADD)] * 6)
    assert given == [*rewards.values()]


async def test_a_chat_is_judged_by_the_last_message_of_the_model(options):
    def chat(*contents):
        said = [{"role": "assistant", "content": content} for content in contents]
        return [*said, {"role": "tool", "content": RIGHT}]

    chats = [chat(RIGHT, HALF_RIGHT), chat([{"type": "text", "text": RIGHT}]), chat(None)]
    assert await trl(assay.TrlReward(**options), chats, task=[json.dumps(ADD)] * 3) == [0.1, 1, 0]


async def test_a_merged_data_set_may_repeat_ids_lack_tasks_and_have_any_columns(options):
    subtract = {**ADD, "cases": [{"args": [1, 2], "expected": -1}]}
    tasks = [json.dumps(ADD), None, json.dumps(subtract), json.dumps(ADD)]
    rewards = await trl(assay.TrlReward(**options), [RIGHT] * 4, task=tasks, limits=[0] * 4)
    assert rewards == [1, None, 0, 1]


async def test_a_pickled_reward_has_a_name_and_finds_tasks_by_id(options, tmp_path):
    (tasks := tmp_path / "tasks.jsonl").write_text(json.dumps(ADD))
    reward = pickle.loads(pickle.dumps(assay.TrlReward(tasks=tasks, **options)))
    assert reward.__name__ == "assay"
    assert await trl(reward, [RIGHT] * 4, task_id=["7", 7, 7.0, numpy.int64(7)]) == [1] * 4
    with pytest.raises(assay.InputError, match="has no task '8'"):
        await verl(RIGHT, "8", tasks=tasks, **options)


async def test_verl_can_load_the_file_in_the_docs_and_pickle_its_function(options, tmp_path):
    (line,) = re.findall(r"^from assay import .* as compute_score$", PAGE.read_text(), re.MULTILINE)
    (path := tmp_path / "reward.py").write_text(line)
    spec = importlib.util.spec_from_file_location("custom_module", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    function = pickle.loads(pickle.dumps(module.compute_score))
    reward = await verl(HALF_RIGHT, json.dumps(ADD), function, reward_router_address="", **options)
    assert (type(reward), reward) == (float, 0.1)


async def test_only_a_near_miss_of_an_option_is_refused(options):
    task = json.dumps({field.title(): value for field, value in ADD.items()})
    verls = ["reward_model_tokenizer", "sandbox_fusion_url", "memory_limit_mb"]
    assert await verl(RIGHT, task, **dict.fromkeys(verls), **options) == 1
    with pytest.raises(assay.InputError, match="'measure'; did you mean 'measures'"):
        await verl(RIGHT, task, measure=["run"])


async def test_a_task_whose_reference_fails_gives_a_warning(options):
    task = {**ADD, "references": ["def add(a, b):\n    return 0\n"]}
    with pytest.warns(RuntimeWarning, match="the reference of the task 7 fails"):
        assert await verl(RIGHT, json.dumps(task), **options) == 1


async def test_a_harness_error_is_raised(scripted):
    async def fail(_):
        raise WorkerError("a worker died")

    scripted.analyze = fail
    with pytest.raises(assay.ServiceError, match=r"was not judged: .*a worker died"):
        await trl(assay.TrlReward(address=scripted.address), [RIGHT], task=[json.dumps(ADD)])


async def test_a_service_that_is_not_there_is_an_error(tmp_path):
    with pytest.raises(assay.ServiceError, match="gave no answer: there is no such socket"):
        await verl(RIGHT, json.dumps(ADD), address=f"unix:{tmp_path}/none")


async def test_credentials_reach_the_client(options, tmp_path):
    with pytest.raises(assay.AssayError, match=r"none\.pem"):
        await verl(RIGHT, json.dumps(ADD), credentials={"tls_ca": tmp_path / "none.pem"}, **options)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"task": [ADD]}, r"store json\.dumps\(task\)"),
        ({"task": ["HumanEval/0"]}, "if it is an id, give the option `tasks`"),
        ({"task": ["[" * 100_000]}, "not a JSON object"),
        ({"task": [json.dumps({**ADD, "language": "cobol"})]}, "cobol"),
        ({"task": [json.dumps({**ADD, "cases": []})]}, "no tests or cases"),
        ({"task": ['{"kind": "repair", "kind": "migrate"}']}, "the key 'kind' is given twice"),
        ({"task_id": ["7"]}, "has no column 'task'"),
    ],
)
async def test_a_bad_data_set_names_its_cause(options, columns, cause):
    with pytest.raises(assay.InputError, match=cause):
        await trl(assay.TrlReward(**options), [RIGHT], **columns)
