"""The inner ring, which a freshly forked process puts around itself."""

import fcntl
import os
import resource
import signal
from collections.abc import Sequence

from assay_languages.sandbox.warden import kernel, landlock, priority, seccomp
from assay_languages.sandbox.warden.messages import DESCRIPTOR_COUNT, Allowance, Launch

_THREAD_STACK_BYTES = 8 << 20
_OPEN_FILES = 1024
_ALL_DESCRIPTORS = (1 << 31) - 1


def prepare(launch: Launch) -> None:
    """Does in the warden, once, the work that each child would otherwise repeat."""
    if launch["confined"]:
        landlock.version()
        seccomp.sample_filter(launch["in_namespaces"])


def take_descriptors(descriptors: Sequence[int]) -> None:
    """Makes these the process's descriptors 0, 1, 2 and so on, and closes every other."""
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD, len(descriptors)) for each in descriptors]
    for number, descriptor in enumerate(moved):
        os.dup2(descriptor, number, inheritable=number < DESCRIPTOR_COUNT)
    os.closerange(len(descriptors), _ALL_DESCRIPTORS)


def confine(launch: Launch) -> None:
    if priority.keeps_session():
        os.setpgid(0, 0)
    else:
        os.setsid()
    kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
    os.chdir(launch["cwd"])
    os.environ.clear()
    os.environ.update(launch["env"])
    _set_backstops(launch["allowance"], launch["in_namespaces"])
    if launch["confined"]:
        kernel.drop_capabilities()
        landlock.restrict(launch["read"], launch["write"])
        seccomp.install(seccomp.sample_filter(launch["in_namespaces"]))
        if landlock.version() < landlock.SCOPES_SIGNALS_SINCE:
            seccomp.install(seccomp.own_signals_filter(os.getpid()))
        if not launch["may_fork"]:
            seccomp.install(seccomp.only_threads_filter())


def _set_backstops(allowance: Allowance, in_namespaces: bool) -> None:
    """The meter decides verdicts. These only bound what can happen between two of its looks."""
    stacks = allowance["processes"] * _THREAD_STACK_BYTES
    _lower(resource.RLIMIT_DATA, 2 * allowance["memory_bytes"] + stacks)
    _lower(resource.RLIMIT_FSIZE, 2 * allowance["memory_bytes"])
    _lower(resource.RLIMIT_NOFILE, _OPEN_FILES)
    _lower(resource.RLIMIT_CORE, 0)
    if in_namespaces:  # Elsewhere this would count all of the user's processes.
        _lower(resource.RLIMIT_NPROC, 4 * allowance["processes"])


def _lower(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))
