"""The warden: it forks one confined process at a time, meters it, and leaves nothing of it.

It runs inside the outer ring on the standard library alone. It never reads what a process is
sent or prints, so a fork of it carries nothing of earlier samples.
"""

import contextlib
import fcntl
import json
import os
import select
import signal
import socket
import termios
import time
from typing import NoReturn

from assay_languages.sandbox.warden import confine, cores, kernel
from assay_languages.sandbox.warden.gauge import Gauge
from assay_languages.sandbox.warden.messages import (
    DESCRIPTOR_COUNT,
    MAX_PACKET_BYTES,
    Launch,
    Limit,
    Notice,
    Order,
)
from assay_languages.sandbox.warden.meter import Meter, holds_ports

_SECONDS_BETWEEN_LOOKS = 0.02
_STALL_SECONDS = 0.2
# Tells the warden why a child could not start. It is closed before any sample code runs.
_FAULTS_FD = DESCRIPTOR_COUNT
_ALL_CORES = os.sched_getaffinity(0)


def serve() -> list[str]:
    """Returns, like fork, only in a confined child, with the argv of its command.

    Descriptors that the caller had open are closed in the child, which must end by `os._exit`.
    """
    argv = _fork_on_demand()
    os.close(_FAULTS_FD)
    return argv


def serve_programs() -> NoReturn:
    argv = _fork_on_demand()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execv(argv[0], argv)
    except OSError as error:
        _give_up(f"cannot run {argv[0]}: {error.strerror}")


def _fork_on_demand() -> list[str]:
    host = socket.socket(fileno=0)
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    _tell(host, {})
    while True:
        order, descriptors = _receive(host)
        if order is None:
            os._exit(0)
        if "launch" not in order:  # It crossed the notice that its process had ended.
            continue
        launch = order["launch"]
        confine.prepare(launch)
        os.sched_setaffinity(0, _cores_for(launch))
        faults, child_faults = os.pipe()
        pid = os.fork()
        if pid == 0:
            host.detach()
            confine.take_descriptors([*descriptors, child_faults])
            try:
                confine.confine(launch)
            except OSError as error:
                _give_up(f"cannot confine a process: {error}")
            return launch["argv"]
        for descriptor in (*descriptors, child_faults):
            os.close(descriptor)
        if not launch["in_namespaces"]:  # Should the warden die, the host must end the group.
            _tell(host, {"pid": pid})
        notice = _Watch(host, pid, launch).until_it_ends()
        if fault := os.read(faults, 4096):
            notice["fault"] = fault.decode(errors="replace")
        os.close(faults)
        notice["holds_ports"] = launch["in_namespaces"] and holds_ports()
        _tell(host, notice)


def _cores_for(launch: Launch) -> set[int]:
    core = launch["core"]
    return cores.unclaimed(launch["claims"], _ALL_CORES) if core is None else {core}


def _give_up(reason: str) -> NoReturn:
    os.write(_FAULTS_FD, reason.encode())
    os._exit(1)


def _receive(host: socket.socket) -> tuple[Order | None, list[int]]:
    try:
        packet, descriptors, _, _ = socket.recv_fds(host, MAX_PACKET_BYTES, DESCRIPTOR_COUNT)
    except ConnectionError:
        return None, []
    return json.loads(packet) if packet else None, descriptors


def _tell(host: socket.socket, notice: Notice) -> None:
    with contextlib.suppress(ConnectionError):
        host.send(json.dumps(notice).encode())


class _Watch:
    def __init__(self, host: socket.socket, pid: int, launch: Launch) -> None:
        self._host = host
        self._pid = pid
        self._meter = Meter(pid, launch["allowance"], from_birth=True)
        self._launch = launch
        self._cores = os.sched_getaffinity(0)
        self._gauge: Gauge | None = None
        self._resting = False
        self._host_kept_up = time.monotonic()
        self._limit: Limit | None = None

    def until_it_ends(self) -> Notice:
        exited = os.pidfd_open(self._pid)
        # A Landlock rule on /proc/self lapses if the kernel drops that entry from its cache.
        pinned = os.open(f"/proc/{self._pid}", os.O_PATH)
        try:
            self._keep_watch(exited)
        finally:
            returncode = self._end_group()
            os.close(exited)
            os.close(pinned)
        return {
            "returncode": returncode,
            "limit": self._limit,
            "cpu_seconds": self._meter.cpu_seconds,
        }

    def _keep_watch(self, exited: int) -> None:
        next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        while not self._limit:
            pause = None if self._resting else max(0, next_look - time.monotonic())
            ready, _, _ = select.select([exited, self._host.fileno()], [], [], pause)
            if exited in ready or (ready and not self._obey()):
                return
            if not ready:
                self._reap_orphans()
                self._limit = self._limit or self._meter.look(host_is_stalled=self._ping)
                if self._gauge and self._gauge.is_overdue:
                    self._limit = self._limit or "cpu"
                self._leave_claimed_cores()
            next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def _ping(self) -> bool:
        """Keeps an empty notice before the host; true if it has left one unread for long."""
        if not any(fcntl.ioctl(self._host, termios.TIOCOUTQ, bytes(4))):
            self._host_kept_up = time.monotonic()
            _tell(self._host, {})
        return time.monotonic() - self._host_kept_up > _STALL_SECONDS

    def _obey(self) -> bool:
        """Carries out the host's next order; false when the process is to end."""
        order, _ = _receive(self._host)
        if order is None or "kill" in order:
            return False
        self._resting = "rest" in order
        if self._resting:
            _tell(self._host, {"cpu_seconds": self._meter.leader_cpu_seconds()})
        elif "unclocked" in order:
            self._gauge = Gauge(self._pid, order["unclocked"])
        elif "gauge" in order:
            assert self._gauge
            _tell(self._host, {"gauged": self._gauge.take(order["gauge"])})
        else:
            self._meter = Meter(self._pid, order["allow"], from_birth=False)
            self._leave_claimed_cores()
        return True

    def _leave_claimed_cores(self) -> None:
        """And returns to those that are free again."""
        if (free := _cores_for(self._launch)) != self._cores:
            self._cores = free
            cores.move([os.getpid(), *self._meter.members()], free)

    def _reap_orphans(self) -> None:
        # The leader is left unreaped, so that its id cannot pass to another process.
        peek = os.WEXITED | os.WNOHANG | os.WNOWAIT
        while (ended := os.waitid(os.P_ALL, 0, peek)) and ended.si_pid != self._pid:
            self._reap(ended.si_pid)

    def _end_group(self) -> int:
        os.kill(self._pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):  # It may not have made its group yet.
            os.killpg(self._pid, signal.SIGKILL)
        returncode = self._reap(self._pid)
        with contextlib.suppress(ChildProcessError):
            while True:
                self._reap(-self._pid)
        return returncode

    def _reap(self, which: int) -> int:
        _, status, usage = os.wait4(which, 0)
        passed = self._meter.reaped(usage)
        self._limit = self._limit or passed
        return os.waitstatus_to_exitcode(status)
