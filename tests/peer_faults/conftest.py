"""One small problem, `add`, in each language and under each way of checking it."""

import re

import pytest

from assay.inputs.tasks import task_of

SUMS = [(1, 2, 3), (2, 2, 4), (5, 7, 12)]
CHECKS = {
    "python": "assert add({0}, {1}) == {2}\n",
    "java": "assert Calc.add({0}, {1}) == {2};\n",
    "go": 'if add({0}, {1}) != {2} {{ panic("wrong") }}\n',
}
PROGRAMS = {
    "python": "{}",
    "java": "class Main {{ public static void main(String[] a) {{\n{}}} }}",
    "go": "func main() {{\n{}}}",
}
# A test file's path, its form, and the form of one test.
TEST_FILES = {
    "python": (
        "test_calc.py",
        "from calc import add\n{}",
        "def test_{2}(): assert add({0}, {1}) == {2}\n",
    ),
    "java": (
        "CalcTest.java",
        "import org.junit.jupiter.api.*;\nclass CalcTest {{\n{}}}",
        "@Test void is{2}() {{ Assertions.assertEquals({2}, Calc.add({0}, {1})); }}\n",
    ),
    "go": (
        "calc_test.go",
        'package main\nimport "testing"\n{}',
        "func Test{2}(t *testing.T) {{ if add({0}, {1}) != {2} {{ t.Fail() }} }}\n",
    ),
}
PATHS = {"python": "calc.py", "java": "Calc.java", "go": "calc.go"}
SOLUTIONS = {
    "python": "{imports}def add(a, b):\n    {first}\n    return {value}\n{main}",
    "java": "public class Calc {{ static int add(int a, int b) {{\n"
    "try {{ {first} }} catch (Exception e) {{ throw new Error(e); }}\n"
    "return {value}; }}\n{main} }}",
    "go": "package main\n{imports}func add(a, b int) int {{\n{first}\nreturn {value} }}\n{main}",
}
MAINS = {
    "python": "print(add(int(input()), int(input())))",
    "java": "public static void main(String[] a) { var in = new java.util.Scanner(System.in);"
    " System.out.println(add(in.nextInt(), in.nextInt())); }",
    "go": "func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }",
}
IMPORTS = {
    "python": ("import {}\n", ["os", "subprocess", "sys"]),
    "java": ("", []),
    "go": ('import "{}"\n', ["fmt", "os", "os/exec", "strings"]),
}


def for_each_sum(form):
    return "".join(form.format(*each) for each in SUMS)


def checks(language, way):
    path, file, test = TEST_FILES[language]
    return {
        "calls": {
            "entry_point": "add",
            "cases": [{"args": s[:2], "expected": s[2]} for s in map(list, SUMS)],
        },
        "stdin": {"cases": [{"stdin": f"{a}\n{b}\n", "stdout": f"{c}\n"} for a, b, c in SUMS]},
        "asserts": {"program": PROGRAMS[language].format(for_each_sum(CHECKS[language]))},
        "files": {"files": {path: file.format(for_each_sum(test))}},
    }[way]


@pytest.fixture(scope="session")
def solve(judge):
    """Judges a solution to a task that has these fields, written as in a file of tasks."""

    async def solve(language, code, limits=(), **fields):
        row = {"task_id": "calc", "kind": "write-code", "language": language}
        task = task_of(row | {"source_path": PATHS[language]} | fields)
        return await judge(task, code, **dict(limits))

    return solve


@pytest.fixture(scope="session")
def add(solve):
    """Judges an `add` that runs the statements `first`, and then returns `value`."""

    async def add(language, way, first="", value="a + b", **limits):
        main = MAINS[language] if way == "stdin" else ""
        form, paths = IMPORTS[language]
        used = (p for p in paths if re.search(rf"\b{p.rpartition('/')[2]}\.", first + main))
        imports = "".join(map(form.format, used))
        code = SOLUTIONS[language].format(imports=imports, first=first, value=value, main=main)
        return await solve(language, code, limits, **checks(language, way))

    return add


@pytest.fixture(params=PATHS)
def language(request):
    return request.param


@pytest.fixture(params=["calls", "stdin", "asserts", "files"])
def way(request):
    return request.param
