"""A real kube-apiserver and etcd on loopback, with the manifests applied. It has no nodes."""

import json
import secrets
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from assay_languages.toolchains import Toolchain
from support.ports import free_port

MANIFESTS = Path(__file__).parents[3] / "deploy" / "kubernetes"
KUBERNETES = Toolchain(
    "kubernetes", ("kubernetes-server==1.34.3", "kubernetes-client==1.34.3", "etcd==3.4.16")
)


class Cluster:
    def __init__(self, kubectl, folder, port, token):
        # With a server and an empty configuration, it cannot reach a cluster of the user's.
        (folder / "config").touch()
        self._command = [
            *(kubectl, f"--kubeconfig={folder}/config", f"--cache-dir={folder}/cache"),
            *(f"--server=https://127.0.0.1:{port}", f"--token={token}", "--namespace=assay"),
            f"--certificate-authority={folder}/apiserver.crt",
        ]

    def attempt(self, *arguments, given=None):
        command = [*self._command, *arguments]
        return subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)

    def kubectl(self, *arguments, given=None):
        done = self.attempt(*arguments, "--warnings-as-errors", given=given)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, kind, name):
        return json.loads(self.kubectl("get", kind, name, "--output=json"))

    def apply_all(self):
        return "".join(
            self.kubectl("apply", "--validate=strict", "--kustomize", folder)
            for folder in (MANIFESTS, MANIFESTS / "score")
        )


@pytest.fixture(scope="session")
async def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kubernetes")
    port, token = free_port(), secrets.token_hex()
    clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    key = folder / "accounts.key"
    subprocess.run(["openssl", "genrsa", "-out", key], check=True, capture_output=True)
    commands = {
        "etcd": [
            *(f"--data-dir={folder}/etcd", f"--initial-cluster=default={peers}"),
            *(f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"),
            *(f"--listen-peer-urls={peers}", f"--initial-advertise-peer-urls={peers}"),
        ],
        "kube-apiserver": [
            *(f"--etcd-servers={clients}", f"--cert-dir={folder}", f"--secure-port={port}"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
            *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/24"),
            *(f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC"),
            *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
            "--service-account-issuer=https://127.0.0.1",
            # So that it is the namespace's level that refuses a privileged pod.
            "--allow-privileged",
        ],
    }
    cluster = Cluster(await KUBERNETES.find("kubectl"), folder, port, token)
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        servers = []
        for name, flags in commands.items():
            server = subprocess.Popen([await KUBERNETES.find(name), *flags], stderr=log)
            servers.append(stack.enter_context(server))
            stack.callback(server.kill)
        deadline = time.monotonic() + 300
        while cluster.attempt("get", "--raw=/readyz").returncode:
            is_running = all(server.poll() is None for server in servers)
            assert is_running, (folder / "log").read_text()[-3000:]
            assert time.monotonic() < deadline, f"it never became ready; see {folder}/log"
            time.sleep(1)
        cluster.apply_all()
        # A controller would make it, and no pod is admitted without it.
        cluster.kubectl("create", "serviceaccount", "default")
        yield cluster


@pytest.fixture(scope="session")
def templates(cluster):
    """Of each workload's pods, as the server holds them."""
    workloads = json.loads(cluster.kubectl("get", "deployments,jobs", "--output=json"))["items"]
    return {each["metadata"]["name"]: each["spec"]["template"] for each in workloads}
