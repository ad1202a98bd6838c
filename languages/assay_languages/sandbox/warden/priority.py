"""Lets an analyzer, with all that it starts, yield the CPU to other work.

Linux shares the CPU between sessions first (autogroup, in sched(7)), and a thread's own priority
counts only within its session. So a background analyzer's processes all stay in one.
"""

import os


def lower() -> None:
    """Call it before any thread is started."""
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def keeps_session() -> bool:
    """Whether a new process should lead only a process group, and not a session."""
    return os.sched_getscheduler(0) == os.SCHED_IDLE and not _has_terminal()


def _has_terminal() -> bool:
    """A sample must never share one."""
    with open("/proc/self/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].split()[4] != b"0"
