import pytest

from assay_languages.errors import InputError
from assay_proto.v1.analyzer_pb2 import MEASURE_LINT, MEASURE_RUN
from support.judge import outcomes, status
from support.tasks import make_task

TESTIFY = "module school\n\ngo 1.21.5\n\nrequire github.com/stretchr/testify v1.9.0 // indirect\n"
OTHER_FILES = {
    "other.go": 'package school; import "strings"; func shout(s string) string { return twice(s) }'
    "; var _ strings.Builder",
    "twice.go": "package school; func twice(s string) string { return s + s }",
    "windows_windows.go": "package school; func Grade() {}",
    "cmd/tool/main.go": "package main; func main() {}",
    "broken/broken.go": "package broken; nonsense",
    "report/report.go": 'package report; import "school"'
    "; func Line() string { return school.Grade(0) }",
    "report/internal/ink/ink.go": "package ink",
}


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("package school\nfunc f() { ((( }", 2, "expected"),
        ("func f() {}", 1, "expected 'package'"),
        ("package school\n\nvar x int = Grade(1)", 3, "cannot use Grade(1)"),
        ('package school\nimport "fmt"', 2, '"fmt" imported and not used'),
        ("\npackage main", 2, "found packages school (grades.go) and main"),
        ("package main_test", 1, "found packages school (grades.go) and main"),
        ('package school\nimport _ "school"', 2, "import cycle not allowed"),
        ('package school\nimport _ "example.com/x"', 2, "no required module provides"),
        ('package school\nimport _ "nosuch"', 2, "package nosuch is not in std"),
        ('package school\nimport _ "./report"', 2, "relative import paths"),
        ('package school\nimport _ "internal/testlog"', 2, "use of internal package"),
        ('package school\nimport _ "school/report/internal/ink"', 2, "use of internal package"),
        ('package school\nimport _ "school/cmd/tool"', 2, "is a program"),
        ('package school\nimport "C"', 1, "cgo"),
        ("package school\nfunc TestA() {}", 2, "must be: func TestA(t *testing.T)"),
        ("package school\nfunc TestMain() {}", 2, "must be: func TestMain(m *testing.M)"),
        ("package school\nfunc init() { _assayHit(0) }", 2, "undefined: _assayHit"),
        ("package school\nfunc twice() {}", 2, "twice redeclared"),
        ("package school\nfunc strings() {}", 2, "strings already declared"),
        ('package school_test\nimport "school"\nvar _ = school.twice', 3, "twice"),
        ('package school\nimport _ "embed"\n//go:embed no.txt\nvar s string', 3, "no matching"),
    ],
)
async def test_compile_errors_are_located(go, code, line, message):
    result = await go(code, package=None, files=OTHER_FILES)
    assert (status(result), result.compiled) == ("compile_error", False)
    first = result.diagnostics[0]
    assert (first.path, first.line) == ("grades_test.go", line)
    assert message in first.message


async def test_an_answer_can_break_the_source_and_is_told_where(go):
    result = await go("\nconst panic = 1")
    first = result.diagnostics[0]
    assert (first.path, first.line, first.column) == ("grades.go", 5, 3)


async def test_a_vet_finding_is_no_error(go):
    result = await go('\nfunc TestA(t *testing.T) { fmt.Printf("%d", "text") }', "fmt")
    assert status(result) == "passed"


@pytest.mark.parametrize(
    ("go_mod", "expected"),
    [
        ("module school\ngo 1.21\n", "compile_error"),
        ("module school\n", "compile_error"),
        ('\ufeff// Saved on Windows.\r\nmodule "school"\r\ngo 1.22\r\n', "passed"),
        (None, "passed"),
    ],
)
async def test_go_mod_sets_the_language(go, go_mod, expected):
    result = await go("\nfunc TestA(t *testing.T) { for range 3 {} }", files={"go.mod": go_mod})
    assert status(result) == expected


@pytest.mark.parametrize(
    ("version", "directive", "expected"),
    [("1.20", "", "passed"), ("1.21", "", "failed"), ("1.21", "//go:debug panicnil=1", "passed")],
)
async def test_go_mod_and_directives_set_godebug(go, version, directive, expected):
    code = f"""{directive}
        package school; import "testing"
        func TestA(t *testing.T) {{
            defer func() {{ if recover() != nil {{ t.Fail() }} }}()
            panic(nil)
        }}"""
    result = await go(code, package=None, files={"go.mod": f"module school\ngo {version}\n"})
    assert status(result) == expected


async def test_the_rest_of_the_package_takes_part(go):
    result = await go(
        """
        func TestA(t *testing.T) {
            if got := fmt.Sprint(shout("a"), mark(1), started, helper()); got != "aa! true 7" {
                t.Fatal(got)
            }
        }
        """,
        "fmt",
        files={
            **OTHER_FILES,
            "mark.go": "package school; type mark int; var started bool",
            "method.go": 'package school; func (mark) String() string { return "!" }',
            "start.go": "package school; func init() { started = true }",
            "helper_test.go": 'package school; import "testing"; func helper() int { return 7 }'
            "; func TestNotTheAnswers(t *testing.T) { t.Fail() }",
            "grades_test.go": "The answer replaces this.",
        },
    )
    assert outcomes(result) == {"TestA": "passed"}


async def test_external_tests_reach_the_source_through_another_package(go):
    code = '\nfunc TestA(t *testing.T) { if report.Line() != "fail" { t.Fail() } }'
    result = await go(code, "school/report", package="school_test", files=OTHER_FILES)
    assert (status(result), result.coverage.statements.covered) == ("passed", 3)
    inside = await go(code, "school/report", files=OTHER_FILES)
    assert "import cycle not allowed" in inside.reason


@pytest.mark.parametrize(
    ("test_path", "header"),
    [
        ("app/sum/sum_test.go", "package sum"),
        ("app/tests/sum_test.go", 'package tests; import . "example.com/app/sum"'),
    ],
)
async def test_a_module_in_a_folder_with_data_and_embedded_files(judge, test_path, header):
    files = {
        "app/sum/sum.go": 'package sum; import ("embed"; "example.com/app/internal/one")\n'
        "//go:embed texts\nvar Texts embed.FS\nfunc Next(n int) int { return n + one.One }",
        "app/sum/texts/a.txt": "a",
        "app/sum/texts/_hidden.txt": "b",
        "app/internal/one/one.go": "package one; const One = 1",
        "app/testdata/n.txt": "41",
        "app/go.mod": "module example.com/app\ngo 1.22\n",
    }
    code = f"""{header}; import ("testing"; "os"; "runtime"; "path/filepath")
        func TestA(t *testing.T) {{
            _, here, _, _ := runtime.Caller(0)
            data, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../testdata/n.txt"))
            texts, _ := Texts.ReadDir("texts")
            t.Error(string(data), err, len(texts), Next(1))
        }}"""
    result = await judge(make_task("go", files, test_path=test_path), code)
    [test] = result.tests.results
    assert (test.message, test.line, test.coverage.statements) == ("41 <nil> 1 2", 6, 1)


async def test_a_program_is_tested_without_running_its_main(go):
    files = {"grades.go": 'package main; func main() { panic("ran") }; func one() int { return 1 }'}
    result = await go("\nfunc TestA(t *testing.T) { one() }", package="main", files=files)
    assert (status(result), result.coverage.functions.covered) == ("passed", 1)


async def test_testify_works_from_one_require_line(go):
    result = await go(
        """
        type Marks struct { suite.Suite; mock mock.Mock }
        func (s *Marks) TestGood() { require.Equal(s.T(), "pass", Grade(50)) }
        func (s *Marks) TestBad() { assert.Equal(s.T(), "pass", Grade(0)) }
        func TestMarks(t *testing.T) { suite.Run(t, new(Marks)) }
        """,
        " ".join(
            f"github.com/stretchr/testify/{name}" for name in ("assert", "require", "mock", "suite")
        ),
        files={"go.mod": TESTIFY},
    )
    assert outcomes(result) == {"TestMarks/TestBad": "failed", "TestMarks/TestGood": "passed"}
    assert result.tests.results[0].line == 4
    assert 'expected: "pass"' in result.tests.results[0].message


async def test_a_hollow_method_of_a_suite_earns_no_checked_coverage(judge):
    source = "package school\nfunc A() int { return 1 }\nfunc B() int { return 2 }\n"
    code = """package school
        import ("testing"; "github.com/stretchr/testify/suite")
        type Marks struct { suite.Suite }
        func (s *Marks) TestA() { s.Equal(1, A()) }
        func (s *Marks) TestB() { B() }
        func TestMarks(t *testing.T) { suite.Run(t, new(Marks)) }"""
    task = make_task("go", {"marks.go": source, "go.mod": TESTIFY})
    result = await judge(task, code, (MEASURE_RUN, MEASURE_LINT))
    assert result.coverage.functions.covered == 2
    assert result.checked_coverage.functions.covered == 1


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"go.mod": "go 1.22\n"}, "go.mod has no module line"),
        ({"go.mod": "module school\nnonsense\n"}, "go.mod:2: unknown directive"),
        ({"go.mod": "module school\nreplace a.test/b => ../b\n"}, "the task has no go.mod there"),
        ({"other.go": "package school\nvar x int = ``"}, "does not compile: other.go:2"),
        ({"grades.go": "//go:build ignore\n\npackage school"}, "does not build 'grades.go'"),
    ],
)
async def test_a_faulty_task_is_not_the_answers_fault(go, files, message):
    with pytest.raises(InputError, match=message):
        await go("", files=files)


@pytest.mark.parametrize(
    ("other", "code", "expected"),
    [
        ("func TestB(t *testing.T) { t.Fail() }", "TestB(t)", "failed"),
        ("func TestB(t *testing.T) { t.Fail() }\nvar b = TestB", "b(t)", "failed"),
        ("func TestB(t *testing.T) { missing() }", "", "compile_error"),
        ("func TestA(t *testing.T) {}", "", "compile_error"),
    ],
)
async def test_tests_that_do_not_run_are_still_compiled(go, other, code, expected):
    files = {"other_test.go": f'package school; import "testing"\n{other}'}
    assert status(await go(f"\nfunc TestA(t *testing.T) {{ {code} }}", files=files)) == expected


async def test_a_kept_package_is_not_used_after_an_edit_beneath_it(go):
    files = {
        "upper/upper.go": 'package upper; import "school/lower"; func Get() string '
        "{ return lower.Text }",
        "lower/lower.go": 'package lower; import _ "embed"\n//go:embed text\nvar Text string',
    }
    code = "\nfunc TestA(t *testing.T) { t.Error(upper.Get()) }"
    for text in ("before", "after"):
        result = await go(code, "school/upper", files={**files, "lower/text": text})
        assert result.tests.results[0].message == text
