"""The containers' own commands, run as processes whose only writable folders are their mounts."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

from assay_languages.sandbox.bubblewrap import BUBBLEWRAP
from assay_languages.settings import cache_folder
from support.ports import free_port

ROOT = Path(__file__).parents[3]
LANGUAGES = ["python", "java", "go"]


def make_secrets(folder):
    """By the command in docs/kubernetes.md, but for this machine's name."""
    page = (ROOT / "docs/kubernetes.md").read_text()
    command = re.search(r"(?ms)^openssl .*?[^\\]$", page)[0]
    command = command.replace("DNS:assay-go", "DNS:localhost")
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
    (folder / "ca.crt").write_bytes((folder / "tls.crt").read_bytes())


def entry_point(target):
    stage = (ROOT / "deploy/Dockerfile").read_text().partition(f" AS {target}\n")[2]
    _tini, _, program, *arguments = json.loads(re.search(r"^ENTRYPOINT (.*)", stage, re.M)[1])
    return [Path(sys.executable).with_name(program), *arguments]


def start(bwrap, folder, template, places, **pipes):
    """`places` says what stands here for each address and path in the container's settings."""

    def local(text):
        return re.sub("|".join(map(re.escape, places)), lambda found: places[found[0]], text)

    (container,) = template["spec"]["containers"]
    secret = {"ASSAY_TOKEN": "0123456789abcdef" * 4, "JOBS": "1"}
    variables = {v["name"]: local(v.get("value") or secret[v["name"]]) for v in container["env"]}
    arguments = [
        re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], local(argument))
        for argument in container["args"]
    ]
    writable = [local(m["mountPath"]) for m in container["volumeMounts"] if not m.get("readOnly")]
    return subprocess.Popen(
        [
            *(bwrap, "--die-with-parent", "--unshare-pid", "--ro-bind", "/", "/"),
            *("--dev", "/dev", "--proc", "/proc"),
            *(part for path in writable for part in ("--bind", path, path)),
            *entry_point(container["image"].removeprefix("assay-")),
            *arguments,
        ],
        env=os.environ | {"ASSAY_NAMESPACES": "off", "TMPDIR": f"{folder}/tmp"} | variables,
        text=True,
        **pipes,
    )


def probed(template, probe, ports):
    (container,) = template["spec"]["containers"]
    asked = container[probe]["httpGet"]
    (port,) = (p["containerPort"] for p in container["ports"] if p["name"] == asked["port"])
    connection = HTTPConnection("127.0.0.1", ports[port])
    connection.request("GET", asked["path"])
    with connection.getresponse() as reply:
        return reply.status


async def test_the_job_scores_the_examples_with_the_analyzers(templates, tmp_path_factory):
    folder, bwrap = tmp_path_factory.mktemp("pod"), await BUBBLEWRAP.find("bwrap")
    places = {"/run/tls": str(folder), "/var/cache/assay": str(cache_folder())}
    for path in "/tmp", "/work", "/home/assay":
        places[path] = str(folder / Path(path).name)
        Path(places[path]).mkdir()
    for name in "tasks.jsonl", "responses.jsonl":
        (folder / "work" / name).write_bytes((ROOT / "examples" / name).read_bytes())
    make_secrets(folder)
    with ExitStack() as stack:
        for language in LANGUAGES:
            template, ports = templates[f"assay-{language}"], {7700: free_port(), 7701: free_port()}
            own = {f"0.0.0.0:{port}": f"127.0.0.1:{ours}" for port, ours in ports.items()}
            analyzer = start(bwrap, folder, template, places | own, stdout=subprocess.PIPE)
            stack.enter_context(analyzer)
            stack.callback(analyzer.kill)
            assert analyzer.stdout.readline() == "ready\n"
            for probe in "startupProbe", "readinessProbe", "livenessProbe":
                assert probed(template, probe, ports) == 200
            places[f"assay-{language}:7700"] = f"localhost:{ports[7700]}"
        assert start(bwrap, folder, templates["assay-score"], places).wait() == 0
    lines = (folder / "work/run/results.jsonl").read_text().splitlines()
    passing = {row["language"] for row in map(json.loads, lines) if row["status"] == "passed"}
    assert passing == set(LANGUAGES)
    assert not (folder / "work/run/analyzers.log").exists()
