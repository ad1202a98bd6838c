import numpy as np
import pytest
from scipy import stats

from assay.comparison import significance as s


def run(method, first, second):
    return s.run_tests(method, {0: (np.array(first, float), np.array(second, float))})[0]


@pytest.mark.parametrize(
    ("method", "oracle"),
    [
        (s.welch, lambda a, b: stats.ttest_ind(a, b, equal_var=False)),
        (s.paired_t, stats.ttest_rel),
        (s.mann_whitney, stats.mannwhitneyu),
        (s.wilcoxon, stats.wilcoxon),
    ],
)
def test_pairs_tested_together_get_what_each_would_alone(method, oracle):
    random = np.random.default_rng(1)
    pairs = dict(enumerate(random.normal(size=(2, tasks)) for tasks in (12, 60, 12, 30, 60)))
    tests = s.run_tests(method, pairs)
    for key, (first, second) in pairs.items():
        statistic, *_ = tests[key].statistics.values()
        assert (statistic, tests[key].p) == pytest.approx(tuple(oracle(first, second)))


def test_wilcoxon_is_exact_with_ties():
    gaps = [1, 1, -1, 2, 0, 2, 3]
    assert run(s.wilcoxon, gaps, [0] * 7).p == pytest.approx(stats.wilcoxon(gaps).pvalue)
    # The normal approximation would call these four wins significant.
    assert run(s.wilcoxon, [1] * 4 + [0] * 26, [0] * 30).p == 2 / 2**4


def test_mann_whitney_claims_no_more_than_any_ordering_could():
    assert run(s.mann_whitney, [2, 2, 2], [1, 1, 1]).p == 0.1


def test_yes_and_no_get_exact_tests():
    first, second = [1] * 8 + [0] * 2, [0] * 7 + [1, 1, 0]
    assert run(s.mcnemar, first, second).p == pytest.approx(stats.binomtest(7, 8).pvalue)
    assert run(s.fisher, first, second).p == stats.fisher_exact([[8, 2], [2, 8]]).pvalue


@pytest.mark.parametrize(
    ("method", "effect"),
    [
        (s.welch, {"cohens_d": 2 / 2.5**0.5}),
        (s.paired_t, {"cohens_dz": 2}),
        (s.mann_whitney, {"rank_biserial": 6 / 9}),
        (s.wilcoxon, {"rank_biserial": 1}),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-200, 1e99])
def test_effect_sizes_in_any_unit(method, effect, unit):
    test = run(method, np.array([2, 4, 6]) * unit, np.array([1, 2, 3]) * unit)
    assert (test.effect, test.direction) == (pytest.approx(effect), 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize(
    "method", [s.welch, s.paired_t, s.mann_whitney, s.wilcoxon, s.fisher, s.mcnemar]
)
def test_equal_values_show_nothing(method, value):
    test = run(method, [value] * 60, [value] * 60)
    assert (test.p, test.direction) == (1, 0)


def test_a_gap_that_never_varies_gets_an_exact_test_and_no_infinite_t():
    paired = run(s.paired_t, [0.3, 0.2, 0.8], [0.2, 0.1, 0.7])
    unpaired = run(s.welch, [0.1] * 3, [0.7] * 3)
    assert (paired.p, paired.statistics, paired.direction) == (pytest.approx(0.25), {}, 1)
    assert (unpaired.p, unpaired.statistics, unpaired.direction) == (0.1, {}, -1)


def test_holm():
    corrected = s.holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.6})
    assert corrected == pytest.approx({"a": 0.09, "b": 0.04, "c": 0.09, "d": 0.6})
