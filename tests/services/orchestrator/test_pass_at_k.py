from itertools import combinations
from statistics import fmean

import pytest

from assay.orchestrator.pass_at_k import Attempts, defined_ks


def attempts(*tasks):
    found = Attempts()
    for task, samples in enumerate(tasks):
        for passed in samples:
            found.add(str(task), bool(passed))
    return found


@pytest.mark.parametrize("k", range(1, 7))
def test_it_is_the_share_of_draws_with_a_pass(k):
    tasks = [1, 0, 0, 1, 0, 0, 0], [0] * 6, [1] + [0] * 9
    drawn = fmean(fmean(map(any, combinations(samples, k))) for samples in tasks)
    assert attempts(*tasks).pass_at(k) == pytest.approx(drawn)


def test_it_is_undefined_if_any_task_has_too_few_samples():
    uneven = attempts([0, 0, 0], [1] * 20)
    assert (uneven.pass_at(3), uneven.pass_at(4), attempts().pass_at(1)) == (0.5, None, None)
    assert (defined_ks([uneven]), defined_ks([uneven, attempts([0] * 10)])) == ((1,), (1, 10))
