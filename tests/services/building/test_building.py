import json

import pytest

from assay.building.build import complete
from assay.building.draft import Inputs, add_inputs, draft
from assay.building.generation import generate
from assay.orchestrator.analyzers import start_analyzer
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import Requirements

EDGE = "\ndef edge_case(): return [[]]\n"


@pytest.fixture(scope="module")
async def analyzer(tmp_path_factory):
    log = tmp_path_factory.mktemp("building") / "log"
    async with start_analyzer("python", jobs=2, sandbox=True, log=log) as analyzer:
        yield analyzer


def returning(expression):
    return f"def generate(random, size):\n    return {expression}{EDGE}"


async def test_the_inputs_follow_from_the_seed(analyzer):
    generator = returning("([random.random() for _ in range(size)],)")
    first, again, other = [await generate(analyzer, generator, s, [10, 900]) for s in (1, 1, 2)]
    assert first == again != other
    assert (first.edge_case, len(set(first.random_cases))) == ("[[]]", 100)
    assert [len(json.loads(each.input)[0]) for each in first.workloads] == [10, 900]


@pytest.mark.parametrize(
    ("generator", "cause"),
    [
        (returning("[1 // (size - 3)]"), r"generate\(random, 3\): ZeroDivisionError.* at line 2"),
        (returning("size"), "must return a list with an item for each argument, not int"),
        (returning("[__import__('os').urandom(9).hex()]"), "differs between two runs"),
        ("def generate(random, size): return [1]", "'edge_case' is not defined"),
        ("def generate(", "compile_error: generator.py:1"),
    ],
)
async def test_a_faulty_generator_is_named(analyzer, generator, cause):
    with pytest.raises(InputError, match=cause):
        await generate(analyzer, generator, 0, [10])


async def test_a_generator_cannot_read_the_users_files(analyzer, tmp_path):
    (secret := tmp_path / "secret").write_text("text")
    with pytest.raises(InputError, match=r"FileNotFoundError|PermissionError"):
        await generate(analyzer, returning(f"[open({str(secret)!r}).read()]"), 0, [10])


@pytest.mark.parametrize(
    ("first", "second", "fault"),
    [
        ("abs(n)", "n", "On random case 2, with the arguments [-2], they give 2 and -2"),
        ("n", "n * n // n", "solution 2 gives runtime_error: edge case: ZeroDivisionError"),
        ("1 // n", "n", "(the arguments of edge case are [0])"),
        ("object()", "n", "not plain data"),
        ("__import__('os').urandom(9)", "n", "solution 1 and a second run of it disagree on 3"),
        ("7", "3 + 4", "every case gives 7"),
    ],
)
async def test_solutions_must_agree(analyzer, first, second, fault):
    solutions = [f"def f(n):\n    return {value}\n" for value in (first, second)]
    task = draft(LANGUAGES["python"], "Solve it.", solutions, "f", Requirements())
    add_inputs(task, Inputs("[0]", ["[1]", "[-2]"], []))
    (found,) = (await complete(analyzer, task, with_defaults())).faults
    assert fault in found
