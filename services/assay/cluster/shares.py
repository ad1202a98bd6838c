"""Cuts a run's jobs into pieces that fit a cluster's nodes. Ray decides where each goes."""

from collections.abc import Sequence

# Small pieces find room on a node that is partly taken, and large ones share more warm work.
_JOBS_PER_HOST = 4


def shares_of(cpus_by_node: Sequence[int], jobs: int | None) -> list[int]:
    """Jobs beyond the cluster's CPUs wait for it to grow, by nodes like its largest."""
    left = jobs or sum(cpus_by_node)
    fitting = [
        min(cpus - taken, _JOBS_PER_HOST)
        for cpus in cpus_by_node
        for taken in range(0, cpus, _JOBS_PER_HOST)
    ]
    fitting.sort()
    largest = max(fitting, default=1)
    shares = []
    while left:
        shares.append(min(fitting.pop() if fitting else largest, left))
        left -= shares[-1]
    return shares
