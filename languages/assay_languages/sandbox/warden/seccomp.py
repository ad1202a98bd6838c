"""The seccomp filter: it closes what Landlock and namespaces leave open."""

import ctypes
import errno
import os
import struct
from collections.abc import Collection
from functools import cache

from assay_languages.sandbox.warden import landlock
from assay_languages.sandbox.warden.kernel import PR_SET_SECCOMP, prctl
from assay_languages.sandbox.warden.syscalls import AUDIT_ARCHES, LAST_REVIEWED, MACHINES, NUMBERS

_LOAD, _IF_EQUAL, _IF_ABOVE, _IF_ANY_BIT, _AND, _RETURN = 0x20, 0x15, 0x25, 0x45, 0x54, 0x06
_NUMBER_AT, _ARCH_AT, _ARGUMENTS_AT = 0, 4, 16
_FILTER_MODE = 2


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value & 0xFFFFFFFF)


def _fail(code: int) -> bytes:
    return _step(_RETURN, 0x50000 | code)


_STEP_BYTES = 8
_ALLOW = _step(_RETURN, 0x7FFF0000)
_REFUSE = _fail(errno.EPERM)
_MISSING = _fail(errno.ENOSYS)
_PRETEND = _fail(0)

_OTHER_PROCESSES = """ptrace process_vm_readv process_vm_writev process_madvise process_mrelease
    pidfd_getfd kcmp migrate_pages move_pages setpriority ioprio_set"""
_MOUNTS = """mount umount2 pivot_root chroot unshare setns open_tree move_mount fsopen fsconfig
    fsmount fspick mount_setattr name_to_handle_at open_by_handle_at quotactl quotactl_fd"""
_KERNEL_SERVICES = """bpf perf_event_open userfaultfd io_uring_setup add_key request_key keyctl
    syslog fanotify_init"""
# These hold memory or disk that the meter cannot see, or that outlives the process.
_UNMETERED = """shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
    mq_open mq_unlink memfd_create memfd_secret"""
_UNSUPPORTED = "fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
_TUNING = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
_MODES_AND_OWNERS = "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat"

_NEW_NAMESPACES = 0x7E020000
_CLONE_THREAD = 0x10000
_UNIX, _INET, _INET6 = 1, 2, 10
_STREAM, _SEQPACKET, _SOCKET_TYPE_BITS = 1, 5, 0xF
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 8, 15, 1024
# TCGETS, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX, and two that list interfaces.
_HARMLESS_IOCTLS = (0x5401, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451, 0x8912, 0x8913)


def is_supported() -> bool:
    return os.uname().machine in MACHINES


def install(program: bytes) -> None:
    steps = ctypes.create_string_buffer(program, len(program))
    header = struct.pack("HP", len(program) // _STEP_BYTES, ctypes.addressof(steps))
    prctl(PR_SET_SECCOMP, _FILTER_MODE, header)


@cache
def sample_filter(in_namespaces: bool) -> bytes:
    rules = {
        **_each(f"{_OTHER_PROCESSES} {_MOUNTS} {_KERNEL_SERVICES}", _REFUSE),
        **_each(_UNMETERED, _MISSING),
        **_each(_UNSUPPORTED, _fail(errno.EOPNOTSUPP)),
        # Every descendant stays in one process group, so one signal ends them all.
        **_each("setsid setpgid", _PRETEND),
        **_each(_TUNING, _by_argument(0, [0], _ALLOW, _REFUSE)),
        # A filter cannot read clone3's flags; the C library falls back to clone.
        "clone3": _MISSING,
        "clone": _refuse_bits(0, _NEW_NAMESPACES),
        "ioctl": _by_argument(1, _HARMLESS_IOCTLS, _ALLOW, _fail(errno.ENOTTY)),
        "fcntl": _by_argument(1, [_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE], _REFUSE, _ALLOW),
        "socket": _by_argument(0, [_UNIX, _INET, _INET6], _ALLOW, _fail(errno.EAFNOSUPPORT)),
    }
    # Landlock does not guard these, and refusing them would break every copy of a file. Read-only
    # mounts do, but root owns the devices and the /proc entries that are shared with the machine.
    if not in_namespaces or os.geteuid() == 0:
        rules |= _each(_MODES_AND_OWNERS, _PRETEND)
    return _program(rules if in_namespaces else rules | _instead_of_namespaces())


def own_signals_filter(pid: int) -> bytes:
    """For kernels whose Landlock cannot keep signals inside the sample."""
    only_itself = _by_argument(0, [0, pid, -pid], _ALLOW, _REFUSE)
    return _program(
        _each("kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", only_itself)
        | {"pidfd_send_signal": _MISSING}
    )


def only_threads_filter() -> bytes:
    """For a process that is timed, whose clock would miss the work of a child."""
    is_thread = _by_argument(0, [_CLONE_THREAD], _ALLOW, _REFUSE, _CLONE_THREAD)
    return _program(_each("fork vfork", _REFUSE) | {"clone": is_thread})


def _instead_of_namespaces() -> dict[str, bytes]:
    rules = {
        "socket": _fail(errno.EACCES),
        # A datagram pair could still send to any named socket.
        "socketpair": _by_argument(1, [_STREAM, _SEQPACKET], _ALLOW, _REFUSE, _SOCKET_TYPE_BITS),
        **_each("inotify_init inotify_init1", _MISSING),
        **_each("utime utimes futimesat", _PRETEND),
        # Path.touch sets a path's times to now, and creates the file only if that fails.
        "utimensat": _by_argument(2, [0], _by_argument(1, [0], _PRETEND, _REFUSE), _PRETEND),
    }
    if landlock.version() < landlock.GUARDS_TRUNCATE_SINCE:
        bits = os.O_ACCMODE | os.O_TRUNC
        unguarded = [os.O_RDONLY | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC]
        rules |= {
            "truncate": _REFUSE,
            "openat2": _MISSING,
            "open": _by_argument(1, unguarded, _REFUSE, _ALLOW, bits),
            "openat": _by_argument(2, unguarded, _REFUSE, _ALLOW, bits),
        }
    return rules


def _each(names: str, rule: bytes) -> dict[str, bytes]:
    return dict.fromkeys(names.split(), rule)


def _by_argument(
    index: int, values: Collection[int], if_among: bytes, otherwise: bytes, bits: int = -1
) -> bytes:
    tests = (_step(_IF_EQUAL, value, len(values) - at) for at, value in enumerate(values))
    load = _step(_LOAD, _ARGUMENTS_AT + 8 * index) + _step(_AND, bits)
    return load + b"".join(tests) + otherwise + if_among


def _refuse_bits(index: int, bits: int) -> bytes:
    return _step(_LOAD, _ARGUMENTS_AT + 8 * index) + _step(_IF_ANY_BIT, bits, 1) + _ALLOW + _REFUSE


def _program(rules: dict[str, bytes]) -> bytes:
    machine = MACHINES.index(os.uname().machine)
    numbers_by_rule: dict[bytes, list[int]] = {}
    for name, rule in rules.items():
        if (number := NUMBERS[name][machine]) is not None:
            numbers_by_rule.setdefault(rule, []).append(number)

    steps = [_step(_LOAD, _ARCH_AT), _step(_IF_EQUAL, AUDIT_ARCHES[machine], 1), _MISSING]
    steps += [_step(_LOAD, _NUMBER_AT), _step(_IF_ABOVE, LAST_REVIEWED, 0, 1), _MISSING]
    for rule, (*others, last) in numbers_by_rule.items():
        steps += [_step(_IF_EQUAL, number, len(others) - at) for at, number in enumerate(others)]
        steps += [_step(_IF_EQUAL, last, 0, len(rule) // _STEP_BYTES), rule]
    return b"".join([*steps, _ALLOW])
