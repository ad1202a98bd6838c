"""Which tests may kill. The rules are the same in every language, so Python stands for all."""

from itertools import count
from textwrap import dedent
from unittest.mock import Mock

import pytest

from assay_analyzers.mutation import trials
from assay_languages import mutants
from assay_languages.python.trials import _Trials
from assay_languages.sandbox import process
from assay_proto.v1.analyzer_pb2 import MEASURE_MUTATION
from support.tasks import make_task

SOURCE = "def one():\n    return 1\ndef two():\n    return 2\n"


@pytest.fixture
def mutate(judge):
    async def mutate(code, source=SOURCE, **limits):
        code = "from subject import *\nSEEN = []\n" + dedent(code)
        task = make_task("python", {"subject.py": source})
        return await judge(task, code, [MEASURE_MUTATION], **limits)

    return mutate


def survivors(result):
    return [(each.diff, each.covered) for each in result.mutation.survivors]


async def test_a_failing_test_earns_no_kills_and_spoils_none(mutate):
    result = await mutate("""
        def test_wrong(): assert two() == 0
        def test_right(): assert one() == 1
    """)
    assert survivors(result) == [("return 2 → return 3", False)]
    assert result.mutation.score == 0.5


async def test_a_test_that_needs_a_failing_one_is_dropped(mutate):
    result = await mutate("""
        def test_fails(): SEEN.append(1); assert False
        def test_needs_it(): two(); assert SEEN
        def test_right(): assert one() == 1
    """)
    assert survivors(result) == [("return 2 → return 3", True)]


async def test_tests_before_many_dropped_ones_still_count(mutate):
    needy = "".join(f"def test_{n}(): two(); assert SEEN\n" for n in range(12))
    result = await mutate(
        "def test_right(): assert one() == 1\n"
        "def test_fails(): SEEN.append(1); assert False\n" + needy
    )
    assert survivors(result) == [("return 2 → return 3", True)]


async def test_a_test_that_needs_a_passing_one_kills_only_what_it_checks(mutate):
    result = await mutate("""
        def test_first(): SEEN.append(1)
        def test_checks(): assert SEEN and one() == 1
        def test_only_calls(): assert two() and SEEN
    """)
    assert survivors(result) == [("return 2 → return 3", True)]


async def test_a_source_without_mutants_has_no_score(mutate):
    result = await mutate("def test_it(): nothing()", "def nothing():\n    pass\n")
    assert result.HasField("mutation")
    assert not result.mutation.HasField("score")


async def test_an_answer_that_does_not_compile_is_not_measured(mutate):
    assert not (await mutate("def test_it(:")).HasField("mutation")


async def test_past_the_bound_on_steps_untried_mutants_survive(mutate, monkeypatch):
    monkeypatch.setattr(trials, "_MAX_STEPS", 2)
    result = await mutate("def test_it(): assert one() + two() == 3")
    assert (result.mutation.killed, result.mutation.total) == (1, 2)


async def test_past_the_bound_on_test_runs_tests_are_sampled(mutate, monkeypatch):
    code = "def test_checks(): assert one() == 1\ndef test_a(): one()\ndef test_b(): one()"
    assert (await mutate(code)).mutation.killed == 1
    monkeypatch.setattr(trials, "_MAX_TEST_RUNS", 1)
    assert (await mutate(code)).mutation.killed == 0


async def test_mutants_past_the_wall_budget_survive_untried(mutate, monkeypatch):
    monkeypatch.setattr(trials, "_MAX_WALL_SECONDS", 1.5)
    monkeypatch.setattr(mutants, "time", Mock(monotonic=count(step=2).__next__))
    result = await mutate("def test_it(): assert (one(), two()) == (1, 2)")
    assert (result.mutation.killed, survivors(result)) == (1, [("return 2 → return 3", True)])
    assert result.mutation.undecided == 1


@pytest.fixture
def mutants_tried(monkeypatch):
    tried, real = [], _Trials._try

    async def try_and_note(self, trial, late):
        if trial.mutant is not None:
            tried.append(trial.mutant)
        return await real(self, trial, late)

    monkeypatch.setattr(_Trials, "_try", try_and_note)
    return tried


async def test_a_trial_that_stalls_twice_is_no_kill(mutate, monkeypatch, mutants_tried):
    stop_at = process._stop_at
    monkeypatch.setattr(process, "_stop_at", lambda _, limits: stop_at("stalled", limits))
    code = "import time\ndef test_it(): time.sleep(60 * (one() - 1))"
    mutation = (await mutate(code, cpu_seconds=1, wall_seconds=1)).mutation
    assert (mutation.killed, mutation.undecided, len(mutants_tried)) == (0, 1, 2)


async def test_a_sigkill_is_a_kill_only_if_it_comes_again(mutate, mutants_tried):
    result = await mutate("import os\ndef test_it(): one() == 1 or os.kill(os.getpid(), 9)")
    assert (result.mutation.killed, len(mutants_tried)) == (1, 2)


@pytest.mark.parametrize(
    "code",
    [
        """
        import pytest
        @pytest.fixture(scope="module")
        def made(): return one()
        def test_first(made): assert two() == 0
        def test_second(made): assert made == 1
        """,
        """
        import unittest
        class Made(unittest.TestCase):
            @classmethod
            def setUpClass(cls): cls.made = one()
            def test_first(self): assert two() == 0
            def test_second(self): assert self.made == 1
        """,
    ],
)
async def test_set_up_that_tests_share_is_credited_to_all_of_them(mutate, code):
    result = await mutate(code)
    assert survivors(result) == [("return 2 → return 3", False)]
    assert result.passing_coverage.functions.covered == 1
