"""How the names of models are marked and shown."""

from collections.abc import Sequence

GREEDY_SUFFIX = "@t0"
"""It marks a model that was asked at temperature 0."""

_LONGEST = 200
_LISTED = 5


def shown_name(name: str) -> str:
    return name[:_LONGEST] or "(unnamed)"


def some_of(names: Sequence[str]) -> str:
    listed = ", ".join(map(shown_name, names[:_LISTED]))
    return f"{listed} and {len(names) - _LISTED:,} more" if names[_LISTED:] else listed
