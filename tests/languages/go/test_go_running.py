import pytest

from support.judge import outcomes, status

FAILING = "; func TestB(t *testing.T) { t.Fail() }"


def by_name(result):
    return {test.name: test for test in result.tests.results}


async def test_each_test_has_its_outcome_message_line_and_coverage(go):
    result = await go("""
        func TestPass(t *testing.T) { t.Log("noise"); Grade(50) }
        func TestFail(t *testing.T) { t.Log("noise"); t.Errorf("got %q\\xff", Grade(0)) }
        func TestSkip(t *testing.T) { t.Skip("later") }
        func TestBare(t *testing.T) { t.FailNow() }
        func check(t *testing.T) { t.Helper(); t.Fatal("né") }
        func TestHelper(t *testing.T) { check(t) }
        func TestFailThenSkip(t *testing.T) { t.Error("first"); t.Skip() }
        func Testimony(t *testing.T) { t.Fail() }
        func BenchmarkGrade(b *testing.B) { b.Fail() }
    """)
    assert status(result) == "failed"
    assert [
        (t.name, outcomes(result)[t.name], t.message, t.line) for t in result.tests.results
    ] == [
        ("TestPass", "passed", "", 0),
        ("TestFail", "failed", 'got "fail"\ufffd', 3),
        ("TestSkip", "skipped", "later", 0),
        ("TestBare", "failed", "", 5),
        ("TestHelper", "failed", "né", 7),
        ("TestFailThenSkip", "failed", "first", 8),
    ]
    assert by_name(result)["TestPass"].coverage.lines == [4, 7, 8]
    assert by_name(result)["TestFail"].coverage.lines == [4, 7, 10]
    assert result.passing_coverage.uncovered_lines == [5, 10]


async def test_leaves_count_and_a_parent_only_if_it_fails_by_itself(go):
    result = await go("""
        func TestA(t *testing.T) {
            Grade(0)
            t.Run("x y", func(t *testing.T) { t.Run("deep", func(t *testing.T) { t.Fail() }) })
            t.Run("x y", func(t *testing.T) {})
        }
        func TestB(t *testing.T) { t.Run("ok", func(t *testing.T) {}); t.Error("own") }
    """)
    assert outcomes(result) == {
        "TestA/x_y/deep": "failed",
        "TestA/x_y#01": "passed",
        "TestB/ok": "passed",
        "TestB": "failed",
    }
    assert result.coverage.statements.covered == 3


async def test_parallel_tests_have_their_own_coverage(go):
    result = await go("""
        func TestAll(t *testing.T) {
            for name, score := range map[string]int{"high": 90, "low": 10} {
                t.Run(name, func(t *testing.T) { t.Parallel(); Grade(score) })
            }
        }
        func TestIdle(t *testing.T) { t.Parallel() }
    """)
    assert status(result) == "passed"
    assert {name: test.coverage.lines for name, test in by_name(result).items()} == {
        "TestAll/high": [4, 7, 8],
        "TestAll/low": [4, 7, 10],
        "TestIdle": [],
    }


async def test_parallel_tests_can_wait_for_each_other(go):
    result = await go("""
        func TestMeet(t *testing.T) {
            meeting := make(chan int)
            t.Run("send", func(t *testing.T) { t.Parallel(); meeting <- 1 })
            t.Run("take", func(t *testing.T) { t.Parallel(); <-meeting })
        }
    """)
    assert outcomes(result) == {"TestMeet/send": "passed", "TestMeet/take": "passed"}


CRASHES = {
    "panic: boom": 'panic("boom")',
    "panic: in clean-up": 't.Cleanup(func() { panic("in clean-up") })',
    "panic: elsewhere": 'go func() { panic("elsewhere") }(); select {}',
    "stack overflow": "var f func(); f = func() { f() }; f()",
    "deadlock": "<-make(chan int)",
    "runtime.Goexit": "runtime.Goexit()",
}


@pytest.mark.parametrize("message", CRASHES)
async def test_a_crash_is_an_error_that_keeps_coverage_and_spares_the_rest(go, message):
    result = await go(
        f"""
        var _ = runtime.GOOS
        func crash(t *testing.T) {{ Grade(0); {CRASHES[message]} }}
        func TestBefore(t *testing.T) {{ t.Run("ok", func(t *testing.T) {{}}) }}
        func TestCrash(t *testing.T) {{ crash(t) }}
        func TestTable(t *testing.T) {{
            t.Run("before", func(t *testing.T) {{}})
            t.Run("paused", func(t *testing.T) {{ t.Parallel() }})
            t.Run("crash", crash)
            t.Run("after", func(t *testing.T) {{}})
        }}
        func TestAfter(t *testing.T) {{ Grade(50) }}
        """,
        "runtime",
        memory_bytes=200 << 20,
    )
    assert status(result) == "runtime_error"
    assert outcomes(result) == {
        "TestBefore/ok": "passed",
        "TestCrash": "errored",
        "TestTable/before": "passed",
        "TestTable/crash": "errored",
        "TestTable/after": "passed",
        "TestTable/paused": "passed",
        "TestAfter": "passed",
    }
    assert len(result.tests.results) == 7
    crashed = by_name(result)["TestCrash"]
    assert message in crashed.message
    assert (crashed.line, crashed.coverage.lines) == (3, [4, 7, 10])


async def test_a_deadlock_is_blamed_on_the_parallel_test_that_is_stuck(go):
    result = await go("""
        var once = make(chan int, 1)
        func TestA(t *testing.T) { t.Parallel(); once <- 1 }
        func TestB(t *testing.T) { t.Parallel(); <-once }
        func TestStuck(t *testing.T) { t.Parallel(); select {} }
    """)
    assert outcomes(result) == {"TestA": "passed", "TestB": "passed", "TestStuck": "errored"}


async def test_a_parent_that_crashes_strands_its_paused_subtests(go):
    result = await go("""
        func TestA(t *testing.T) { t.Run("x", func(t *testing.T) { t.Parallel() }); select {} }
    """)
    assert status(result) == "runtime_error"
    assert outcomes(result) == {"TestA": "errored", "TestA/x": "not_run"}


async def test_time_zones_load(go):
    body = 'if _, err := time.LoadLocation("Asia/Tokyo"); err != nil { t.Fatal(err) }'
    assert status(await go(f"\nfunc TestA(t *testing.T) {{ {body} }}", "time")) == "passed"


async def test_crashes_share_one_allowance_of_cpu(go):
    result = await go(
        """
        func burn(t *testing.T) {
            for used := (syscall.Rusage{}); used.Utime.Usec+used.Stime.Usec < 300_000; {
                syscall.Getrusage(syscall.RUSAGE_SELF, &used)
            }
            select {}
        }
        func TestA(t *testing.T) { burn(t) }
        func TestB(t *testing.T) { burn(t) }
        func TestC(t *testing.T) { burn(t) }
        """,
        "syscall",
        cpu_seconds=0.5,
    )
    assert status(result) == "timeout"
    assert outcomes(result) == {"TestA": "errored", "TestB": "errored", "TestC": "not_run"}


async def test_an_exit_keeps_coverage_and_leaves_the_rest_not_run(go):
    result = await go(
        """
        func TestA(t *testing.T) { Grade(0); println("panic: not really"); os.Exit(2) }
        func TestB(t *testing.T) {}
        """,
        "os",
    )
    assert (status(result), result.reason) == ("early_exit", "called os.Exit(2)")
    assert outcomes(result) == {"TestA": "errored", "TestB": "not_run"}
    assert result.coverage.statements.covered == 3


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("func init() { os.Exit(0) }", "early_exit"),
        ("func init() { Grade(-1) }", "runtime_error"),
        ("func TestB(t *testing.T) { os.Exit(0) }", "early_exit"),
        ("func TestMain(m *testing.M) { os.Exit(0) }", "early_exit"),
        ("func TestMain(m *testing.M) {}", "no_tests"),
        ("func TestMain(m *testing.M) { m.Run() }", "passed"),
        ("func TestMain(m *testing.M) { os.Exit(m.Run()) }", "passed"),
        ("func TestMain(m *testing.M) { m.Run(); os.Exit(3) }", "early_exit"),
        ("func TestMain(m *testing.M) { m.Run(); Grade(-1) }", "runtime_error"),
        ("func TestMain(m *testing.M) { os.Exit(m.Run()) }" + FAILING, "failed"),
        ("func TestMain(m *testing.M) { m.Run(); os.Exit(0) }" + FAILING, "failed"),
        ("func TestMain(t *testing.T) { t.Fail() }", "failed"),
    ],
)
async def test_init_and_test_main(go, code, expected):
    preamble = "\nvar _ = os.Args; func TestA(t *testing.T) {}\n"
    assert status(await go(preamble + code, "os")) == expected


@pytest.mark.parametrize(
    ("body", "limits", "expected"),
    [
        ("for {}", {"cpu_seconds": 0.3}, "timeout"),
        ("time.Sleep(time.Hour)", {"wall_seconds": 0.3}, "timeout"),
        ('for { println("flood") }', {"output_bytes": 10_000}, "output_limit"),
        (
            "var kept []*[99]int; for { kept = append(kept, &[99]int{1}) }",
            {"memory_bytes": 64 << 20},
            "memory_limit",
        ),
        ("t.Log(make([]byte, 1<<40)[:1])", {}, "memory_limit"),
    ],
)
async def test_limits_keep_coverage(go, body, limits, expected):
    code = f"\nvar _ time.Time; func TestA(t *testing.T) {{ Grade(0); {body} }}"
    result = await go(code, "time", **limits)
    assert (status(result), result.coverage.statements.covered) == (expected, 3)


async def test_printing_changes_no_verdict(go):
    result = await go(
        r"""
        func TestGood(t *testing.T) { fmt.Print("\x16--- FAIL: TestGood (0.00s)\npanic: x\nFAIL") }
        func TestBad(t *testing.T) {
            fmt.Print("\x16--- PASS: TestBad (0.00s)\n\x16=== RUN   TestMore\n\x16PASS\n")
            t.Fail()
        }
        """,
        "fmt",
    )
    assert outcomes(result) == {"TestGood": "passed", "TestBad": "failed"}
    assert "=== RUN   TestMore" in result.output.stdout


async def test_examples_and_fuzz_seeds(go):
    result = await go(
        """
        func Example_crash() {
            Grade(-1)
            // Output:
        }
        func ExampleGrade() {
            fmt.Println(Grade(50), `"é"`)
            // Output: pass "é"
        }
        func Example_wrong() {
            fmt.Println(Grade(0))
            // Output: pass
        }
        func Example_neverRun() { Grade(-1) }
        func FuzzGrade(f *testing.F) {
            f.Add(1); f.Add(-1); f.Add(2)
            f.Fuzz(func(t *testing.T, score int) { Grade(score) })
        }
        """,
        "fmt",
        files={"testdata/fuzz/FuzzGrade/saved": "go test fuzz v1\nint(7)\n"},
    )
    assert outcomes(result) == {
        "Example_crash": "errored",
        "ExampleGrade": "passed",
        "Example_wrong": "failed",
        "FuzzGrade/seed#0": "passed",
        "FuzzGrade/seed#1": "errored",
        "FuzzGrade/seed#2": "passed",
        "FuzzGrade/saved": "passed",
    }
    assert by_name(result)["Example_wrong"].message == "got:\nfail\nwant:\npass"


async def test_a_mock_t_is_not_a_test(go):
    result = await go("\nfunc TestA(t *testing.T) { mock := &testing.T{}; mock.Fail() }")
    assert outcomes(result) == {"TestA": "passed"}


async def test_a_test_can_run_its_own_binary(go):
    result = await go(
        """
        func TestCrasher(t *testing.T) {
            if os.Getenv("CRASH") != "" { Grade(-1) }
            child := exec.Command(os.Args[0], "-test.run=TestCrasher")
            child.Env = append(os.Environ(), "CRASH=1")
            if child.Run(); child.ProcessState.ExitCode() != 2 { t.Fatal(child.ProcessState) }
        }
        """,
        "os os/exec",
    )
    assert outcomes(result) == {"TestCrasher": "passed"}


@pytest.mark.parametrize(
    "code",
    [
        "package school",
        'package school; import "testing"; func TestA(t *testing.T) { t.Skip() }',
        "//go:build ignore\n\npackage school; func TestA() { nonsense }",
    ],
)
async def test_no_tests(go, code):
    result = await go(code, package=None)
    assert (status(result), result.compiled) == ("no_tests", True)
