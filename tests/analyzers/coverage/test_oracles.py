"""One program in three languages, measured by Assay and by each language's own tool."""

import json
import re
import sys
from xml.etree import ElementTree

from assay_languages.go.toolchain import find_go
from assay_languages.java.jdk import find_jdk
from assay_languages.java.libraries import Maven
from assay_languages.java.pom import Dependency, Pom
from assay_languages.toolchains import run_trusted
from support.probed import QUICK_JVM, as_source, measure, run_java

JACOCO = "0.8.14"
PYTHON = """
    def score(n):
        total = 0
        for i in range(n):
            if i == 1:
                continue
            elif i > 50:
                break
            total += i
        match total:
            case 0 | 1:
                total = -1
            case 5:
                total *= 2
        if total < 0:
            return 0
        return total
    def unused():
        pass
    def main():
        print(score(4), score(3))
    main()
"""
JAVA = """
    public class Main {
        static int score(int n) {
            int total = 0;
            for (int i = 0; i < n; i++) {
                if (i == 1)
                    continue;
                else if (i > 50)
                    break;
                total += i;
            }
            switch (total) {
                case 0: case 1:
                    total = -1; break;
                case 5:
                    total *= 2; break;
            }
            if (total < 0)
                return 0;
            return total;
        }
        static void unused() {}
        public static void main(String[] arguments) {
            System.out.println(score(4) + " " + score(3));
        }
    }
"""
GO = """
    package main
    import "fmt"
    func score(n int) int {
        total := 0
        for i := 0; i < n; i++ {
            if i == 1 {
                continue
            } else if i > 50 {
                break
            }
            total += i
        }
        switch total {
        case 0, 1:
            total = -1
        case 5:
            total *= 2
        }
        if total < 0 {
            return 0
        }
        return total
    }
    func unused() {}
    func main() {
        fmt.Println(score(4), score(3))
    }
"""


async def measured(language, program, folder):
    coverage, output = await measure(language, program, folder)
    counts = [coverage.functions, coverage.statements, coverage.branches]
    assert output == "10 2\n"
    assert [(count.covered, count.total) for count in counts] == [(2, 3), (11, 14), (6, 9)]
    return coverage


async def test_python_agrees_with_coverage_py(tmp_path):
    ours = await measured("python", PYTHON, tmp_path)

    (tmp_path / "main.py").write_bytes(as_source(PYTHON))
    for arguments in (["run", "--branch", "main.py"], ["json"]):
        argv = [sys.executable, "-m", "coverage", *arguments]
        await run_trusted(argv, purpose="run coverage.py", cwd=tmp_path)
    report = json.loads((tmp_path / "coverage.json").read_text())["files"]["main.py"]
    theirs = report["functions"]["score"]

    assert list(ours.uncovered_lines) == theirs["missing_lines"]
    # It puts the arm of a match on the line of the case, and Assay on that of the match.
    starts = [9 if start == 10 else start for start, _ in theirs["missing_branches"]]
    assert list(ours.uncovered_branch_lines) == starts


async def test_java_agrees_with_jacoco(tmp_path):
    ours = await measured("java", JAVA, tmp_path)

    await run_java(tmp_path, as_source(JAVA))
    jdk = await find_jdk()
    java = [jdk.home / "bin" / "java", *QUICK_JVM]
    agent, tool = await jacoco(jdk)
    for arguments in (
        [f"-javaagent:{agent}", "-cp", ".", "Main"],
        ["-jar", tool, "report", "jacoco.exec", "--classfiles", "Main.class", "--xml", "report"],
    ):
        await run_trusted([*java, *arguments], purpose="run JaCoCo", cwd=tmp_path)
    lines = [line.attrib for line in ElementTree.parse(tmp_path / "report").iter("line")]
    in_score = [line for line in lines if 2 <= int(line["nr"]) <= 20]

    assert list(ours.uncovered_lines) == [int(x["nr"]) for x in in_score if x["ci"] == "0"]
    assert list(ours.uncovered_branch_lines) == [int(x["nr"]) for x in in_score if x["mb"] != "0"]


async def jacoco(jdk):
    """The jars of its agent and of its command line."""
    parts = {"org.jacoco.agent": "runtime", "org.jacoco.cli": "nodeps"}
    wanted = [Dependency("org.jacoco", name, JACOCO, classifier=parts[name]) for name in parts]
    jars = (await Maven(jdk).libraries(Pom(tuple(wanted)))).main
    return [next(jar for jar in jars if jar.stem.endswith(kind)) for kind in parts.values()]


async def test_go_agrees_with_cover(tmp_path):
    ours = await measured("go", GO, tmp_path)

    (tmp_path / "main.go").write_bytes(as_source(GO))
    test = 'package main; import "testing"; func TestRun(*testing.T) { main() }'
    (tmp_path / "main_test.go").write_text(test)
    go = await find_go()
    arguments = ["test", "-vet=off", "-coverprofile=profile", "main.go", "main_test.go"]
    await go.command(*arguments, cwd=tmp_path, purpose="run cover", offline=True)
    profile = (tmp_path / "profile").read_text()
    blocks = [list(map(int, b)) for b in re.findall(r":(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)", profile)]
    missed = [range(first, last + 1) for first, last, size, runs in blocks if size and not runs]

    assert ours.statements.total == sum(size for _, _, size, _ in blocks)
    assert ours.statements.covered == sum(size for _, _, size, runs in blocks if runs)
    assert all(line in block for line, block in zip(ours.uncovered_lines, missed, strict=True))
