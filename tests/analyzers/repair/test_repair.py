import pytest

from assay_analyzers.prepared import analyze
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest
from assay_proto.v1.result_pb2 import LEVEL_CORRECT
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Case, Cases, Task
from support.judge import status
from support.tasks import make_task

PYTHON = make_task("python", {"calc.py": "def twice(n):\n    return 2 * n\n"})
GO = make_task(
    "go",
    {
        "calc.go": "package calc\n\nfunc twice(n int) int { return 2 * n }\n",
        "go.mod": "module example.com/calc\n\ngo 1.22\n",
    },
)
JAVA = make_task(
    "java",
    {
        "src/main/java/app/Calc.java": (
            "package app;\npublic class Calc { enum Size { S, M, L }\n"
            "static int twice(int n) { return 2 * n; } }"
        )
    },
)
GO_TEST = "func TestTwice(t *testing.T) { if %s != 4 { t.Fail() } }\n"
JUNIT = "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n"
JAVA_TEST = "{ @Test void doubles() { assertEquals(4, %s); } }"


def solution_task(language, path, entry_point):
    cases = Cases(cases=[Case(input="[4, 6]", expected="2")])
    kind = TASK_KIND_WRITE_CODE
    return Task(
        kind=kind, language=language, source_path=path, entry_point=entry_point, calls=cases
    )


async def repaired(judge, task, code):
    strict = await judge(task, code)
    request = AnalyzeRequest(code=code, measures=[MEASURE_RUN], repair=True)
    result = await analyze(await judge.prepare(task), request)
    assert (result.status, result.compiled) == (strict.status, strict.compiled)
    return result.repair if result.HasField("repair") else None


SLIPS = {
    "python-imports": (
        PYTHON,
        '"""Tests."""\nfrom __future__ import annotations\n'
        "def test_it():\n    time = 2\n    assert twice(time) == pytest.approx(math.sqrt(16))",
        ["imported math", "imported pytest", "imported twice"],
    ),
    "python-function-named-as-its-module": (
        PYTHON,
        "def test_it():\n    assert random() < time.time()",
        ["imported random", "imported time"],
    ),
    "python-made-up-module": (
        PYTHON,
        "from your_module import twice as f\ndef test_it():\n    assert f(2) == 4",
        ["imported from calc in place of your_module"],
    ),
    "python-made-up-qualifier": (
        PYTHON,
        "import nowhere\nimport solution\ndef test_it():\n    assert solution.twice(2) == 4",
        ["removed the import of nowhere", "imported calc in place of solution"],
    ),
    "python-package": (
        make_task("python", {"src/calc/__init__.py": "def twice(n):\n    return 2 * n\n"}),
        "from mine import twice\ndef test_it():\n    assert twice(2) == 4",
        ["imported from calc in place of mine"],
    ),
    "python-class": (
        PYTHON,
        "import calc\nclass Checks:\n    def test_it(self):\n        assert calc.twice(2) == 4",
        ["renamed class Checks to TestChecks"],
    ),
    "go-imports": (
        GO,
        'package calc\nimport "os"\nimport (\n"fmt"\n)\n' + GO_TEST % "twice(int(math.Sqrt(4)))",
        [
            "removed the unused import of os",
            "removed the unused import of fmt",
            "imported math",
            "imported testing",
        ],
    ),
    "go-imports-on-one-line": (
        GO,
        'package calc; import "io"; import ("os"; "testing"; "fmt")\n' + GO_TEST % "twice(2)",
        [f"removed the unused import of {path}" for path in ("io", "os", "fmt")],
    ),
    "go-wrong-package": (
        GO,
        'package main\nimport "testing"\n' + GO_TEST % "twice(2)",
        ["set the package to calc"],
    ),
    "go-no-package": (GO, 'import "testing"\n' + GO_TEST % "twice(2)", ["set the package to calc"]),
    "go-made-up-path": (
        GO,
        'package calc_test\nimport (\n"testing"\n"your/pkg"\n)\n' + GO_TEST % "pkg.twice(2)",
        ["set the package to calc", "removed the import of your/pkg", "dropped the qualifier pkg"],
    ),
    "go-module-in-a-folder": (
        make_task(
            "go",
            {
                "app/calc.go": "package calc\n",
                "app/units/units.go": "package units\nconst Four = 4\n",
                "app/go.mod": "\ufeffmodule example.com/calc\n\ngo 1.22\n",
            },
        ),
        'package calc\nimport "testing"\n' + GO_TEST % "units.Four",
        ["imported units"],
    ),
    "java-imports": (
        JAVA,
        "package app;\nclass CalcTest " + JAVA_TEST % "twice(List.of(Size.S, Size.M).size())",
        [f"imported {name}" for name in ("Test", "List", "assertEquals", "twice", "Size")],
    ),
    "java-package-and-class": (
        JAVA,
        JUNIT + "public class Checks " + JAVA_TEST % "Calc.twice(2)",
        ["set the package to app", "renamed class Checks to CalcTest"],
    ),
    "java-bare-import": (
        JAVA,
        f"import Calc;\n{JUNIT}class CalcTest " + JAVA_TEST % "Calc.twice(2)",
        ["set the package to app", "removed the import of Calc"],
    ),
    "java-made-up-path": (
        JAVA,
        f"package app;\nimport com.example.Calc;\n{JUNIT}class CalcTest "
        + JAVA_TEST % "Calc.twice(2)",
        ["removed the import of com.example.Calc", "imported Calc"],
    ),
}


@pytest.mark.parametrize(("task", "code", "fixes"), SLIPS.values(), ids=SLIPS)
async def test_slips_in_tests_are_mended(judge, task, code, fixes):
    repair = await repaired(judge, task, code)
    assert sorted(repair.fixes) == sorted(fixes)
    assert (status(repair), repair.compiled) == ("passed", True)
    assert not repair.HasField("level")


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (
            solution_task("python", "solution.py", "Solution.common"),
            "class Answer:\n    def common(self, a: Any, b): return gcd(a, b)",
        ),
        (
            solution_task("java", "Solution.java", "Solution.common"),
            """package any; public class Answer { int common(int a, int b) {
                return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
            } }""",
        ),
        (
            solution_task("go", "solution.go", "common"),
            'package any\nimport "os"\n'
            "func common(a, b int) int { return int(math.Abs(float64(a - b))) }",
        ),
    ],
    ids=["python", "java", "go"],
)
async def test_slips_in_solutions_are_mended(judge, task, code):
    repair = await repaired(judge, task, code)
    assert (status(repair), repair.level) == ("passed", LEVEL_CORRECT), repair


@pytest.mark.parametrize(
    "example", ["a = int(input())\nprint(common(a, a))", "assert not common(1, 1)"]
)
async def test_an_example_that_stops_a_solution_from_loading_is_removed(judge, example):
    code = f"import math\ndef common(a, b): return math.gcd(a, b) * ONE\nONE = 1\n{example}\n"
    repair = await repaired(judge, solution_task("python", "solution.py", "common"), code)
    assert list(repair.fixes) == ["removed the example that begins on line 4"]
    assert status(repair) == "passed"


async def test_a_solution_joins_the_package_of_its_tests(judge):
    tests = f"package app;\n{JUNIT}class CalcTest " + JAVA_TEST % "Calc.twice(2)"
    task = make_task("java", {JAVA.test_path: tests}, JAVA.source_path)
    task.kind = TASK_KIND_WRITE_CODE
    repair = await repaired(judge, task, "class Calk { static int twice(int n) { return n + n; } }")
    assert list(repair.fixes) == ["set the package to app", "renamed class Calk to Calc"]
    assert status(repair) == "passed"


async def test_wrong_logic_stays_wrong(judge):
    repair = await repaired(judge, PYTHON, "def test_it():\n    assert twice(2) == 5")
    assert (list(repair.fixes), status(repair)) == (["imported twice"], "failed")


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (PYTHON, "from calc import twice\ndef test_it():\n    assert twice(2) == 4"),
        (PYTHON, "from calc import twice\ndef test_it():\n    assert twice(2) == thrice(2)"),
        (GO, 'package calc\nimport "testing"\n' + GO_TEST % 'twice("2")'),
        (GO, 'package calc\nimport "testing"\nfunc TestIt(t *testing.T) { assert.True(t, true) }'),
        (JAVA, "package app;\nclass CalcTest {}\nimport java.util.List;"),
        (solution_task("python", "solution.py", "gcd"), "assert gcd(4, 6) == 2"),
        (solution_task("python", "solution.py", "f"), "def f(a, b): return a[b]\nprint(1)"),
    ],
    ids=["passes", "unknown", "wrong-type", "no-library", "syntax", "import-solves-it", "example"],
)
async def test_there_is_no_repair_without_a_slip(judge, task, code):
    assert await repaired(judge, task, code) is None
