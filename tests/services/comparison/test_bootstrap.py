import numpy as np
import pytest
from scipy import stats

from assay.comparison.bootstrap import mean_interval


def test_one_task_has_no_interval():
    assert mean_interval([]) is mean_interval([5]) is None


def test_equal_figures_have_no_spread():
    assert mean_interval([0.1] * 7) == (0.1, 0.1)


def test_the_order_of_tasks_changes_nothing():
    assert mean_interval([1, 9, 4, 4, 7, 2]) == mean_interval([9, 7, 4, 4, 2, 1])


@pytest.mark.parametrize("tasks", [30, 1000])
def test_normal_figures_give_about_students_interval(tasks):
    figures = stats.norm(50, 10).ppf((np.arange(tasks) + 0.5) / tasks)
    low, high = stats.ttest_1samp(figures, 0).confidence_interval()
    assert mean_interval(figures) == pytest.approx((low, high), abs=(high - low) / 20)


def test_with_ten_tasks_it_covers_the_truth_about_as_often_as_it_claims():
    intervals = map(mean_interval, np.random.default_rng(1).normal(size=(1000, 10)))
    assert 930 <= sum(low <= 0 <= high for low, high in intervals) <= 970
