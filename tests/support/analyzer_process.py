"""A real analyzer for Python, started as an operator would."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

from prometheus_client.parser import text_string_to_metric_families

from support.ports import free_port


def fetch(port, path):
    """The status and the text."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}") as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""


def metric(port, name, **labels):
    """The sum of the samples that have these labels."""
    families = text_string_to_metric_families(fetch(port, "/metrics")[1])
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


class AnalyzerProcess:
    def __init__(self, log, *flags, token=""):
        self.log, self.metrics_port = log, free_port()
        where = "--listen=127.0.0.1:0", f"--metrics=127.0.0.1:{self.metrics_port}"
        with log.open("w") as stderr:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "assay.analyzer", "--language=python", *where, *flags],
                env={**os.environ, "ASSAY_TOKEN": token},
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
            )

    def await_ready(self):
        assert self.process.stdout.readline() == "ready\n"
        lines = [json.loads(line) for line in self.log.read_text().splitlines() if line[0] == "{"]
        [self.address] = [line["address"] for line in lines if line["event"] == "serving"]

    def metric(self, name, **labels):
        return metric(self.metrics_port, name, **labels)


@contextmanager
def analyzer_processes(folder, count, *flags, token=""):
    started = [AnalyzerProcess(folder / f"{n}.log", *flags, token=token) for n in range(count)]
    try:
        for each in started:
            each.await_ready()
        yield started
    finally:
        for each in started:
            each.process.terminate()
            each.process.communicate()
