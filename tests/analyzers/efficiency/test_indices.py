import pytest

from assay_analyzers.efficiency.indices import consumption_of
from assay_analyzers.efficiency.resources import SPACE, TIME


@pytest.mark.parametrize(("used", "index"), [(0.5, 100), (1, 100), (3, 75), (5, 50), (20, 0)])
@pytest.mark.parametrize("references", [([1], [9]), ([9], [4], [1])])
def test_the_index_runs_from_the_best_reference_to_the_worst(used, references, index):
    assert consumption_of([used], references, TIME).index == index


def test_fifty_times_slower_shows_in_the_ratio_and_the_logarithmic_index():
    found = consumption_of([0.5], ([0.01], [10]), TIME)
    assert (round(found.index), round(found.log_index), found.ratio) == (95, 43, 50)


@pytest.mark.parametrize(("used", "index"), [(1.15, 100), (1.75, 0)])
def test_an_amount_within_noise_of_a_reference_is_level_with_it(used, index):
    assert consumption_of([used], ([1], [2]), TIME).index == index


def test_the_least_turn_counts_and_the_spread_is_taken_turn_by_turn():
    found = consumption_of([4, 3, 40], ([1, 2, 1], [50, 50, 50]), TIME)
    assert (found.ratio_low, found.ratio, found.ratio_high, found.used) == (1.5, 3, 40, 3)


def test_two_disturbed_turns_of_the_slow_reference_earn_its_copy_nothing():
    assert consumption_of([40, 41, 40], ([1, 1, 1], [62, 39, 60]), TIME).index == 0


@pytest.mark.parametrize(
    ("references", "resource"),
    [(([1], [1]), TIME), (([1], [1.3]), TIME), (([1],), TIME), (([0], [4096]), SPACE)],
)
def test_references_that_are_alike_give_a_ratio_and_no_index(references, resource):
    found = consumption_of([1], references, resource)
    assert (found.HasField("index"), found.ratio) == (False, 1)


def test_tenths_of_a_millisecond_make_no_scale():
    assert not consumption_of([0.0002], ([0.0002], [0.0004]), TIME).HasField("index")


def test_a_solution_that_did_not_get_through_has_an_index_of_0_and_no_ratio():
    found = consumption_of([], ([1], [9]), TIME)
    assert (found.HasField("index"), found.index, found.HasField("ratio")) == (True, 0, False)
