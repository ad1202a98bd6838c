from math import log
from random import Random

import pytest

from assay_analyzers.efficiency.growth import grows_within, growth_of
from assay_analyzers.efficiency.resources import SPACE, TIME
from assay_proto.v1 import task_pb2 as pb

SIZES = (1000, 2000, 4000, 8000, 16000)
CURVES = {
    pb.BOUND_CONSTANT: lambda n: 1,
    pb.BOUND_LOGN: log,
    pb.BOUND_SQRTN: lambda n: n**0.5,
    pb.BOUND_LINEAR: lambda n: n,
    pb.BOUND_NLOGN: lambda n: n * log(n),
    pb.BOUND_QUADRATIC: lambda n: n**2,
    pb.BOUND_N2LOGN: lambda n: n**2 * log(n),
    pb.BOUND_CUBIC: lambda n: n**3,
}


def seconds(bound):
    return {n: 0.001 * CURVES[bound](n) / CURVES[bound](SIZES[0]) for n in SIZES}


def milliseconds(*amounts):
    return {size: amount / 1000 for size, amount in zip(SIZES, amounts, strict=False)}


@pytest.mark.parametrize("bound", CURVES)
def test_a_clean_curve_gives_its_own_bound(bound):
    assert growth_of(seconds(bound), TIME) == bound


def test_a_fixed_cost_does_not_flatten_a_quick_curve():
    amounts = {n: 0.00035 + n * 7e-8 for n in (125, 250, 500, *SIZES)}
    assert growth_of(amounts, TIME) == pb.BOUND_LINEAR


def test_doubling_with_each_item_is_exponential():
    amounts = {n: 2**n / 1e7 for n in (14, 16, 18, 20)}
    assert growth_of(amounts, TIME) == pb.BOUND_EXPONENTIAL
    assert grows_within(amounts, TIME, pb.BOUND_CUBIC) is False
    assert grows_within(amounts, TIME, pb.BOUND_EXPONENTIAL) is True


@pytest.mark.parametrize("bound", CURVES)
def test_noise_never_fails_an_honest_solution(bound):
    random = Random(0)
    for _ in range(200):
        noisy = {n: amount * random.uniform(1, 2.4) for n, amount in seconds(bound).items()}
        assert grows_within(noisy, TIME, bound) is not False


@pytest.mark.parametrize(
    ("grows", "asked", "verdict"),
    [
        (pb.BOUND_LINEAR, pb.BOUND_LINEAR, True),
        (pb.BOUND_LINEAR, pb.BOUND_QUADRATIC, True),
        (pb.BOUND_NLOGN, pb.BOUND_LINEAR, True),
        (pb.BOUND_LINEAR, pb.BOUND_LOGN, False),
        (pb.BOUND_QUADRATIC, pb.BOUND_NLOGN, False),
        (pb.BOUND_CUBIC, pb.BOUND_N2LOGN, False),
    ],
)
def test_a_whole_power_too_many_fails_and_a_logarithm_does_not(grows, asked, verdict):
    assert grows_within(seconds(grows), TIME, asked) is verdict


def test_one_jump_is_not_growth():
    assert grows_within(milliseconds(1, 2, 4, 80, 160), TIME, pb.BOUND_LINEAR) is None


@pytest.mark.parametrize("amounts", [(), (5,), (5, 500)])
def test_fewer_than_three_sizes_settle_nothing(amounts):
    assert grows_within(milliseconds(*amounts), TIME, pb.BOUND_LINEAR) is None


def test_the_floor_does_not_make_a_steep_curve_look_flat():
    assert grows_within(milliseconds(0.05, 0.21, 0.84), TIME, pb.BOUND_LINEAR) is not True


def test_no_memory_is_constant_only_at_a_size_where_more_would_show():
    small, large = {100: 0, 200: 0, 400: 4096}, {50_000: 0, 100_000: 0, 200_000: 4096}
    assert growth_of(small, SPACE) == pb.BOUND_UNKNOWN
    assert grows_within(small, SPACE, pb.BOUND_CONSTANT) is None
    assert grows_within(small, SPACE, pb.BOUND_LINEAR) is True
    assert growth_of(large, SPACE) == pb.BOUND_CONSTANT
    assert grows_within(large, SPACE, pb.BOUND_CONSTANT) is True
