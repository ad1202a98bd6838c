"""What the host and a warden say to each other: one JSON object a packet."""

from typing import Literal, TypedDict

MAX_PACKET_BYTES = 200_000

# The descriptors of a confined process, after the three standard ones.
REPORTS_FD, REQUESTS_FD, PROBES_FD = 3, 4, 5
DESCRIPTOR_COUNT = 6

Limit = Literal["cpu", "wall", "stalled", "memory", "processes", "disk"]


class Allowance(TypedDict):
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    processes: int


class Launch(TypedDict):
    argv: list[str]
    cwd: str
    env: dict[str, str]
    read: list[str]
    write: list[str]
    confined: bool
    in_namespaces: bool
    may_fork: bool
    core: int | None
    """A claimed core. Without one it keeps off all that are in `claims`."""
    claims: str
    allowance: Allowance


class Gauged(TypedDict):
    seconds: float
    resident_bytes: int
    peak_bytes: int
    """Since it was last gauged."""


class Order(TypedDict, total=False):
    """Holds one key. `launch` comes with the process's descriptors."""

    launch: Launch
    allow: Allowance
    rest: bool
    unclocked: list[str]
    """Sets up the gauge, without the threads whose names begin so."""
    gauge: float | None
    """The CPU time that it may use before it is next gauged."""
    kill: bool


class Notice(TypedDict, total=False):
    """Tells that the process has begun (`pid`), is at rest, was gauged, or has ended.

    An empty one tells only that the warden is there.
    """

    pid: int
    cpu_seconds: float
    gauged: Gauged
    returncode: int
    limit: Limit | None
    holds_ports: bool
    fault: str
