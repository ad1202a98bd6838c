"""Runs `assay score` as a person would, in a folder of the test's own."""

import json
import os
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path

import psutil

ASSAY = Path(sys.executable).with_name("assay")
SOURCE = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n"


def answer(*checks, **fields):
    """A response whose one test has these lines."""
    body = "".join(f"    {check}\n" for check in checks)
    code = f"import time\nfrom sign import sign\n\ndef test_sign():\n{body}"
    return {"task_id": "sign", "response": f"```python\n{code}```", **fields}


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Workspace:
    def __init__(self, folder):
        self.folder = folder
        # The comment keeps results that earlier tests cached from matching.
        self.task = {
            "task_id": "sign",
            "kind": "write-tests",
            "language": "python",
            "files": {"sign.py": f"{SOURCE}# {uuid.uuid4()}\n"},
            "source_path": "sign.py",
        }
        self.write("tasks.jsonl", [self.task])

    def write(self, name, rows):
        (self.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))

    def start(self, responses, *flags, out="run", env=None):
        self.write("responses.jsonl", responses)
        return psutil.Popen(
            [ASSAY, "score", "tasks.jsonl", "responses.jsonl", "--out", out, "--jobs=2", *flags],
            cwd=self.folder,
            env={**os.environ, "COLUMNS": "80", **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def score(self, responses, *flags, expect=0, **options):
        process = self.start(responses, *flags, **options)
        stdout, stderr = process.communicate()
        assert process.returncode == expect, stderr
        return subprocess.CompletedProcess([], expect, stdout, stderr)

    def results(self, out="run"):
        lines = (self.folder / out / "results.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def statuses(self, out="run"):
        return [result["status"] for result in self.results(out)]

    def log(self, out="run"):
        lines = (self.folder / out / "analyzers.log").read_text().splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]

    def answers_run(self, out="run"):
        """How many the run's analyzers have measured, over all commands so far."""
        return sum(line["event"] == "Analyze" and line["code"] == "OK" for line in self.log(out))

    def answers_stored(self):
        address = f"file:{self.folder}/run/run.sqlite?mode=ro"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as db:
            return db.execute("SELECT count(*) FROM measurements").fetchone()[0]
        return 0
