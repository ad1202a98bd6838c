"""What a language's real formatter and linters say of the quality of a file."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Self

from assay_proto.v1.result_pb2 import Finding

_MOST_SPARES = 256


@dataclass
class Review:
    layout: list[Finding] = field(default_factory=list)
    """Unsound indentation and spacing."""
    style: list[Finding] = field(default_factory=list)
    """Other departures from the language's style guide."""
    smells: list[Finding] = field(default_factory=list)
    security: list[Finding] = field(default_factory=list)

    @classmethod
    def given_up(cls, why: Finding) -> Self:
        """Code that the tools cannot read must not pass for clean, nor is it a vulnerability."""
        return cls(layout=[why], style=[why], smells=[why])

    def only(self, applies: Callable[[Finding], bool]) -> Self:
        return type(self)(**{part: [*filter(applies, found)] for part, found in vars(self).items()})


class SpareFindings:
    """A review's pass yields the findings of `lint` too. They wait here for the call to come."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, list[Finding]] = {}

    def keep(self, key: Hashable, findings: list[Finding]) -> None:
        self._kept[key] = findings
        if len(self._kept) > _MOST_SPARES:
            del self._kept[next(iter(self._kept))]

    def take(self, key: Hashable) -> list[Finding] | None:
        return self._kept.pop(key, None)
