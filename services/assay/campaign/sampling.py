"""Systematic samples of tasks, with equal shares of each difficulty."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assay_languages.cache import digest
from assay_proto.v1.task_pb2 import Task

_SHARES_SHOWN = 10


class Sample(NamedTuple):
    tasks: list[Task]
    """In input order."""
    description: str


def draw(tasks: Sequence[Task], size: int, seed: int) -> Sample:
    """Tasks without a difficulty are a group like any other."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for place, task in enumerate(tasks):
        groups[task.difficulty.strip().casefold()].append(place)
    shares = _shares({name: len(places) for name, places in groups.items()}, size, seed)
    chosen = []
    for name, places in groups.items():
        # Where languages alternate, an even step could otherwise meet only one of them.
        places.sort(key=lambda place: tasks[place].language)
        start = _chance(seed, "start", name) % len(places)
        chosen += [places[(start + n * len(places)) // shares[name]] for n in range(shares[name])]
    return Sample([tasks[place] for place in sorted(chosen)], _description(shares, len(tasks)))


def _shares(counts: Mapping[str, int], size: int, seed: int) -> dict[str, int]:
    """Groups take one task each in turn, for as long as they have any."""
    shares = dict.fromkeys(counts, 0)
    takers = sorted(counts, key=lambda name: _chance(seed, "turn", name))
    while size and takers:
        takers = takers[:size]
        for name in takers:
            shares[name] += 1
        size -= len(takers)
        takers = [name for name in takers if shares[name] < counts[name]]
    return shares


def _chance(seed: int, purpose: str, name: str) -> int:
    """A digest, since `random` does not promise the same draws in every Python."""
    return int(digest(str(seed), purpose, name), 16)


def _description(shares: Mapping[str, int], total: int) -> str:
    drawn = f"{sum(shares.values()):,} of {total:,} tasks"
    if list(shares) == [""]:
        return f"{drawn}, which have no difficulty"
    parts = [f"{count:,} {name[:40] or 'with no difficulty'}" for name, count in shares.items()]
    listed = ", ".join(parts[:_SHARES_SHOWN]) + (", ..." if parts[_SHARES_SHOWN:] else "")
    is_even = max(shares.values()) - min(shares.values()) <= 1
    return f"{drawn}: {listed}{'' if is_even else '; there are too few for equal shares'}"
