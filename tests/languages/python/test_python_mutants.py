from textwrap import dedent

import pytest

from assay_proto.v1.analyzer_pb2 import MEASURE_MUTATION
from support.tasks import make_task

# Its mutants: the return value, the operator and the constant.
DOUBLE = "def double(n):\n    return n * 2\n"
CHECK = "def test_double():\n    assert double(3) == 6\n"


@pytest.fixture
def mutate(judge):
    async def mutate(code, source=DOUBLE, files=(), **limits):
        task = make_task("python", {"subject.py": dedent(source), **dict(files)})
        code = "import os, pytest, unittest\nfrom subject import *\n" + dedent(code)
        result = await judge(task, code, [MEASURE_MUTATION], **limits)
        assert result.tests.passed, result
        return result.mutation

    return mutate


@pytest.mark.parametrize(
    "code",
    [
        CHECK,
        "SIX = double(3)\ndef test_it():\n    assert SIX == 6",
        "@pytest.mark.parametrize('six', [double(3)])\ndef test_it(six):\n    assert six == 6",
        "SIX = (double(n) for n in [3])\ndef test_it():\n    assert list(SIX) == [6]",
        "def test_it():\n    import importlib, subject\n"
        "    assert importlib.reload(subject).double(3) == 6",
        "import random\nrandom.seed(1)\n"
        "def test_it():\n    assert double(random.randrange(1000)) == 274",
        "from concurrent.futures import ThreadPoolExecutor\n"
        "POOL = ThreadPoolExecutor(1)\nPOOL.submit(int)\n"
        "def test_it():\n    assert POOL.submit(double, 3).result() == 6",
        "def test_it():\n    if double(3) != 6:\n        os._exit(0)",
        "def test_it(subtests):\n    with subtests.test(got=(got := double(3))):\n"
        "        assert got == 6\n    double(0)",
        "class Cases(unittest.TestCase):\n    def test_it(self):\n"
        "        for n, expected in [(1, 0), (3, 6)]:\n"
        "            with self.subTest(n=n):\n                assert double(n) == expected",
    ],
    ids=[
        *("plain", "table", "parameters", "generator", "reload", "seeded", "thread", "exit"),
        *("renamed subtest", "beside a failing subtest"),
    ],
)
async def test_the_answer_sees_the_mutant(mutate, code):
    mutation = await mutate(code)
    assert (mutation.killed, mutation.total, mutation.timed_out) == (3, 3, 0)


@pytest.mark.parametrize(
    "code",
    [
        "def test_it():\n    double(3)\n    open('mark', 'x').close()",
        "def test_it():\n    double(3)\n    os.mkdir(os.environ['TMPDIR'] + '/mark')",
        "CALLS = []\ndef test_it():\n    CALLS.append(double(3))\n    assert len(CALLS) == 1",
        "FILE = open(__file__, 'rb', 0)\n"
        "def test_it():\n    double(3)\n    assert FILE.read(6) == b'import'",
        "import mmap\nSHARED = mmap.mmap(-1, 1)\n"
        "def test_it():\n    double(3)\n    SHARED[0] += 1\n    assert SHARED[0] == 1",
        "CODE = double.__code__\ndef test_it():\n    double(3)\n    assert double.__code__ == CODE",
        "PID = os.getpid()\ndef test_it():\n    double(3)\n    assert os.getpid() - PID < 2",
        "def test_it():\n    if double(3) != 6:\n        pytest.skip()",
        "def test_it(subtests):\n    for n in (0, 1):\n        with subtests.test(n=n):\n"
        "            double(3)\n            assert n",
    ],
    ids=["file", "folder", "state", "offset", "memory", "code", "pid", "skip", "failing subtest"],
)
async def test_what_checks_no_behaviour_kills_nothing(mutate, code):
    mutation = await mutate(code)
    assert (mutation.killed, mutation.total) == (0, 3)


async def test_files_of_one_trial_do_not_spoil_the_next(mutate):
    assert (await mutate(CHECK + "    open('mark', 'x').close()")).killed == 3


async def test_a_cache_hides_nothing(mutate):
    source = "import functools\n@functools.cache\n" + DOUBLE
    assert (await mutate("def test_fills():\n    double(3)\n" + CHECK, source)).score == 1


async def test_a_generator_made_on_import_sees_the_mutant(mutate):
    source = "def ones():\n    yield 1\n"
    code = "ONES = ones()\ndef test_it():\n    assert next(ONES) == 1"
    assert (await mutate(code, source)).score == 1


async def test_a_conftest_sees_the_mutant(mutate):
    conftest = "import pytest, subject\nSIX = subject.double(3)\n"
    conftest += "@pytest.fixture\ndef six():\n    return SIX\n"
    code = "def test_it(six):\n    assert six == 6"
    assert (await mutate(code, files={"conftest.py": conftest})).score == 1


async def test_a_runaway_is_stopped_although_the_test_catches_everything(mutate):
    source = "def drain(n):\n    while n:\n        n -= 1\n"
    code = """
        def test_it():
            try:
                drain(3)
            except BaseException:
                pass
    """
    mutation = await mutate(code, source)
    assert (mutation.killed, mutation.timed_out, mutation.total) == (2, 2, 3)


async def test_a_runaway_that_takes_no_steps_meets_the_backstop(mutate):
    code = "def test_it():\n    while get() != 1:\n        SPIN = sum(range(1 << 50))"
    mutation = await mutate(code, "def get():\n    return 1\n", cpu_seconds=0.25)
    assert (mutation.killed, mutation.timed_out) == (1, 1)
