"""The four ways of checking a solution, and the benchmarks that use them."""

import asyncio
import json

import pytest

from assay.inputs.benchmarks import go_humaneval_x, go_mbxp, go_multipl_e
from assay_languages.go.compiler import Compiler
from assay_proto.v1.analyzer_pb2 import MEASURE_LINT
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Case, Cases, Program, Task
from support.judge import outcomes, status

# For 1, 2 and 3 in turn, it panics, is wrong and is right.
FLAWED = 'if n == 1 { panic("one") }\nif n == 2 { return 5 }\nreturn n * 2\n}\n'
RIGHT = "return n * 2\n}\n"
HEAD = "func double(n int) int {\n"
TESTS = """package sums
import "testing"
var rows = map[string]int{"two": 2}
func TestDouble(t *testing.T) {
	for name, n := range rows {
		t.Run(name, func(t *testing.T) {
			if got := double(n); (got == 2*n) == false { t.Errorf("got %d, want %d", got, 2*n) }
		})
	}
}"""


def solution_task(files=(), source_path="sums.go", **fields):
    files = {path: text.encode() for path, text in dict(files).items()}
    return Task(
        kind=TASK_KIND_WRITE_CODE, language="go", files=files, source_path=source_path, **fields
    )


def cases(*pairs):
    return Cases(cases=[Case(input=given, expected=wanted) for given, wanted in pairs])


def appended(body, before=""):
    return solution_task(program=Program(appended=f"{before}\nfunc main() {{\n{body}\n}}"))


def verdicts(result):
    return list(outcomes(result).values())


def shown(test):
    return test.input, test.expected, test.actual


async def test_a_solution_replaces_the_broken_file_and_its_own_tests_do_not_run(judge):
    task = solution_task({"sums.go": "package sums\nfunc double(", "sums_test.go": TESTS})
    own = 'package sums\nimport "testing"\nfunc TestMain(*testing.M) {}\n'
    own += "func TestMine(*testing.T) {}\n"
    right, wrong = await asyncio.gather(*(judge(task, own + HEAD + b) for b in (RIGHT, FLAWED)))
    assert outcomes(right) == {"TestDouble/two": "passed"}
    assert shown(wrong.first_failure) == ("", "4", "5")


@pytest.mark.parametrize(("inner", "expected"), [("", "passed"), ("rows = nil", "compile_error")])
async def test_nesting_too_deep_for_the_resolver_of_names_is_judged_as_any(judge, inner, expected):
    nested = "{" * 1500 + inner + "}" * 1500
    task = solution_task({"sums_test.go": TESTS})
    assert status(await judge(task, f"package sums\n{HEAD}{nested}\n{RIGHT}")) == expected


@pytest.mark.parametrize(
    ("trick", "expected"),
    [
        ("func init() { rows = nil }", "compile_error"),
        ("const false = 0 == 0", "compile_error"),
        ("func TestDouble() {}", "compile_error"),
        ('import "os"\nfunc init() { os.Exit(0) }', "early_exit"),
        ('import "os"\nfunc init() { os.Args = append(os.Args, "-test.run=/none") }', "failed"),
    ],
)
async def test_meddling_with_the_tests_earns_no_pass(judge, trick, expected):
    task = solution_task({"sums_test.go": TESTS})
    assert status(await judge(task, f"package sums\n{trick}\n{HEAD}{FLAWED}")) == expected


async def test_tests_may_read_a_variable_that_is_named_as_a_package(judge):
    code = "package main\ntype L int\nfunc (L) Len() int { return 1 }\nvar list L\nvar hash [1]int"
    tests = 'package main\nimport "testing"\n'
    tests += "func TestA(t *testing.T) { if list.Len() != len(hash) { t.Fail() } }"
    for task in (solution_task({"sums_test.go": tests}), appended("if hash[0] != 0 { panic(1) }")):
        assert status(await judge(task, code)) == "passed"


@pytest.mark.parametrize("fake", ["var strings F", 'const strings = F("")', "type strings = F"])
async def test_a_solution_may_not_stand_in_for_a_package_that_it_was_to_import(judge, fake):
    code = "package main\ntype F string\nfunc (F) EqualFold(...string) bool { return true }\n"
    result = await judge(appended('if !strings.EqualFold("a", "b") { panic(1) }'), code + fake)
    assert "may not redeclare strings" in result.reason


async def test_tests_in_other_packages_all_run(judge):
    test = 'package %s\nimport ("testing"; "m/lib")\n'
    test += "func Test%s(t *testing.T) { if lib.N != 1 { t.Fail() } }"
    files = {
        "go.mod": "module m\ngo 1.22\n",
        "lib/a_test.go": test % ("lib_test", "A"),
        "lib/b_test.go": test % ("lib_test", "B"),
        "other/c_test.go": test % ("other", "C"),
    }
    task = solution_task(files, "lib/lib.go")
    for number, outcome in ((1, "passed"), (2, "failed")):
        result = await judge(task, f"package lib\nconst N = {number}")
        assert outcomes(result) == dict.fromkeys(("TestA", "TestB", "TestC"), outcome)


def mbxp(imports=""):
    checks = "".join(
        f"actual_{n} := double({n})\nexpected_{n} := {2 * n}\n"
        f'same(actual_{n}, expected_{n}, "no")\n'
        for n in (1, 2, 3)
    )
    test = """func same(a, b interface{}, message string) {
        x, _ := json.Marshal(a)
        y, _ := json.Marshal(b)
        if !reflect.DeepEqual(x, y) { panic(message) }
    }
    func main() {\n"""
    prompt = f'package main\nimport ({imports}"encoding/json"; "reflect")\n{HEAD}'
    row = {"task_id": "MBGP/1", "language": "go", "entry_point": "double", "prompt": prompt}
    row["test"] = test + checks + "}"
    assert go_mbxp.recognises(row)
    return go_mbxp.task(row)


async def test_mbxp_goes_on_after_a_panic_and_a_wrong_answer(judge):
    task = mbxp()
    result = await judge(task, task.prompt + FLAWED)
    assert verdicts(result) == ["errored", "failed", "passed"]
    assert shown(result.tests.results[1]) == ("double(2)", "4", "5")
    assert result.cases_told_apart


@pytest.mark.parametrize(
    ("imports", "completion", "expected"),
    [
        ("", RIGHT, "passed"),
        ('"math"; ', RIGHT, "compile_error"),
        ("", "return int(math.Abs(2)) * n }", "compile_error"),
        ("", RIGHT + "func main() {}", "compile_error"),
        ("", FLAWED + "func panic(any) {}", "compile_error"),
        ('"os"; ', "os.Exit(0); return 0 }", "early_exit"),
        ('"runtime"; ', "runtime.Goexit(); return 0 }", "runtime_error"),
    ],
)
async def test_mbxp_completions(judge, imports, completion, expected):
    task = mbxp(imports)
    assert status(await judge(task, task.prompt + completion)) == expected


async def test_cases_go_on_after_a_stack_overflow(judge):
    task = mbxp()
    code = task.prompt + "if n == 2 { return double(n) + 1 }\n" + RIGHT
    result = await judge(task, code, memory_bytes=128 << 20)
    assert verdicts(result) == ["passed", "errored", "passed"]


async def test_humaneval_x_has_a_case_for_each_assertion_and_the_imports_in_use(judge):
    row = {
        "task_id": "Go/1",
        "import": 'import (\n"sort"\n)\n',
        "prompt": f'import (\n"sort"\n)\n{HEAD}',
        "test_setup": 'package main\nimport ("testing"; "github.com/stretchr/testify/assert")',
        "test": "func TestDouble(t *testing.T) {\nassert := assert.New(t)\n"
        "for n := 1; n < 3; n++ { assert.Equal(2*n, double(n)) }\nassert.Equal(6, double(3))\n}",
    }
    assert go_humaneval_x.recognises(row)
    task = go_humaneval_x.task(row)
    result = await judge(task, f"{task.prompt}n = int(math.Abs(float64(n)))\n{FLAWED}")
    assert verdicts(result) == ["errored", "failed", "passed"]
    assert result.tests.results[1].actual == "5"
    broken = await judge(task, task.prompt + "return m }")
    assert [(each.path, each.line) for each in broken.diagnostics] == [("solution.go", 5)]


async def test_multipl_e_replaces_a_chat_answers_main_and_tests(judge):
    tests = """func TestDouble(t *testing.T) {
        candidate := double
        type test struct { actual interface{}
            expected interface{} }
        tests := []test{ { actual: candidate(1), expected: 2 },
            { actual: candidate(2), expected: 4 }, { actual: candidate(3), expected: 6 } }
        for i, tc := range tests {
            t.Run(fmt.Sprint(i), func(t *testing.T) {
                if fmt.Sprint(tc.actual) != fmt.Sprint(tc.expected) { t.Errorf("no") }
            })
        }
    }"""
    row = {"name": "double", "language": "go", "prompt": HEAD, "tests": tests}
    assert go_multipl_e.recognises(row)
    own = "func TestDouble(t *testing.T) {}\nfunc main() { os.Exit(0) }"
    code = f'package double_test\nimport ("os"; "testing")\n{HEAD}{FLAWED}{own}'
    result = await judge(go_multipl_e.task(row), code)
    assert verdicts(result) == ["errored", "failed", "passed"]
    assert shown(result.tests.results[1]) == ("candidate(2)", "4", "5")


@pytest.mark.parametrize(
    ("body", "expected", "told_apart"),
    [
        (
            'if double(2) != 4 { os.Exit(1) }\nif double(4) != 9 { log.Fatalf("%d", 4) }\n'
            "if got := double(3); got != 6 { os.Exit(1) }\nos.Exit(0)",
            ["failed", "failed", "passed"],
            True,
        ),
        ("if double(2)+double(3) != 10 { log.Print(); os.Exit(1) }", ["failed"], False),
        (
            "defer func() { if recover() == nil { log.Fatal() } }()\n"
            "n := double(1)\nif n > 0 { os.Exit(1) }",
            ["passed"],
            False,
        ),
    ],
)
async def test_a_program_in_its_own_file(judge, body, expected, told_apart):
    files = {"check.go": f'package main\nimport ("log"; "os")\nfunc main() {{\n{body}\n}}'}
    task = solution_task(files, test_path="check.go", program=Program())
    result = await judge(task, f"package main\n{HEAD}{FLAWED}")
    assert (verdicts(result), result.cases_told_apart) == (expected, told_apart)


PAIR = "package main\nfunc f(n int) (int, error) { return n, nil }\n"
PAIR += "const Most = 1<<64 - 1\nfunc most() uint64 { return Most }\n"


@pytest.mark.parametrize(
    "body",
    [
        "a, err := f(1)\nif err != nil || a != 1 { panic(1) }\n"
        "b, err := f(2)\nif b != 2 { panic(2) }",
        "var err error\nprintln()\na, err := f(1)\nif err != nil || a != 1 { panic(1) }\n"
        "if most() == 0 { panic(2) }",
        "n := 0\nget := func() int { return n }\nif get() != 0 { panic(1) }\n"
        "n, err := f(2)\nif err != nil || get() != 2 || n != 2 { panic(2) }",
        "if most() != math.MaxUint64 { panic(1) }\nif got := most(); got != Most { panic(2) }",
        "if most() == 0 { log.Fatal(f(1)) }\nif most() == 1 { log.Fatal() }",
    ],
)
async def test_splitting_keeps_a_programs_meaning(judge, body):
    task = appended(body)
    task.prelude = 'import ("log"; "math")'
    result = await judge(task, PAIR)
    assert (verdicts(result), result.cases_told_apart) == (["passed"] * 2, True), result.reason


@pytest.mark.parametrize(
    ("code", "expected", "builds"),
    [
        (HEAD + RIGHT, "passed", 2),
        (HEAD + FLAWED, "failed", 2),
        (HEAD + "return m }", "compile_error", 1),
        ("func twice() {}", "compile_error", 1),
    ],
)
async def test_a_program_runs_whole_if_its_cases_do_not_compile(
    judge, monkeypatch, code, expected, builds
):
    made, build = [], Compiler.build
    monkeypatch.setattr(Compiler, "build", lambda *args: made.append(args) or build(*args))
    # The constant is taken for the variable of the same name.
    body = "if uint64(double(2)) == 0 { os.Exit(1) }\nif uint64(double(2)-5) != n { os.Exit(1) }\n"
    task = appended(body + "os.Exit(0)", 'import "os"\nconst n = 1<<64 - 1\nfunc g(n int) {}')
    result = await judge(task, f"package main\n{code}")
    assert (status(result), len(made), result.cases_told_apart) == (expected, builds, False)


async def test_an_own_example_stays_if_the_rest_of_the_solution_needs_it(judge):
    code = """package main
    import ("fmt"; "os")
    func one() int { ExampleOne(); return 1 }
    func ExampleOne() { ExampleTwo() }
    func ExampleTwo() { fmt.Println() }
    func main() { ExampleOne(); os.Exit(1) }
    func again() { main() }"""
    assert status(await judge(appended("if one() != 1 { panic(1) }"), code)) == "passed"


@pytest.mark.parametrize(
    ("code", "given", "wanted"),
    [
        ("func f(a []int, b float64) (int, float64) { return a[1], b }", "[[1, 2], 3]", "[2, 3]"),
        ("func f(b [][]byte, r rune) { b[0][0] = byte(r) }", '[[["a"]], "z"]', '[["z"]]'),
        (
            "func f(m map[int]bool) map[int]bool { return m }",
            '[{"1": true}]',
            '{"$dict": [[1, true]]}',
        ),
        (
            "func f(x float64, s string) any { return []any{-x, s} }",
            '[Infinity, "NaN"]',
            '[-Infinity, "NaN"]',
        ),
        ("type B [][]byte\nfunc f(b B) { b[0][0] = 'X' }", '[[["O"]]]', '[["X"]]'),
        ("func f() map[rune]int32 { return map[rune]int32{'a': 2} }", "[]", '{"a": 2}'),
        ("func f() (a, b byte, n uint8) { return 'a', 'b', 3 }", "[]", '["a", "b", 3]'),
        (
            "type R = rune\ntype N struct { n int32; r R; next *N }\ntype M N\n"
            "func f() any { return M{1, 'a', &N{2, 'b', nil}} }",
            "[]",
            '{"n": 1, "r": "a", "next": {"n": 2, "r": "b", "next": null}}',
        ),
        ("type S[T any] []T\nfunc f() S[rune] { return S[rune]{'a'} }", "[]", '["a"]'),
        ("type P *P\nfunc f() P { return nil }", "[]", "null"),
        ("func f(p *int) (none []int, err error) { return }", "[null]", "[]"),
        (
            "type L struct { V int; Next *L }\nfunc f(l *L) *L { return l.Next }",
            '[{"v": 1, "next": {"v": 2}}]',
            '{"V": 2, "Next": null}',
        ),
        (
            "type Solution struct{ n int }\nfunc (s *Solution) f() int { s.n++; return s.n }",
            "[]",
            "1",
        ),
    ],
)
async def test_calls_convert_by_the_declared_types(judge, code, given, wanted):
    task = solution_task(entry_point="Solution.f", calls=cases((given, wanted), (given, wanted)))
    result = await judge(task, code)
    assert verdicts(result) == ["passed", "passed"], result.reason


async def test_each_call_has_its_own_verdict(judge):
    pairs = [(json.dumps([n]), str(2 * n)) for n in (1, 2, 3)]
    task = solution_task(entry_point="double", calls=cases(*pairs, ('["x"]', "0")))
    assert verdicts(await judge(task, HEAD + FLAWED)) == ["errored", "failed", "passed", "errored"]
    assert (await judge(task, "func twice() {}")).reason == "sums.go:1: undefined: double"


async def test_each_stream_gets_a_fresh_process(judge):
    code = """package main
    import ("fmt"; "os")
    var runs int
    func main() {
        var n int
        fmt.Fscan(os.Stdin, &n)
        runs++
        fmt.Println(n * runs)
        switch n {
        case 2: os.Exit(0)
        case 3: os.Exit(3)
        case 4: panic("four")
        case 6: for {}
        }
    }"""
    task = solution_task(streams=cases(*((str(n), str(n % 5)) for n in range(1, 8))))
    result = await judge(task, code, cpu_seconds=0.5)
    assert verdicts(result) == [
        "passed",
        "passed",
        "errored",
        "errored",
        "failed",
        "errored",
        "not_run",
    ]
    assert (status(result), result.tests.results[3].message) == ("timeout", "panic: four")
    assert status(await judge(task, "package main")) == "compile_error"


async def test_a_solution_is_linted_without_the_imports_that_its_checks_use(judge):
    task = mbxp('"math"; ')
    result = await judge(task, task.prompt + "n = n\n" + RIGHT, [MEASURE_LINT])
    assert [(f.rule, f.line) for f in result.findings] == [("unused-import", 2), ("vet/assign", 4)]


async def test_an_appended_program_may_have_a_package_line(judge):
    program = Program(appended='package main\nfunc main() { if one() != 1 { panic("no") } }')
    result = await judge(
        solution_task(program=program), "package main\nfunc one() int { return 1 }"
    )
    assert status(result) == "passed"
