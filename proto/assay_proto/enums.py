"""The names by which people and files know the values of an enum: `passed` for STATUS_PASSED."""

from collections.abc import Hashable, Mapping
from functools import cache
from typing import Protocol, TypeVar

_Value = TypeVar("_Value", bound=int)


class Enum(Hashable, Protocol[_Value]):
    def items(self) -> list[tuple[str, _Value]]: ...


def name_of(enum: Enum[_Value], value: int) -> str:
    """A value that only a later version knows reads as the unspecified one."""
    return _names(enum).get(value, "unspecified")


def values_by_name(enum: Enum[_Value]) -> dict[str, _Value]:
    """In their order, without the unspecified one."""
    return {name_of(enum, value): value for _, value in enum.items() if value}


@cache
def _names(enum: Enum[_Value]) -> Mapping[int, str]:
    prefix = enum.items()[0][0].removesuffix("UNSPECIFIED")
    return {value: name.removeprefix(prefix).lower() for name, value in enum.items()}
