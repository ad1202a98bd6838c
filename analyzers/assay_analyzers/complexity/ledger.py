"""The account of time and space: each cost, multiplied by the loops that run around it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import LOG, ONE, Growth, greatest
from assay_analyzers.complexity.values import Value


class Cost(NamedTuple):
    growth: Growth = ONE
    reason: str = ""


def costliest(*costs: Cost) -> Cost:
    return max(costs, key=lambda cost: cost.growth.order, default=Cost())


@dataclass(slots=True)
class Repeat:
    """A running loop, or the calls of a recursion."""

    count: Growth
    reason: str
    stride: str = ""
    """The variable by which it advances."""
    counters: frozenset[str] = frozenset()
    """The variables that it tests and steps."""
    drains: str = ""
    """The work list that it empties."""
    visits: bool = False
    """Each round is at another vertex of a graph."""
    partitions: bool = False
    """The calls of each of log n levels share the input between them."""
    serial: int = 0


@dataclass(slots=True)
class Account:
    """The costs of one call."""

    base: int
    """How many loops were running when it began."""
    time: Cost = field(default_factory=Cost)
    scratch: Cost = field(default_factory=Cost)
    made: list[tuple[Value, str]] = field(default_factory=list)
    """Containers are measured last, since they grow."""

    def space(self, result: Value | None) -> Cost:
        answer = (result, result.element) if result else ()
        held = (Cost(value.footprint(), why) for value, why in self.made if value not in answer)
        return costliest(self.scratch, *held)


class Ledger:
    def __init__(self) -> None:
        self.repeats: list[Repeat] = []
        self.depth = 0
        """How many there are."""
        self._accounts: list[Account] = []
        self._serials = count()

    @contextmanager
    def account(self) -> Iterator[Account]:
        self._accounts.append(Account(self.depth))
        yield self._accounts[-1]
        self._accounts.pop()

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        accounts, self._accounts = self._accounts, []
        yield
        self._accounts = accounts

    @contextmanager
    def repeating(self, repeat: Repeat) -> Iterator[None]:
        self.spend(repeat.count, repeat.reason)
        repeat.serial = next(self._serials)
        self.repeats.append(repeat)
        self.depth += 1
        yield
        self.depth -= 1
        self.repeats.pop()

    def loops_since(self, depth: int) -> frozenset[int]:
        return frozenset([repeat.serial for repeat in self.repeats[depth:]])

    def driver(self, depth: int) -> Repeat | None:
        """The loop that gives new values to a variable which is set at this depth."""
        for loop in reversed(self.repeats[:depth]):
            if loop.count.grows:
                return loop
        return None

    def rounds_since(self, depth: int, each: Growth = ONE) -> Growth:
        """The total of `each` over the loops that began at this depth or later."""
        return self._total(depth, each)[0]

    def _total(self, depth: int, each: Growth) -> tuple[Growth, list[str]]:
        total, absorbed, reasons = each, each.spread, []
        for repeat in reversed(self.repeats[depth:]):
            if repeat.count.grows and repeat.serial not in absorbed:
                if repeat.partitions and total.power >= 1:
                    total = total.times(LOG if total.power == 1 else ONE)
                else:
                    total = total.times(repeat.count)
                reasons.append(repeat.reason)
            absorbed |= repeat.count.spread
        return total.over(absorbed and absorbed - self.loops_since(depth)), reasons[::-1]

    def spend(self, time: Growth, reason: str) -> None:
        if not time.grows:
            return
        for account in self._accounts:
            total, reasons = self._total(account.base, time)
            if total.order > account.time.growth.order:
                account.time = Cost(total, " x ".join([*reasons, reason]))

    def occupy(self, space: Growth, reason: str) -> None:
        for account in self._accounts:
            if space.order > account.scratch.growth.order:
                account.scratch = Cost(space, reason)

    def make(self, value: Value, reason: str) -> Value:
        value.born = self.depth
        self.hold(value, reason)
        return value

    def hold(self, value: Value, reason: str) -> None:
        for account in self._accounts:
            account.made.append((value, reason))

    def release(self, value: Value) -> None:
        """Takes back the container that was made last."""
        for account in self._accounts:
            if account.made and account.made[-1][0] is value:
                account.made.pop()

    def grow(self, container: Value, by: Growth = ONE) -> None:
        """Adds to a container in every round of the loops that it outlives."""
        if container.origin:
            container = container.origin
            container.ragged = container.ragged or not container.size.grows
        container.size = greatest(container.size, self.rounds_since(container.born, by))
        container.fields = None


def loop_reason(name: str, loop: Form, kind: str = "loop") -> str:
    return f"{kind} over {name}, line {loop.line}" if name else f"{kind}, line {loop.line}"
