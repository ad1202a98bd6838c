"""The problems of the suite `efficiency`. Their solutions are in each language's `suites/`."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from assay_proto.v1.task_pb2 import (
    BOUND_CONSTANT,
    BOUND_LINEAR,
    BOUND_NLOGN,
    BOUND_QUADRATIC,
    Requirements,
)


@dataclass(frozen=True)
class Problem:
    statement: str
    requirements: Requirements
    difficulty: str
    generate: Callable[[Random, int], list[object]]
    edge_case: list[object]
    sizes: list[int]
    """A slow solution stops early, so one range serves every language. To show that space is
    constant, it must reach a size at which a byte for each item would be seen."""


def _doubling(smallest: int, largest: int) -> list[int]:
    return [smallest << step for step in range((largest // smallest).bit_length())]


def _numbers(random: Random, count: int, low: int, high: int) -> list[int]:
    # Of Random's methods, only `random` is promised to give the same in every version of Python.
    return [low + int(random.random() * (high - low + 1)) for _ in range(count)]


def _pairs(random: Random, size: int) -> list[object]:
    return [_numbers(random, size, -size, size), *_numbers(random, 1, -size // 4, size // 4)]


def _close_pairs(random: Random, size: int) -> list[object]:
    return [sorted(_numbers(random, size, 0, 4 * size)), *_numbers(random, 1, size, size * 9 // 8)]


def _ranges(random: Random, size: int) -> list[object]:
    ends = [sorted(_numbers(random, 2, 0, size - 1)) for _ in range(size)]
    return [_numbers(random, size, -1000, 1000), *map(list, zip(*ends, strict=True))]


def _limit(random: Random, size: int) -> list[object]:
    return [*_numbers(random, 1, size, size + 3)]


def _amounts(random: Random, size: int) -> list[object]:
    return [_numbers(random, size, 0, 1000)]


def _falling_prices(random: Random, size: int) -> list[object]:
    # In a long fall most days never see a higher price, which is the worst case for a scan.
    noise = _numbers(random, size, 0, 5)
    return [[2 * (size - day) + jitter for day, jitter in enumerate(noise)]]


def _rising_values(random: Random, size: int) -> list[object]:
    noise = _numbers(random, size, -8, 8)
    return [[place + jitter for place, jitter in enumerate(noise)]]


def _two_texts(random: Random, size: int) -> list[object]:
    return ["".join(map(chr, _numbers(random, size, ord("a"), ord("d")))) for _ in range(2)]


def _votes(random: Random, size: int) -> list[object]:
    votes = _numbers(random, 1, 0, 4 * size) * (size // 2 + 1)
    votes += _numbers(random, size - len(votes), 0, 4 * size)
    return [sorted(votes, key=lambda _: random.random())]


PROBLEMS = {
    "pairs-with-sum": Problem(
        "Given n integers `values` and an integer `target`, return the number of pairs of "
        "positions i < j for which values[i] + values[j] equals `target`. For [1, 3, 2, 2, 3] "
        "and 4, that is 3.",
        Requirements(time=BOUND_LINEAR),
        "easy",
        _pairs,
        edge_case=[[0, 0, 0, 0], 0],
        sizes=_doubling(128, 16384),
    ),
    "close-pairs": Problem(
        "Given n integers `values` in ascending order, which may repeat, and a `gap` of 0 or "
        "more, return the number of pairs of positions i < j for which values[j] - values[i] is "
        "at most `gap`. For [1, 2, 4, 8] and 3, that is 3.",
        Requirements(time=BOUND_LINEAR, space=BOUND_CONSTANT),
        "medium",
        _close_pairs,
        edge_case=[[5, 5, 5], 0],
        sizes=_doubling(128, 131072),
    ),
    "heaviest-range": Problem(
        "You are given n integers `values`, and n ranges of positions: range k runs from "
        "starts[k] to ends[k], both included and counted from 0. There is at least one range, "
        "and none is empty. Return the largest sum of the values in one range. For the values "
        "[2, -5, 4], starts [0, 0, 1] and ends [0, 2, 2], that is 2.",
        Requirements(time=BOUND_LINEAR),
        "easy",
        _ranges,
        edge_case=[[-7], [0], [0]],
        sizes=_doubling(128, 16384),
    ),
    "count-primes": Problem(
        "Given an integer n of 0 or more, return the number of primes that are at most n. "
        "For 11, that is 5.",
        Requirements(time=BOUND_NLOGN),
        "easy",
        _limit,
        edge_case=[0],
        sizes=_doubling(512, 65536),
    ),
    "days-until-higher": Problem(
        "Given the `prices` on n days in a row, return for each day the number of days until "
        "the next strictly higher price, or 0 if none follows. For [5, 3, 3, 6, 1], that is "
        "[3, 2, 1, 0, 0].",
        Requirements(time=BOUND_LINEAR),
        "medium",
        _falling_prices,
        edge_case=[[4, 4, 4, 4, 4, 4, 4, 9]],
        sizes=_doubling(128, 16384),
    ),
    "longest-rise": Problem(
        "Given n integers `values`, return the length of their longest strictly increasing "
        "subsequence, whose items need not be neighbours. For [3, 1, 4, 4, 2, 5], that is 3; "
        "for no values it is 0.",
        Requirements(time=BOUND_NLOGN),
        "hard",
        _rising_values,
        edge_case=[[]],
        sizes=_doubling(128, 16384),
    ),
    "best-spaced-sum": Problem(
        "Given n `amounts` of 0 or more, choose some so that no two are neighbours, and return "
        "the largest sum that they can have. For [4, 1, 2, 7, 5], that is 11; for no amounts it "
        "is 0.",
        Requirements(space=BOUND_CONSTANT),
        "easy",
        _amounts,
        edge_case=[[]],
        sizes=_doubling(4096, 131072),
    ),
    "trapped-water": Problem(
        "A row of n columns, each 1 wide, has the given `heights` of 0 or more. Return how many "
        "units of water stay between the columns after rain. For [3, 0, 2, 0, 4, 1], that is 7; "
        "for no columns it is 0.",
        Requirements(time=BOUND_LINEAR, space=BOUND_CONSTANT),
        "hard",
        _amounts,
        edge_case=[[]],
        sizes=_doubling(4096, 131072),
    ),
    "majority-vote": Problem(
        "Among n integers `votes`, one value occurs more than n / 2 times. Return it. "
        "For [7, 2, 7, 3, 7], that is 7.",
        Requirements(space=BOUND_CONSTANT),
        "medium",
        _votes,
        edge_case=[[1, 1, 2, 2, 2]],
        sizes=_doubling(4096, 131072),
    ),
    "common-subsequence": Problem(
        "Given the texts `first` and `second`, each of at most n lower-case ASCII letters, "
        "return the length of their longest common subsequence, whose letters need not be "
        'neighbours. For "abcde" and "badce", that is 3.',
        Requirements(time=BOUND_QUADRATIC, space=BOUND_LINEAR),
        "medium",
        _two_texts,
        edge_case=["abc", ""],
        sizes=_doubling(32, 2048),
    ),
}
