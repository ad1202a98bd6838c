"""Lines up two sequences."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_WINDOW = 24


def unique_pairs(
    left: Iterable[T], right: Iterable[T], key: Callable[[T], Hashable]
) -> list[tuple[T, T]]:
    """The items whose key occurs just once on each side."""

    def singles(items: Iterable[T]) -> dict[Hashable, T | None]:
        found: dict[Hashable, T | None] = {}
        for item in items:
            name = key(item)
            found[name] = None if name in found else item
        return found

    others = singles(right)
    return [
        (item, other)
        for name, item in singles(left).items()
        if item is not None and (other := others.get(name)) is not None
    ]


def longest_rising(values: Sequence[int]) -> list[int]:
    """The positions of a longest increasing subsequence."""
    tails: list[int] = []
    before: list[int] = []
    for position, value in enumerate(values):
        length = bisect_left(tails, value, key=values.__getitem__)
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [position]
    chain = tails[-1:]
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return chain[::-1]


def align(
    left: Sequence[T], right: Sequence[T], gain: Callable[[T, T], float]
) -> Iterator[tuple[T, T]]:
    """The pairs, in order on both sides, that gain most.

    Long sequences go window by window, keeping the first half of each, so the work is linear.
    """
    i = j = 0
    while len(left) - i > _WINDOW and len(right) - j > _WINDOW:
        pairs = _best(left[i : i + _WINDOW], right[j : j + _WINDOW], gain)
        pairs = pairs[: _WINDOW // 2]
        yield from ((left[i + a], right[j + b]) for a, b in pairs)
        last_left, last_right = pairs[-1] if pairs else (_WINDOW - 1, _WINDOW - 1)
        i += max(last_left + 1, _WINDOW // 2)
        j += max(last_right + 1, _WINDOW // 2)
    yield from ((left[i + a], right[j + b]) for a, b in _best(left[i:], right[j:], gain))


def _best(
    left: Sequence[T], right: Sequence[T], gain: Callable[[T, T], float]
) -> list[tuple[int, int]]:
    # totals[i][j] is the most that left[i:] and right[j:] can gain.
    totals = [[0.0] * (len(right) + 1) for _ in range(len(left) + 1)]
    gains = [[gain(item, other) for other in right] for item in left]
    for i in reversed(range(len(left))):
        row, below = totals[i], totals[i + 1]
        for j in reversed(range(len(right))):
            row[j] = max(below[j + 1] + gains[i][j], below[j], row[j + 1])
    pairs = []
    i = j = 0
    while i < len(left) and j < len(right):
        if gains[i][j] and totals[i][j] == totals[i + 1][j + 1] + gains[i][j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif totals[i][j] == totals[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs
