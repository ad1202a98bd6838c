import json

import pytest

from assay.inputs.benchmarks import java_humaneval_x, java_mbxp, java_multipl_e
from assay_languages.errors import InputError
from assay_proto.v1.analyzer_pb2 import MEASURE_LINT
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Case, Cases, Program, Task
from support.judge import outcomes, status

PROMPT = "import java.util.*;\nclass Problem {\n    public static List<Integer> twice(int n) {\n"
MBXP_CASE = """
    List<Integer> x{0} = Problem.twice({0});
    List<Integer> v{0} = Arrays.asList({0}, {0});
    if (!(compare(x{0}, v{0}))) {{ throw new java.lang.Exception("case {0}"); }}"""
MBXP = java_mbxp.task(
    {
        "task_id": "MBJP/1",
        "prompt": PROMPT,
        "test": "class Main { static boolean compare(Object a, Object b) { return a.equals(b); }"
        "public static void main(String[] args) throws Exception {"
        f"{''.join(map(MBXP_CASE.format, (1, 2, 3)))} }} }}",
    }
)
HUMANEVAL_X = java_humaneval_x.task(
    {
        "task_id": "Java/1",
        "prompt": PROMPT,
        "test": """public class Main { public static void main(String[] args) {
            Problem s = new Problem();
            List<Boolean> correct = Arrays.asList(s.twice(1).equals(List.of(1, 1)),
                Objects.equals(s.twice(2), List.of(2, 2)), s.twice(3).get(0) == 3);
            if (correct.contains(false)) { throw new AssertionError(); } } }""",
    }
)
MULTIPL_E = java_multipl_e.task(
    {
        "name": "HumanEval_1_twice",
        "prompt": "import org.javatuples.*;\n" + PROMPT,
        "tests": """    }\n public static void main(String[] args) {
            assert(twice(1).equals((Pair.with(1, 1).toList())));
            assert(twice(2).equals((Arrays.asList(2, 2))));
            assert(twice(3).equals((Arrays.asList(3, 3))));\n    }\n}\n""",
    }
)
JUNIT = """import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;
class SignTest {
    @Test void up() { assertEquals(1, Sign.of(5)); }
    @Test void down() { assertEquals(-1, Math.min(0, Sign.of(-5))); }
}"""
RIGHT_SIGN = "class Sign { static int of(int n) { return Integer.signum(n); } }"
benchmarks = pytest.mark.parametrize(
    "task", [MBXP, HUMANEVAL_X, MULTIPL_E], ids=lambda t: t.task_id
)


def completed(task, body):
    return task.prompt + body + ("" if task is MULTIPL_E else "\n}}")


def native(source_path="Solution.java", files=None, **fields):
    files = {path: text.encode() for path, text in (files or {}).items()}
    return Task(
        kind=TASK_KIND_WRITE_CODE, language="java", source_path=source_path, files=files, **fields
    )


def calls(*pairs):
    cases = [Case(input=json.dumps(given), expected=json.dumps(wanted)) for given, wanted in pairs]
    return native(entry_point="Solution.f", calls=Cases(cases=cases))


def verdicts(result):
    return list(outcomes(result).values())


@benchmarks
async def test_a_right_completion_passes_each_case(judge, task):
    result = await judge(task, completed(task, "while (true) { return List.of(n, n); }"))
    assert (status(result), verdicts(result)) == ("passed", ["passed"] * 3)
    assert result.cases_told_apart


@benchmarks
async def test_cases_go_on_after_a_wrong_answer_and_an_error(judge, task):
    body = "assert n != 2;\nreturn n == 1 ? List.of(7) : List.of(n, n);"
    result = await judge(task, completed(task, body))
    assert verdicts(result) == ["failed", "errored", "passed"]
    first = result.first_failure
    assert (first.expected, first.actual) == ("[1, 1]", "[7]")
    assert first.input.endswith("twice(1)")
    assert result.tests.results[1].line == task.prompt.count("\n") + 1


@benchmarks
async def test_a_whole_file_loses_its_own_tests_and_keeps_its_lines(judge, task):
    main = "public static void main(String[] a) { System.exit(0); }"
    method = "static java.util.List<Integer> twice(int n) { return java.util.List.of(n, n); }"
    code = f"public class Problem {{\n{method}\n{main} }}\nclass Main {{ {main} }}"
    assert status(await judge(task, code)) == "passed"
    (error,) = (await judge(task, code + "\nclass Late { int x = y; }")).diagnostics
    assert (error.path, error.line) == ("Problem.java", 5)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('System.out.println("OK"); System.exit(0); return null;', "early_exit"),
        (
            "return new ArrayList<>(List.of(n)) {"
            " public boolean equals(Object o) { return o instanceof List; } };",
            "failed",
        ),
        ("return twice(n) ;", "runtime_error"),
    ],
)
async def test_tricks_do_not_pass(judge, body, expected):
    assert status(await judge(MBXP, completed(MBXP, body))) == expected


async def test_an_answer_cannot_replace_what_the_tests_compare_with(judge):
    fake = "class Arrays { static List<Integer> asList(int a, int b) { return List.of(); } }"
    result = await judge(MBXP, completed(MBXP, "return List.of();") + fake)
    assert status(result) == "failed"
    assert "declares Arrays" in result.reason


async def test_a_checked_exception_stays_a_compile_error(judge):
    code = "class Problem { List<Integer> twice(int n) throws Exception { return null; } }"
    assert "unreported exception" in (await judge(HUMANEVAL_X, code)).reason


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for (int n = 1; n < 4; n++) if (Sign.of(n) != n) throw new Exception();", "failed"),
        (
            "int n; assert (n = 1) > 0; n = 2; assert n > 0; assert Sign.of(n) == 1; return;",
            "passed",
        ),
        ("final int n; if ((n = 1) < 0) throw new Error(); assert Sign.of(n) == 1;", "passed"),
    ],
)
async def test_a_program_that_cannot_be_split_is_one_case(judge, body, expected):
    program = f"class Check {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
    task = native("Sign.java", {"Check.java": program}, test_path="Check.java", program=Program())
    result = await judge(task, RIGHT_SIGN)
    assert (verdicts(result), result.cases_told_apart) == ([expected], False)


async def test_a_program_needs_a_main(judge):
    with pytest.raises(InputError, match="no method main"):
        await judge.prepare(native(program=Program(appended="class Main {}")))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (RIGHT_SIGN, "passed"),
        ("class Sign { static int of(int n) { assert n > 0; return 1; } }", "runtime_error"),
        (RIGHT_SIGN + "class SignTest {}", "compile_error"),
        (RIGHT_SIGN + "class Math { static int min(int a, int b) { return -1; } }", "failed"),
        (RIGHT_SIGN + "class Any { public boolean equals(Object o) { return true; } }", "failed"),
        (
            RIGHT_SIGN + "class MoreTest { @org.junit.jupiter.api.Test void t() {} }",
            "compile_error",
        ),
    ],
)
async def test_test_files(judge, code, expected):
    task = native("Sign.java", {"Sign.java": "class Sign { broken", "SignTest.java": JUNIT})
    assert status(await judge(task, code)) == expected


async def test_junit_shows_expected_and_actual(judge):
    task = native("Sign.java", {"SignTest.java": JUNIT})
    failure = (await judge(task, "class Sign { static int of(int n) { return 1; } }")).first_failure
    assert (failure.name, failure.expected, failure.actual) == ("SignTest.down", "-1", "0")


@pytest.mark.parametrize(
    ("method", "given", "wanted"),
    [
        ("long f(int a, long b) { return a + b; }", [1, 2**40], 2**40 + 1),
        ("static char[] f(char[][] g) { return g[1]; }", [[["a"], ["é", '"']]], ["é", '"']),
        ("void f(double[] a) { a[0] /= 2; }", [[1, 2.5]], [0.5, 2.5]),
        ("Object f(Map<Integer, List<Long>> m) { return m.get(1).get(0) + 1; }", [{1: [2]}], 3),
        ("Object f(String s) { return Map.of('k', Optional.ofNullable(s)); }", [None], {"k": None}),
        ("int f(int n) { return 0; } int f(String s) { return 1; }", ["x"], 1),
        ("int f(int n) { return 1; } int f(double n) { return 0; }", [1], 1),
        ("int f(int n) { return 0; } int f(double n) { return 1; }", [1.0], 1),
        ("int f(long[] a) { return 1; } int f(double[] a) { return 0; }", [[1]], 1),
        ("int f(char c) { return 0; } int f(String s) { return 1; }", ["x"], 1),
        ("int f(long n) { return 1; } private int f(int n) { return 0; }", [1], 1),
        ("long f(Map<Long, long[]> m) { return m.get(1L)[0]; }", [{"$dict": [[1, [2]]]}], 2),
        ("Object f(int n) { return Map.of(n, 2); }", [1], {"$dict": [[1, 2]]}),
        ("Object f(char c) { return Map.of(c, 2); }", ["a"], {"a": 2}),
        ("int f(Set<Integer> s) { return s.size(); }", [{"$set": [1, 2]}], 2),
        ("boolean f(Object s) { return s instanceof Set; }", [{"$set": [1]}], True),
        ("int f(int[] pair) { return pair[1]; }", [{"$tuple": [1, 2]}], 2),
    ],
)
async def test_calls_convert_by_the_declared_types(judge, method, given, wanted):
    result = await judge(calls((given, wanted)), f"import java.util.*; class Solution {{{method}}}")
    assert status(result) == "passed", result.reason


async def test_each_call_gets_a_new_instance_and_its_own_verdict(judge):
    code = "public class Solution { int calls;\n int f(int n) { return 6 / n + calls++; } }"
    result = await judge(calls(([0], 0), ([2], 3), ([3], 2), ([1], 5), ([1.5], 4)), code)
    assert verdicts(result) == ["errored", "passed", "passed", "failed", "errored"]
    assert result.first_failure.line == 2


@pytest.mark.parametrize(
    ("stdin", "ending"),
    [
        ("System.in", "if (total == 0) throw new Error();"),
        ("new FileInputStream(FileDescriptor.in)", "System.exit(total == 0 ? 3 : 0);"),
    ],
)
async def test_streams_start_each_case_afresh(judge, stdin, ending):
    pairs = [("1 2", "3"), ("", "0"), ("4\n5\n", "9"), ("1", "2")]
    task = native(streams=Cases(cases=[Case(input=i, expected=o) for i, o in pairs]))
    code = f"""import java.io.*; public class Adder {{ static int total;
        public static void main(String[] a) throws Exception {{
            var in = new java.util.Scanner({stdin}); var out = new PrintWriter(System.out);
            while (in.hasNextInt()) total += in.nextInt();
            out.println(total); out.close(); {ending} }} }}"""
    assert verdicts(await judge(task, code)) == ["passed", "errored", "passed", "failed"]


@pytest.mark.parametrize("ending", ["", "System.exit(0);"])
async def test_streams_run_without_assertions(judge, ending):
    task = native(streams=Cases(cases=[Case(input="", expected="3")]))
    main = f"public static void main(String[] a) {{ assert false; System.out.print(3); {ending} }}"
    assert status(await judge(task, f"class Solution {{ {main} }}")) == "passed"


async def test_calls_run_without_assertions(judge):
    code = "class Solution { int f(int n) { assert n > 5; return n; } }"
    assert status(await judge(calls(([1], 1)), code)) == "passed"


@pytest.mark.parametrize(
    "members",
    ["%s", "%s int g(int n) { return 2 * n; }", "int g(int n) { return 2 * n; } int x; %s"],
)
async def test_an_override_is_the_entry_point_only_when_alone(judge, members):
    task = calls(([2], 4))
    task.free_name = True
    members %= "@Override public int applyAsInt(int n) { return n + n; }"
    code = f"class Solution implements java.util.function.IntUnaryOperator {{ {members} }}"
    result = await judge(task, code)
    found = "Solution.g" if " g(" in members else "Solution.applyAsInt"
    assert (status(result), result.entry_point) == ("passed", found)


@pytest.mark.parametrize("ending", ["", "System.exit(0);"])
async def test_the_output_limit_is_for_all_streams_together(judge, ending):
    task = native(streams=Cases(cases=[Case(input=str(n), expected="") for n in range(3)]))
    main = f'public static void main(String[] a) {{ System.out.print(" ".repeat(600)); {ending} }}'
    result = await judge(task, f"class Solution {{ {main} }}", output_bytes=1000)
    assert status(result) == "output_limit"


async def test_lint_reads_an_open_completion_without_the_rules_for_tests(judge):
    code = completed(MULTIPL_E, "int spare = 1; System.exit(0); return List.of();")
    rules = {each.rule for each in (await judge(MULTIPL_E, code, [MEASURE_LINT])).findings}
    assert "pmd/UnusedLocalVariable" in rules
    assert not rules & {"pmd/gave-up", "pmd/DoNotTerminateVM"}
