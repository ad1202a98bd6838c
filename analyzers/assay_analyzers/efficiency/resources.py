"""The two things that are measured, and how finely."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Resource:
    name: str
    """Its field in `Efficiency` and in `Requirements`."""
    floor: float
    """Smaller amounts are not told apart from this one."""
    least_per_step: float
    """No program does a step, or keeps an item, for less."""
    tie: float
    jitter: float
    """Two amounts are level within that factor and this much more."""

    def seen(self, amount: float) -> float:
        return max(amount, self.floor)

    def most_level_with(self, amount: float) -> float:
        return self.tie * amount + self.jitter


TIME = Resource("time", floor=0.0002, least_per_step=0.25e-9, tie=1.2, jitter=0.0001)
SPACE = Resource("space", floor=64 << 10, least_per_step=1, tie=1.1, jitter=0)
