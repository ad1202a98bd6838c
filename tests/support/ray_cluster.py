"""A Ray cluster on loopback, whose nodes are processes of the test's own."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from assay_languages.settings import cache_folder


class Node:
    def __init__(self, started, scratch):
        self.scratch = scratch
        infos = (info for infos in started.all_processes.values() for info in infos)
        self._roots = [psutil.Process(info.process.pid) for info in infos]

    def processes(self):
        found = []
        for root in self._roots:
            with suppress(psutil.NoSuchProcess):
                found += [root, *root.children(recursive=True)]
        return found

    def running(self, words):
        found = []
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                found += [process] * (words in " ".join(process.cmdline()))
        return found

    def kill(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()


class RayCluster:
    """It begins with a head node. Each node has one CPU."""

    def __init__(self, folder):
        self._folder = Path(folder)
        self.nodes = []
        self.env = {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(16),
            "RAY_USAGE_STATS_ENABLED": "0",
            # On any system, this stops Ray from trading 127.0.0.1 for an outside address.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_worker_register_timeout_seconds": "240",
            "ASSAY_CACHE_DIR": str(cache_folder()),
        }
        with patch.dict(os.environ, self.env):
            from ray.cluster_utils import Cluster

            self._cluster = Cluster()
        self.add_node()
        self.address = self._cluster.address

    def add_node(self, python=sys.executable, **env):
        scratch = self._folder / secrets.token_hex(4)
        (scratch / "ray").mkdir(parents=True)
        env = {**self.env, "TMPDIR": str(scratch), **env}
        with (
            patch.dict(os.environ, env),
            patch.object(sys, "executable", str(python)),
            # Even with statistics and the dashboard off, that process would ask cloud metadata
            # addresses where it is, and send a report.
            patch("ray._private.node.Node.start_api_server"),
        ):
            started = self._cluster.add_node(
                node_ip_address="127.0.0.1",
                include_dashboard=False,
                include_log_monitor=False,
                no_monitor=True,
                temp_dir=str(self._folder / "ray"),
            )
        self.nodes.append(Node(started, scratch))
        return self.nodes[-1]

    def stop(self):
        self._cluster.global_state.disconnect()
        for node in reversed(self.nodes):
            node.kill()
