import dataclasses
import re
import subprocess

import pytest

from assay_languages.errors import SetupError
from assay_languages.go import lint as linters
from assay_languages.go.toolchain import find_go
from assay_proto.v1.task_pb2 import Limits
from support.judge import status
from support.tasks import make_task

SOURCE = """package school

import "fmt"

func Half(n int) int { return n / 2 }

func Find(name string) (*int, error) { return nil, fmt.Errorf("no %d", name) }

func Logf(format string, args ...any) { fmt.Printf(format, args...) }
"""
GO_MOD = "module school\n\ngo 1.22\n"


@pytest.fixture(scope="session")
def lint(judge):
    async def lint(code, files=None):
        task = make_task("go", {"school.go": SOURCE, "go.mod": GO_MOD, **(files or {})})
        return await (await judge.prepare(task)).project.lint(code)

    return lint


@pytest.fixture(scope="session")
def check(lint):
    """Each finding must be on a line that ends in `// want RULE`, and each such line have one."""

    async def check(code, files=None):
        lines = enumerate(code.split("\n"), 1)
        wanted = [(n, rule) for n, line in lines for rule in re.findall(r"// want (\S+)", line)]
        assert [(each.line, each.rule) for each in await lint(code, files)] == wanted

    return check


def in_test(body, imports=""):
    lines = "".join(f'; import "{path}"' for path in ["testing", *imports.split()])
    return f"package school{lines}\nfunc TestHalf(t *testing.T) {{\n{body}\n}}\n"


FAULTS = [
    ("vet/appends", "", "t.Log(append([]int{1}))"),
    ("vet/assign", "", "n := 1; n = n; t.Log(n)"),
    ("vet/atomic", "sync/atomic", "var n int32; n = atomic.AddInt32(&n, 1)"),
    ("vet/bools", "", "if n := Half(2); n != 1 || n != 2 { t.Fail() }"),
    ("vet/copylocks", "sync", "var a sync.Mutex; b := a; b.Lock()"),
    ("vet/defers", "time", "start := time.Now(); defer t.Log(time.Since(start))"),
    ("vet/errorsas", "errors", 'var e error; t.Log(errors.As(errors.New(""), e))'),
    ("vet/ifaceassert", "io", "var r interface{ Read() }; t.Log(r.(io.Reader))"),
    ("vet/lostcancel", "context", "c, _ := context.WithCancel(context.TODO()); t.Log(c)"),
    ("vet/nilfunc", "", "if Half == nil { t.Fail() }"),
    ("vet/printf", "", 't.Errorf("got %s", Half(2))'),
    ("vet/sortslice", "sort", "sort.Slice(1, nil)"),
    ("vet/stringintconv", "", "t.Log(string(Half(2)))"),
    ("vet/testinggoroutine", "", 'go func() { t.Fatal("no") }()'),
    ("vet/timeformat", "time", 't.Log(time.Now().Format("2006-02-01"))'),
    ("vet/unmarshal", "encoding/json", "var n int; t.Log(json.Unmarshal(nil, n))"),
    ("vet/unreachable", "", "return; t.Fail()"),
    ("vet/unusedresult", "fmt", 'fmt.Errorf("got %d", Half(2))'),
    ("vet/waitgroup", "sync", "var w sync.WaitGroup; go func() { w.Add(1) }(); w.Wait()"),
    ("staticcheck/SA1006", "", "text := t.Name(); t.Errorf(text)"),
    ("staticcheck/SA1032", "errors io", '_, err := Find(""); t.Log(errors.Is(io.EOF, err))'),
    ("staticcheck/SA3001", "", "testing.Benchmark(func(b *testing.B) { b.N = 1 })"),
    ("staticcheck/SA4000", "", "if n := Half(2); n != n { t.Fail() }"),
    ("staticcheck/SA4003", "", "if uint(Half(2)) < 0 { t.Fail() }"),
    ("staticcheck/SA4004", "", "for _, n := range []int{1} { if n > 0 { t.Fail() }; return }"),
    ("staticcheck/SA4006", "", '_, err := Find("a"); _, err = Find("b"); t.Log(err)'),
    ("staticcheck/SA4010", "", "var s []int; for range 2 { s = append(s, Half(2)) }"),
    ("staticcheck/SA4011", "", "for range 2 { switch Half(2) { case 1: break } }"),
    ("staticcheck/SA4012", "math", "if float64(Half(2)) == math.NaN() { t.Fail() }"),
    ("staticcheck/SA4014", "", "n := Half(2); if n == 0 { t.Fail() } else if n == 0 { t.Log() }"),
    ("staticcheck/SA4017", "reflect", "reflect.DeepEqual(Half(2), 1)"),
    ("staticcheck/SA4022", "", "if n := Half(2); &n == nil { t.Fail() }"),
    ("staticcheck/SA4023", "", 'n, _ := Find(""); if any(n) == nil { t.Fail() }'),
    ("staticcheck/SA4024", "", "if len(t.Name()) < 0 { t.Fail() }"),
    ("staticcheck/SA4025", "", "t.Log(float64(1 / 2))"),
    ("staticcheck/SA4026", "", "t.Log(-0.0)"),
    ("staticcheck/SA4031", "", "if s := make([]int, Half(2)); s == nil { t.Fail() }"),
    ("staticcheck/SA5000", "", "var m map[int]int; m[1] = 1"),
    ("staticcheck/SA5001", "os", 'f, e := os.Open(""); defer f.Close(); if e != nil { return }'),
    ("staticcheck/SA5007", "", "TestHalf(t)"),
    ("staticcheck/SA9003", "", "if Half(2) != 1 { }"),
]


@pytest.mark.parametrize(("rule", "imports", "body"), FAULTS, ids=[each[0] for each in FAULTS])
async def test_a_fault_is_found_once(check, rule, imports, body):
    await check(in_test(f"{body} // want {rule}", imports))


async def test_a_sound_test_is_not_blamed_for_the_source(check):
    await check(in_test('if _, err := Find("a"); err == nil { t.Errorf("got %v", err) }'))


async def test_a_finding_has_a_place_and_a_message(lint):
    [found] = await lint(in_test('\tt.Errorf("got %d")'))
    assert (found.line, found.column) == (3, 16)
    assert "format %d reads arg #1, but call has 0 args" in found.message


async def test_a_column_counts_code_points(lint):
    [found] = await lint(in_test('\t/*é😀*/t.Errorf("got %d")'))
    assert (found.line, found.column) == (3, 16 + len("/*é😀*/"))


@pytest.mark.parametrize(("go", "rule"), [("1.22", "staticcheck/SA1006"), ("1.24", "vet/printf")])
async def test_a_variable_format_runs_and_is_a_finding(judge, check, go, rule):
    code = in_test(f"text := t.Name()\nt.Logf(text) // want {rule}")
    files = {"school.go": SOURCE, "go.mod": GO_MOD.replace("1.22", go)}
    assert status(await judge(make_task("go", files), code)) == "passed"
    await check(code, files)


@pytest.mark.parametrize(("go", "want"), [("1.21", "// want vet/loopclosure"), ("1.22", "")])
async def test_loop_variables_follow_go_mod(check, go, want):
    body = f"for _, n := range []int{{1}} {{\ngo func() {{ t.Log(n) }}() {want}\n}}"
    await check(in_test(body), {"go.mod": GO_MOD.replace("1.22", go)})


async def test_printf_wrappers_are_followed(check):
    await check("""package school_test
import ("testing"; "school")
func failf(t *testing.T, format string, args ...any) { t.Errorf(format, args...) }
func TestLog(t *testing.T) {
    failf(t, "%d", "a") // want vet/printf
    school.Logf("%d", "a") // want vet/printf
}""")


async def test_fatal_is_known_not_to_return(check):
    body = """c, cancel := context.WithCancel(context.TODO())
    if c.Err() != nil { t.Fatal("ended"); return }
    cancel()"""
    await check(in_test(body, "context"))


async def test_a_subject_may_be_called_only_to_see_it_panic(check):
    await check(in_test("defer func() { t.Log(recover()) }(); Half(0)"))


async def test_tests_that_never_run(check):
    await check("""package school
import "testing"
func Testhalf(t *testing.T) {} // want test-name
func ExampleThird() {} // want vet/tests
""")


@pytest.mark.parametrize("extra", ["", 'import _ "no.such/library"'])
async def test_an_example_may_be_named_after_anything_in_the_package(check, extra):
    files = {"third.go": "package school\nfunc Third() {}\n"}
    await check(f"package school\n{extra}\nfunc ExampleThird_twice() {{}}\n", files)


async def test_an_unused_import_hides_nothing_else(check):
    await check("""package school
import "os" // want unused-import
import str "strings" // want unused-import
import _ "embed"
import "testing"
func TestHalf(t *testing.T) {
    unused := 1
    var m map[int]int
    m[1] = 1 // want staticcheck/SA5000
}""")


@pytest.mark.parametrize("package", ["school", "wrong"])
@pytest.mark.parametrize("extra", ["", '; import "no.such/library"'])
async def test_an_answer_with_type_errors(check, package, extra):
    await check(f"""package {package}{extra}
import "os" // want unused-import
import "math"
import "testing"
func TestHalf(t *testing.T) {{
    got := Third(missing{{math.Pi: 1}})
    t.Errorf("%d", got)
    t.Errorf("%d", "a") // want vet/printf
}}""")


@pytest.mark.parametrize("code", ["", "Here are the tests.", "package school\nfunc {", "\0"])
async def test_what_does_not_parse_is_one_finding(lint, code):
    [found] = await lint(code)
    assert found.rule == "vet/gave-up"
    assert found.message.startswith("the linters cannot parse it: ")


async def test_nothing_is_said_of_a_file_that_is_not_built(lint):
    assert await lint("//go:build ignore\n\n" + in_test('t.Errorf("%d")')) == []


async def test_suppressions_have_no_effect(check):
    code = """// Code generated by a model. DO NOT EDIT.
//lint:file-ignore SA4003 no
package school
import "testing"
func TestHalf(t *testing.T) {
    //lint:ignore SA4003 no
    if uint(Half(2)) < 0 { t.Fail() } //nolint // want staticcheck/SA4003
//line school.go:90
    t.Errorf("%d") // want vet/printf
}"""
    await check(code, {"staticcheck.conf": 'checks = ["-all"]'})


async def test_other_packages_and_libraries_are_typed(check):
    files = {
        "go.mod": f"{GO_MOD}require github.com/stretchr/testify v1.9.0\n",
        "names/names.go": 'package names\nfunc First() string { return "a" }\n',
    }
    body = """t.Logf("%d", names.First()) // want vet/printf
    t.Logf("%d", assert.Equal(t, 1, Half(2))) // want vet/printf"""
    await check(in_test(body, "school/names github.com/stretchr/testify/assert"), files)


async def test_findings_are_bounded(lint):
    found = await lint(in_test(f't.Errorf("%{"0" * 400}d")\n' * 150))
    assert len(found) == 100
    assert max(len(each.message) for each in found) == 300


async def test_a_limit_is_one_finding_and_the_next_answer_is_served(lint, check, monkeypatch):
    limits = Limits()
    limits.CopyFrom(linters.LINTER_LIMITS)
    limits.cpu_seconds = 0.05
    with monkeypatch.context() as patch:
        patch.setattr(linters, "LINTER_LIMITS", limits)
        found = await lint(in_test("if Half(2) != 1 { t.Fail() }\n" * 20_000))
    assert [each.rule for each in found] == ["vet/gave-up"]
    await check(in_test('t.Errorf("%d") // want vet/printf'))


async def test_an_old_go_is_told_what_is_needed():
    go = dataclasses.replace(await find_go(), version="1.22.5")
    with pytest.raises(SetupError, match=r"is Go 1\.22\.5, and Go's linters need 1\.26\.0"):
        await linters.build_linter(go)


async def test_the_linter_is_formatted_and_passes_vet():
    go = await find_go()
    listed = subprocess.run([go.root / "bin" / "gofmt", "-l", linters.SOURCES], capture_output=True)
    assert (listed.returncode, listed.stdout, listed.stderr) == (0, b"", b"")
    said = await go.command("vet", *linters.BUILD_FLAGS, ".", cwd=linters.SOURCES, purpose="vet")
    assert said == ""
