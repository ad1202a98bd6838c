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
    """Two amounts within this factor are level."""

    def seen(self, amount: float) -> float:
        return max(amount, self.floor)


TIME = Resource("time", floor=0.0002, least_per_step=0.25e-9, tie=1.2)
SPACE = Resource("space", floor=64 << 10, least_per_step=1, tie=1.1)
