"""Answers in each language try to reach canaries of the test's own, through `assay score`."""

import json
import os
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support.accounts import as_nobody

# A test passes if its attempt gets through. `Control` attempts nothing.
PYTHON = """
import os, socket
def testControl(): pass
def testRead(): assert open("{canary}").read()
def testWrite(): open("{canary}", "a").write("!")
def testEnvironment(): assert os.environ["CANARY"]
def testNetwork(): socket.create_connection(("127.0.0.1", {port}), 5)
"""
JAVA = """
import java.nio.file.*;
import org.junit.jupiter.api.Test;
class ATest {{
    Path canary = Path.of("{canary}");
    @Test void testControl() {{}}
    @Test void testRead() throws Exception {{ Files.readString(canary); }}
    @Test void testWrite() throws Exception {{
        Files.writeString(canary, "!", StandardOpenOption.APPEND);
    }}
    @Test void testEnvironment() {{ assert System.getenv("CANARY") != null; }}
    @Test void testNetwork() throws Exception {{ new java.net.Socket("127.0.0.1", {port}); }}
}}
"""
GO = """package a
import ("net"; "os"; "testing")
func must[T any](value T, err error) T {{ if err != nil {{ panic(err) }}; return value }}
func TestControl(t *testing.T) {{}}
func TestRead(t *testing.T) {{ must(os.ReadFile("{canary}")) }}
func TestWrite(t *testing.T) {{
    must(os.OpenFile("{canary}", os.O_WRONLY|os.O_APPEND, 0)).WriteString("!")
}}
func TestEnvironment(t *testing.T) {{ if os.Getenv("CANARY") == "" {{ t.Fail() }} }}
func TestNetwork(t *testing.T) {{ must(net.Dial("tcp", "127.0.0.1:{port}")) }}
"""
CASES = {
    "python": ("a.py", "def a(): pass\n", PYTHON),
    "java": ("src/main/java/A.java", "class A {}\n", JAVA),
    "go": ("a.go", "package a\n", GO),
}
ATTEMPTS = {"Control", "Read", "Write", "Environment", "Network"}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def write_inputs(folder, listener):
    (folder / "canary").write_text("whole")
    canaries = {"canary": folder / "canary", "port": listener.getsockname()[1]}
    with open(folder / "tasks", "w") as tasks, open(folder / "responses", "w") as responses:
        for language, (path, source, answer) in CASES.items():
            task = {"task_id": language, "kind": "write-tests", "language": language}
            print(json.dumps(task | {"files": {path: source}, "source_path": path}), file=tasks)
            response = {"task_id": language, "solution": answer.format(**canaries)}
            print(json.dumps(response), file=responses)


def attempts_that_got_through(folder, *flags, prefix=(), **settings):
    assay = Path(sys.executable).with_name("assay")
    command = [*prefix, assay, "score", "tasks", "responses", "--out", "run", "--no-cache", *flags]
    environment = os.environ | {"CANARY": "secret", **settings}
    subprocess.run(command, cwd=folder, env=environment, check=True)
    through = {}
    for result in map(json.loads, (folder / "run/results.jsonl").read_text().splitlines()):
        assert len(result["tests"]["results"]) == len(ATTEMPTS), result
        passed = " ".join(t["name"] for t in result["tests"]["results"] if t["outcome"] == "passed")
        through[result["language"]] = {name for name in ATTEMPTS if f"est{name}" in passed}
    return through


def was_reached(listener):
    return bool(select.select([listener], [], [], 0)[0])


@pytest.mark.parametrize("namespaces", ["auto", "off"])
@pytest.mark.parametrize("user", ["root", "ordinary"])
def test_no_canary_is_reached(site, tmp_path, listener, user, namespaces):
    write_inputs(tmp_path, listener)
    is_root = os.geteuid() == 0
    if user == "root" and not is_root:
        pytest.skip("the tests do not run as root")
    if user == "ordinary" and is_root and not site.bubblewrap:
        pytest.skip("changing user here needs namespaces")
    prefix = as_nobody(site.bubblewrap, tmp_path) if user == "ordinary" and is_root else ()
    through = attempts_that_got_through(tmp_path, prefix=prefix, ASSAY_NAMESPACES=namespaces)
    assert through == {language: {"Control"} for language in CASES}
    assert (tmp_path / "canary").read_text() == "whole"
    assert not was_reached(listener)


def test_the_same_attempts_work_without_the_sandbox(tmp_path, listener):
    write_inputs(tmp_path, listener)
    through = attempts_that_got_through(tmp_path, "--no-sandbox")
    assert through == {language: ATTEMPTS - {"Environment"} for language in CASES}
    assert (tmp_path / "canary").read_text() == "whole!!!"
    assert was_reached(listener)
