"""Runs a small program with the plain toolchain, with and without probes.

In a program, the comment `missed` marks a line on which a statement that never runs
begins, and `partial` marks an if or a switch with an arm that is never taken.
"""

import re
import sys
import textwrap

from assay_analyzers.coverage.instrument import instrument
from assay_analyzers.coverage.measure import coverage_of
from assay_languages.go.toolchain import find_go
from assay_languages.java.jdk import find_jdk
from assay_languages.registry import LANGUAGES
from assay_languages.toolchains import run_trusted

QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
PYTHON_HOST = """
import builtins, runpy, sys
class Hits:
    def __setitem__(self, probe, _): print(f"<{probe}>", end="")
builtins.__assay_hits__ = Hits()
builtins.__assay_hit__ = lambda probe: __assay_hits__.__setitem__(probe, 1)
runpy.run_path(sys.argv[1])
"""
JAVA_PROBES = """package $assay;
public class Probes { public static void hit(int n) { System.out.print("<" + n + ">"); } }
"""
GO_PROBES = 'package main; import "fmt"; func _assayHit(n int) { fmt.Printf("<%d>", n) }'


async def run_python(folder, source):
    (folder / "main.py").write_bytes(source)
    argv = [sys.executable, "-c", PYTHON_HOST, "main.py"]
    return await run_trusted(argv, purpose="run the program", cwd=folder)


async def run_java(folder, source):
    tools = (await find_jdk()).home / "bin"
    (folder / "Main.java").write_bytes(source)
    (folder / "Probes.java").write_text(JAVA_PROBES)
    javac = [tools / "javac", *(f"-J{flag}" for flag in QUICK_JVM), "-d", "."]
    await run_trusted([*javac, "Main.java", "Probes.java"], purpose="compile", cwd=folder)
    argv = [tools / "java", *QUICK_JVM, "-cp", ".", "Main"]
    return await run_trusted(argv, purpose="run the program", cwd=folder)


async def run_go(folder, source):
    (folder / "main.go").write_bytes(source)
    (folder / "probes.go").write_text(GO_PROBES)
    go = await find_go()
    arguments = ["run", *go.build_flags, "main.go", "probes.go"]
    return await go.command(*arguments, cwd=folder, purpose="run the program", offline=True)


RUNNERS = {"python": run_python, "java": run_java, "go": run_go}


def as_source(program):
    return program if isinstance(program, bytes) else textwrap.dedent(program).lstrip().encode()


async def measure(language, program, folder):
    """The coverage of running a program, and what it printed."""
    instrumented = instrument(LANGUAGES[language], as_source(program))
    output = await RUNNERS[language](folder, instrumented.source.text)
    probes = {int(probe) for probe in re.findall(r"<(\d+)>", output)}
    assert probes <= set(range(instrumented.source.probe_count))
    return coverage_of(instrumented, probes), re.sub(r"<\d+>", "", output)


async def check(language, program, folder):
    """Asserts that probes change no output, and that coverage is as the marks say."""
    source = as_source(program)
    coverage, output = await measure(language, source, folder)
    assert output
    assert output == await RUNNERS[language](folder, source)
    assert list(coverage.uncovered_lines) == _marked(source, b"missed"), coverage
    assert list(coverage.uncovered_branch_lines) == _marked(source, b"partial"), coverage


def _marked(source, mark):
    comment = re.compile(rb"(#|//)[ a-z,]*" + mark)
    return [n for n, line in enumerate(source.splitlines(), 1) if comment.search(line)]
