"""Joins a Ray cluster, and asks it for hosts. They are ours, so Ray ends them when we go."""

import logging
import re
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from typing import Any

import ray

from assay.cluster.host import Host
from assay.cluster.shares import shares_of
from assay_languages.errors import InputError, SetupError

Actor = Any
"""Ray's handle on a Host."""

_ADDRESS = re.compile(r"auto|\[?(?P<host>[\w.:-]+)\]?:(?P<port>\d{1,5})")
_CONNECT_SECONDS = 10
# Callers keep within an analyzer's queue, so Ray's own limit must never be what holds a call.
_CALLS_AT_ONCE = 10_000
# Ray would kill the shell around an analyzer, which is there to remove its folder.
_WORKER_VARIABLES = {"RAY_kill_child_processes_on_worker_exit": "false"}


class Cluster:
    """With no `jobs`, it asks for every CPU."""

    jobs: int
    """Of all hosts together, once they are asked for."""

    def __init__(
        self, address: str, *, jobs: int | None, sandbox: bool, tell: Callable[[str], None]
    ) -> None:
        if not (parts := _ADDRESS.fullmatch(address)):
            raise InputError(f"--ray takes the head node's HOST:PORT, or auto, not {address!r}")
        self._address = parts
        self._asked = jobs
        self._sandbox = sandbox
        self._users = 0
        self._hosts: list[Actor] = []
        self.tell = tell

    @contextmanager
    def hosts(self) -> Iterator[list[Actor]]:
        """All who are inside at once share them. Ray may not have placed them yet."""
        self._users += 1
        try:
            if self._users == 1:
                self._connect()
                self._hosts = self._ask_for_hosts()
            yield self._hosts
        finally:
            self._users -= 1
            if not self._users:
                ray.shutdown()

    def _connect(self) -> None:
        address, host, port = self._address.group(0, "host", "port")
        on_sigterm = signal.getsignal(signal.SIGTERM)
        try:
            # Ray itself would keep trying a dead address for minutes.
            if host:
                socket.create_connection((host, int(port)), _CONNECT_SECONDS).close()
            # Workers import from our folder, where the user's modules could shadow others.
            with chdir("/"):
                ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False)
        except (OSError, OverflowError, RuntimeError) as error:
            cause = " ".join(str(error.__cause__ or error).split())
            raise SetupError(f"cannot join the Ray cluster at {address}: {cause}") from None
        finally:
            signal.signal(signal.SIGTERM, on_sigterm)

    def _ask_for_hosts(self) -> list[Actor]:
        cpus = [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]
        if not (shares := shares_of(cpus, self._asked)):
            raise SetupError(
                "the Ray cluster has no CPUs; if it can grow, ask for some with --jobs"
            )
        self.jobs = sum(shares)
        if (free := int(ray.available_resources().get("CPU", 0))) < self.jobs:
            self.tell(
                f"Ray has {free:,} of the {self.jobs:,} CPUs free that this run asks for. "
                "The others are used as it finds room."
            )
        host = ray.remote(
            max_restarts=-1,
            max_concurrency=_CALLS_AT_ONCE,
            scheduling_strategy="SPREAD",
            runtime_env={"env_vars": _WORKER_VARIABLES},
        )(Host)
        return [host.options(num_cpus=jobs).remote(jobs, self._sandbox) for jobs in shares]
